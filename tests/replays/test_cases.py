"""Hard cases on strangers' businesses, with the answers that a capable model wrote from the requests alone."""

import pytest

from agents.library import staff_notes
from tests.replays.cases import BUSINESSES, company_of, runs_of


@pytest.mark.parametrize("business", BUSINESSES)
def test_right_answers_stand_with_no_repair(business, replay, monkeypatch):
    # As if the owner had said that no unmarked sentence is a note to staff.
    monkeypatch.setattr(staff_notes, "notes_in", lambda sentences, _: [False] * len(sentences))
    company, faults = company_of(business), {}
    for name, run in runs_of(business).items():
        server = replay(name)
        found = [fault for outcome in run(company, server.connection()) for fault in outcome.faults]
        if found or server.unused:
            faults[name] = [*dict.fromkeys(found), *(f"{kept['step']} was not asked" for kept in server.unused)]
    assert not faults, "\n".join(f"{name}: {found}" for name, found in faults.items())
