import pytest

from agents.core import companies
from agents.core.database import open_stores
from agents.core.locales import Problem
from agents.library import documents
from agents.marketing import drafts, graph, review
from agents.profile import store

SHOP = "# Oak House\n\n|Product|Price|\n|-|-|\n|Oak desk|{}|\n|Brass lamp|$74|"


def edited(version, **texts):
    return graph.edit(version, version.email.model_copy(update=texts))


@pytest.mark.usefixtures("either_storage")
def test_drafts_and_their_versions_outlive_a_restart_and_go_with_their_company(furnished, write):
    company = furnished(SHOP.format("$410"))
    first = write(company, "Oak desk", "Maria")
    versions = [first, *(write(company, graph.revision(first, tone)) for tone in ("warmer", "formal"))]
    other = write(company, "Brass lamp")
    open_stores.close()
    assert [(one.draft, one.number) for one in drafts.listed(company.id)] == [(other.draft, 1), (first.draft, 3)]
    assert [
        drafts.load(company.id, first.draft, one.number) for one in drafts.history(company.id, first.draft)
    ] == versions
    with pytest.raises(Problem, match="deleted"):
        drafts.load(companies.sample().id, first.draft, 1)
    drafts.remove(company.id, other.draft)
    assert len(drafts.listed(company.id)) == 1
    companies.erase(company.id)
    assert not drafts.listed(company.id)


def test_an_edit_is_flagged_and_outlives_a_new_tone_and_a_new_choice(furnished, write):
    company = furnished(SHOP.format("$410"))
    first = write(company, "Oak desk", "Maria Lopez")
    mine = write(
        company, edited(first, greeting="Howdy Maria!", subject="Hi", body=f"{first.email.body}\n\nIt is now $5.")
    )
    formal = write(company, graph.revision(mine, "formal"))
    both = write(company, graph.reselection(formal, tuple(product.id for product in store.load(company.id).products)))
    for version in mine, formal, both:
        assert (version.email.greeting, version.email.subject) == ("Howdy Maria!", "Hi")
        assert version.email.body.endswith("It is now $5.")
        assert [claim.text for claim in version.claims if claim.verdict == "unsupported"] == ["It is now $5."]
    assert formal.email.body.startswith("We would like to introduce")
    assert "$74" in both.email.body


def test_an_edit_that_a_choice_takes_away_is_named(furnished, write):
    company = furnished(SHOP.format("$410"))
    first = write(company, "Oak desk")
    mine = write(company, edited(first, body=first.email.body.replace("$410", "$410, and worth it")))
    lamp = write(company, graph.reselection(mine, (store.load(company.id).products[1].id,)))
    assert [notice.key for notice in lamp.notices] == ["marketing.notices.edit_left_out"]


def test_a_short_email_says_that_it_cannot_be_shorter(company, write):
    with pytest.raises(Problem, match="cannot be made shorter"):
        write(company, graph.revision(write(company, "Closure", details="We are closed on Monday."), "shorter"))


@pytest.mark.parametrize("change", ["replaced", "removed"])
def test_an_email_whose_sources_have_changed_cannot_be_downloaded_until_it_is_checked(change, furnished, write):
    company = furnished(SHOP.format("$410"))
    first = write(company, "Oak desk")
    documents.add(company.id, "other.md", b"We were founded in 1998.")
    assert review.still_current(company.id, first) == first.email
    furnished(SHOP.format("$450")) if change == "replaced" else documents.remove(company.id, "about.md")
    for attempt in (
        lambda: review.still_current(company.id, first),
        lambda: write(company, graph.revision(first, "warmer")),
    ):
        with pytest.raises(Problem, match="have changed"):
            attempt()
    checked = write(company, graph.edit(first, first.email, "checked"))
    assert "Oak desk – $410" in [claim.text for claim in checked.claims if claim.verdict == "unsupported"]
    assert review.still_current(company.id, checked) == first.email
    if change == "replaced":
        assert "$450" in write(company, graph.rewrite(first)).email.body
