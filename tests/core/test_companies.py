from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from agents.core import companies
from agents.core.locales import Problem

pytestmark = pytest.mark.usefixtures("either_storage")


def test_names_ignore_case_and_spacing_and_only_create_when_asked():
    made = companies.named("  Trà  Xanh ", create=True)
    assert (made.name, companies.named("TRÀ XANH").id) == ("Trà Xanh", made.id)
    assert companies.named("lantern kitchen", create=True).sample == "en"
    with pytest.raises(Problem, match=r"no company called “Tea”.*Trà Xanh"):
        companies.named("Tea")
    with pytest.raises(Problem, match="needs a name"):
        companies.named(" ", create=True)


def test_a_sample_is_filled_once_and_again_after_it_is_erased(company):
    filled = []

    def seed(company_id):
        companies.seed_once(company_id, "menu", lambda _, language: filled.append(language))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(seed, [companies.sample("vi").id] * 8 + [company.id]))
    assert filled == ["vi"]
    companies.erase(companies.sample("vi").id)
    seed(companies.sample("vi").id)
    assert filled == ["vi", "vi"]


def test_a_guests_copy_is_private_and_expires(monkeypatch):
    staying = companies.guest("one", "en")
    monkeypatch.setattr(companies, "GUEST_STAY", timedelta(seconds=-1))
    leaving = companies.guest("two", "en")
    assert companies.guest("one", "zh").id == staying.id
    assert not {staying.id, leaving.id} & {company.id for company in companies.listed()}
    assert companies.expired() == [leaving.id]
