"""Whatever the model server does, every agent finishes, says what happened, and waits for it only once."""

import pytest

from agents.core import companies
from agents.core.events import Fallback, ModelCall
from tests.model_server import Reply
from tests.support import free_port
from tests.system.journeys import JOURNEYS, seo

FAULTS = {
    "unreachable": None,
    "wrong_key": Reply(status=401),
    "timeout": Reply(hang=True),
    "busy": Reply(status=429, headers={"Retry-After": "0.05"}),
    "server": Reply(status=503),
    "cut": Reply('{"subject": "An answer that never reaches its end"}', cut=True),
    "nonsense": Reply("Colourless green ideas sleep furiously."),
}
CASES = [(journey, fault) for journey in JOURNEYS for fault in FAULTS if (journey, fault) != (seo, "nonsense")]


@pytest.mark.parametrize(("journey", "fault"), CASES)
def test_an_agent_finishes_on_builtin(journey, fault, model_server, configure):
    configure(GLASSDESK_MODEL_TIMEOUT=0.7)
    model_server.script(FAULTS[fault])
    address = model_server.url if FAULTS[fault] else f"http://127.0.0.1:{free_port()}/v1"
    run, result = journey(company_id=companies.sample().id, connection=model_server.connection(base_url=address))
    reasons = [event.reason.key for event in run.events if isinstance(event, Fallback)]
    assert JOURNEYS[journey] in result
    assert reasons
    if fault != "nonsense":
        assert set(reasons) == {f"core.model.{fault}"}
        assert sum(isinstance(event, ModelCall) for event in run.events) == 1


def test_the_auditor_flags_nonsense_as_any_prose_may_be_its_answer(model_server):
    model_server.script(FAULTS["nonsense"])
    _, answer = seo(company_id=companies.sample().id, connection=model_server.connection())
    assert answer.endswith("⚠ Nothing on the site was measured for this answer.")
