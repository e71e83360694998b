from agents.core import companies
from agents.library import documents
from agents.library.search import search


def test_search_works_across_languages_and_stays_within_the_company(company):
    documents.add(company.id, "hours.txt", b"We open at nine.\n\nDelivery is free on orders over $50.")
    other = companies.named("Other", create=True)
    assert search(company.id, ["Giao hàng có miễn phí không?"])[0][0].text == "Delivery is free on orders over $50."
    assert search(other.id, ["delivery"]) == [[]]
