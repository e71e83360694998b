import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from agents.core import companies
from agents.core.locales import LANGUAGES, Problem, grammar, wording
from agents.library import documents
from agents.marketing import graph, sender, style
from agents.marketing.factcheck import Checker
from agents.marketing.sources import sources_of

HERE = Path(__file__).parent
COMPANIES = sorted(folder.name for folder in (HERE / "companies").iterdir())


def cases(kind, company):
    rows = map(json.loads, (HERE / f"{kind}.jsonl").read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["company"] == company]


@pytest.mark.parametrize("name", COMPANIES)
def test_briefs_and_claims(name, stocked, write):
    company = stocked(name)
    for brief in cases("briefs", name):
        state = write(company, brief["topic"], brief["recipient"])
        assert ("email" not in state) == bool(brief.get("uncovered")), brief
        if email := state.get("email"):
            text = f"{email.subject}\n{email.text}".lower()
            assert all(word.lower() in text for word in brief["must"]), text
            assert not any(word.lower() in text for word in brief["must_not"]), text
            assert (len(email.alternatives), state["cut"]) == (2, [])
        else:
            assert "email" in write(company, state["suggestions"][0])
    checker = Checker(sources_of(company.id))
    for claim in cases("claims", name):
        verdict = checker.weakest(claim["sentence"]).verdict
        assert (verdict in ("verified", "similar")) == claim["supported"] or (
            verdict == "unchecked" and not re.search(r"\d", claim["sentence"])
        ), claim


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_example_and_tone_of_the_sample_passes_its_own_fact_check(language, write):
    sample, prices = companies.sample(language), [11, 11, 40, 11]
    for topic, recipient in zip(
        *(wording(f"marketing.examples.{part}", language) for part in ("topics", "recipients")), strict=True
    ):
        first = write(sample, topic, recipient)
        assert first["findings"].products[0].price.value == prices.pop(0)
        versions = [
            first,
            *(write(sample, graph.revision(first, request)) for request in ("shorter", "warmer", "formal")),
        ]
        assert len(versions[1]["email"].body) < len(first["email"].body)
        assert versions[2]["email"].body != versions[3]["email"].body
        for version in versions:
            assert not version["cut"]
            assert not re.search(r"MOON25|6\.35|[{}\[\]]", version["email"].text)
            assert first["findings"].products[0].name in version["email"].body
            assert version["email"].text.endswith("hello@lantern.example.com")


def test_every_language_has_every_frame():
    def keys(table):
        return {key: keys(value) if isinstance(value, dict) else type(value) for key, value in table.items()}

    assert all(keys(grammar("email_frames", code)) == keys(grammar("email_frames", "en")) for code in LANGUAGES)


def test_what_cannot_be_checked_is_not_marked_verified(stocked):
    checker = Checker(sources_of(stocked().id))
    assert checker.check("You will love every sip.").verdict == "unchecked"
    assert checker.check("Two people taste each batch before it leaves.").verdict == "similar"
    assert [c.verdict for c in checker.check_text("Meet Highland Ember. It costs $45 online.")][-1] == "unsupported"


def test_offer_details_are_a_source_from_the_user_unless_they_have_expired(stocked, write):
    company = stocked()
    state = write(company, "Quiet Hours", details="20% off Quiet Hours with code CALM20 until March 31")
    [claim] = [claim for claim in state["claims"] if "CALM20" in claim.text]
    assert (claim.verdict, claim.facts[0].from_user) == ("verified", True)
    assert "20% off" in state["email"].subject
    with pytest.raises(Problem, match="has passed"):
        write(company, "Quiet Hours", details="20% off until March 1, 2027")


def test_it_says_that_it_cannot_translate(stocked, write):
    state = write(stocked(), "Quiet Hours", language="vi")
    assert state["email"].language == "en"
    assert "cannot translate" in state["notices"][0].text("en")


def test_an_edit_is_flagged_and_survives_a_revision(stocked, write):
    company = stocked()
    first = write(company, "Quiet Hours")
    edited = write(company, graph.edit(first, replace(first["email"], body=first["email"].body + "\n\nIt is now $5.")))
    formal = write(company, graph.revision(edited, "formal"))
    for version in edited, formal:
        assert version["email"].body.endswith("It is now $5.")
        assert [claim.text for claim in version["claims"] if claim.verdict == "unsupported"] == ["It is now $5."]
    assert formal["email"].body.startswith("We would like to introduce")


def test_a_revision_does_not_build_on_a_removed_document(stocked, write):
    first = write(company := stocked(), "Quiet Hours")
    documents.remove(company.id, "catalogue.md")
    with pytest.raises(Problem, match="have changed"):
        write(company, graph.revision(first, "shorter"))


@pytest.mark.usefixtures("either_storage")
def test_style_lends_its_manner_and_none_of_its_facts(stocked, write):
    company = stocked()
    sender.save_signature(company.id, "Nora Quill\r\n555-010-4477")
    sender.save_style(company.id, style.learn(["Hey Bob, 70% off!\n\nMugs are $3 🎉\n\nCheers,\nAl"]))
    email = write(company, "Quiet Hours", "Maria Lopez")["email"]
    assert email.greeting == "Hey Maria!"
    assert email.closing == "Cheers,\nNora Quill\n555-010-4477"
    assert "✨" in email.subject
    assert not re.search(r"Bob|70|Mugs|\$3\b", email.text)


def test_the_commands(glassdesk):
    [email] = glassdesk("email", "--topic", "Wedding Banquet", "--recipient", "lan@example.com", "--json").records
    assert (email["status"], email["body"].split("\n")[0]) == ("written", "Hi there,")
    assert {"catering.md"} <= {source["document"] for source in email["sources"]}
    lines = ["The Party Platter is 85 dollars.", "The Party Platter is $32."]
    assert [record["supported"] for record in glassdesk("check", "--json", lines=lines).records] == [True, False]


@pytest.mark.parametrize(
    ("name", "topic", "wanted"),
    [
        ("anxin-tijian", "介绍全部套餐", "• 青年基础套餐：480元.*安心体检中心团队"),
        ("du-lich-song-xanh", "Tour Phú Quốc", "Tour Phú Quốc – 5.490.000đ/khách"),
        ("ledgerly", "Compare our plans", r"• Studio – \$39/month\n  For agencies and small teams."),
        ("casa-brava", "Sunday paella", "our Sunday paella"),
        ("xiaoxiang-code", "夏令营", "138 0013 8000"),
    ],
)
def test_names_prices_and_contacts_read_as_a_person_would_write_them(name, topic, wanted, stocked, write):
    assert re.search(wanted, write(stocked(name), topic)["email"].text, re.DOTALL)


def test_what_plain_prose_sells_and_tells_without_a_heading_to_say_so(company, write):
    text = """# Wick Candles

The Gold Card costs $90 and gives 20% off every refill.

- Single lesson: $30

A Small Jar is $12. The Large Jar is $20. Engraving is an extra $5 for either jar.

Hotel Brook switched to us in 2025, and its lighting bill fell by 15%.

| Item | Price |
| - | - |
| Tall Taper dinner candle | $4 |
| Total | $4 |"""
    documents.add(company.id, "a.md", text.encode())
    sources = sources_of(company.id)
    assert set(sources.products) == {"Gold Card", "Single lesson", "Small Jar", "Large Jar", "Tall Taper dinner candle"}
    assert "Hotel Brook" in write(company, "A success story from a corporate client")["email"].body
    claims = {"A Small Jar with engraving is $17.": "verified", "The Tall Taper is $12.": "unsupported"}
    assert {claim: Checker(sources).check(claim).verdict for claim in claims} == claims


def test_a_company_without_documents_is_told_so(company, write):
    with pytest.raises(Problem) as refusal:
        write(company, "Our desks")
    assert refusal.value.phrase.key == "marketing.problems.no_documents"


def test_the_companys_own_name_is_no_claim(write):
    company = companies.named("Organic Studio 54", create=True)
    documents.add(company.id, "a.md", b"A portrait costs $80.\n\nA passport photo costs $12.")
    state = write(company, "All our prices")
    assert state["cut"] == []
    assert "Organic Studio 54" in state["email"].body
