import pytest

from agents.core import companies
from agents.library import documents
from agents.library.search import search
from tests.library.pdfs import pdf


def test_search_works_across_languages_and_stays_within_the_company(company):
    documents.add(company.id, "hours.txt", b"We open at nine.\n\nDelivery is free on orders over $50.")
    other = companies.named("Other", create=True)
    assert search(company.id, ["Giao hàng có miễn phí không?"])[0][0].text == "Delivery is free on orders over $50."
    assert search(other.id, ["delivery"]) == [[]]


def test_the_end_of_a_long_paragraph_is_found_by_its_meaning_and_has_its_page(company):
    filler = ["Our shelves are made of oak and are sanded by hand in the workshop behind the shop."] * 30
    documents.add(company.id, "a.pdf", pdf([["We sell furniture."], [*filler, "Dogs are welcome in the garden."]]))
    hit = search(company.id, ["可以带宠物狗吗？"])[0][0]
    assert (hit.page, hit.text.endswith("Dogs are welcome in the garden.")) == (2, True)


def test_a_sample_fills_itself_and_any_query_gets_an_answer():
    delivery, nothing = search(companies.sample().id, ["Do you deliver?", "???"])
    assert delivery[0].text.startswith("Delivery is free")
    assert len(nothing) == 4


@pytest.mark.usefixtures("either_storage")
def test_a_large_library_is_searched_by_meaning_through_chroma(company):
    lines = [*(f"Shelf {number} is sold out." for number in range(60)), "Dogs are welcome in the showroom."]
    documents.add(company.id, "a.txt", "\n\n".join(lines).encode())
    assert search(company.id, ["可以带狗吗"])[0][0].text == lines[-1]
