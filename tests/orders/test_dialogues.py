"""Whole conversations on the real graph, as a scored set. Nothing is trained on them."""

from agents.core.locales import translate
from agents.orders.commands import Choose
from tests.orders.talk import HERE, Talk, company_with, dialogues

SHARE_RIGHT = 0.95
SHARE_TAPPED = 0.05


def test_dialogues_end_in_the_orders_that_were_meant():
    """A customer who meant yes, in words that are not listed as one, is shown the button and taps it."""
    played = [dialogue for path in sorted((HERE / "dialogues").glob("*.txt")) for dialogue in dialogues(path)]
    misses, wrong, tapped = [], [], []
    for dialogue in played:
        talk = Talk(company_with(dialogue.menu))
        reply = talk.say(*dialogue.turns)
        if talk.placed != dialogue.orders and reply.startswith(translate("orders.say.not_yet", talk.state["language"])):
            tapped.append(dialogue.turns[-1])
            reply = talk.say("Confirm", commands=[Choose(button=1)])
        if (placed := talk.placed) != dialogue.orders:
            misses.append((dialogue.turns, placed, reply))
            wrong += [dialogue.turns for order in placed if order not in dialogue.orders]
    assert not wrong
    assert len(misses) <= (1 - SHARE_RIGHT) * len(played), misses
    assert len(tapped) <= SHARE_TAPPED * len(played), tapped
