"""Whole conversations on the real graph. Each must end with exactly the orders that the customer meant."""

import pytest

from tests.orders.talk import HERE, Talk, company_with, dialogues


@pytest.mark.parametrize("language", ["en", "vi", "zh"])
def test_dialogues_end_in_the_orders_that_were_meant(language):
    misses = []
    for dialogue in dialogues(HERE / "dialogues" / f"{language}.txt"):
        talk = Talk(company_with(dialogue.menu))
        reply = talk.say(*dialogue.turns)
        if talk.placed != dialogue.orders:
            misses.append((dialogue.turns, talk.placed, reply))
    assert not misses
