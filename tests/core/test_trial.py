"""The trial, and the jobs that it gives. The right answers here are model-written."""

import time

import pytest

from agents.core.context import Context
from agents.core.llm import jobs, records, trial
from agents.core.locales import Problem, phrase
from agents.core.runs import Agent, Run
from agents.core.settings import JOBS
from tests.core.toy import build
from tests.model_server import Reply, schema_name
from tests.trial_answers import answers


def served(connection):
    return {job for job in JOBS if not jobs.why_withheld(connection, job)}


def test_a_capable_model_gets_every_job(model_server):
    model_server.script(answers())
    result = trial.run(model_server.connection())
    assert served(model_server.connection()) == set(JOBS) and result.turn_seconds > 0


@pytest.mark.parametrize(
    ("job", "wrong", "verdict"),
    [
        ("orders", {"TrialBasket": {"lines": [{"dish": "beef_noodles", "count": 3}]}}, "wrong"),
        ("sentiment", {"TrialRoutes": {"routes": ["thank"] * 10}}, "wrong"),
        ("marketing", {"TrialEmail": {"unsupported": [2, 4, 5], "sentence": "A full service is $64."}}, "wrong"),
        ("profile", {"TrialProducts": "I cannot see a page."}, "wrong"),
        ("seo", {"chat": "About 300 ms."}, "wrong"),
        ("seo", {"chat": Reply(tools=[("list_pages", {})])}, "wrong"),
        ("seo", {"chat": Reply(status=400, error={"message": "scripted does not support tools"})}, "no_tools"),
    ],
)
def test_a_failed_task_keeps_just_that_job_with_builtin(model_server, job, wrong, verdict):
    model_server.script(answers(**wrong))
    assert trial.run(model_server.connection()).verdicts[job] == verdict
    assert served(model_server.connection()) == set(JOBS) - {job}


def test_a_model_too_slow_for_chat_keeps_its_other_jobs(model_server, monkeypatch):
    monkeypatch.setattr(trial, "SLOWEST_TURN", 0.1)
    model_server.script(lambda body: time.sleep(0.1 * (schema_name(body) == "TrialBasket")) or answers()(body))
    assert trial.run(model_server.connection()).verdicts["orders"] == "slow"
    assert served(model_server.connection()) == set(JOBS) - {"orders"}


def test_the_deadline_ends_a_trial(model_server, monkeypatch):
    model_server.script(answers(TrialProducts=Reply(keep_alive=True)))
    trial.check(model_server.connection())  # loads the client, which is slow
    monkeypatch.setattr(trial, "DEADLINE", 4)
    assert trial.run(model_server.connection()).verdicts["profile"] == "slow"


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"TrialGreeting": Reply(status=401)}, "did not accept the API key"),
        ({"TrialGreeting": ""}, "could not be used"),
        ({"TrialGreeting": Reply(page="<p>Sign in</p>")}, "web page"),
        ({"TrialEmail": Reply(status=429, headers={"Retry-After": "600"})}, "limiting"),
    ],
)
def test_a_fault_of_the_server_is_named_and_is_no_verdict_on_the_model(model_server, wrong, words):
    model_server.script(answers(**wrong))
    with pytest.raises(Problem, match=words):
        trial.run(model_server.connection(fallback_model="second"))
    assert records.load(model_server.connection()).trial is None


def test_an_answer_ends_a_models_rest(model_server):
    connection = model_server.connection()
    connection.pause("scripted", phrase("core.model.timeout", model="scripted"))
    model_server.script(answers())
    trial.check(connection)
    assert not connection.why_paused("scripted")


def test_the_choices_are_in_force_in_a_run_unless_the_user_insists(model_server, company, configure):
    model_server.script(answers(TrialBasket={"lines": []}, Shouted={"text": "MODEL"}))
    connection = model_server.connection()
    trial.run(connection)

    def shouted(job):
        context = Context(company_id=company.id, connection=connection)
        return Run(Agent(job, build), {"text": "hi"}, context, title="").execute().state["text"]

    assert (shouted("orders"), shouted("seo")) == ("HI", "MODEL")
    jobs.insist(connection, "orders", True)
    assert shouted("orders") == "MODEL"
    configure(GLASSDESK_MODEL_JOBS="SEO, profile")
    assert (shouted("orders"), shouted("seo")) == ("HI", "MODEL")


def test_a_small_model_gets_no_job_before_its_trial(model_server):
    model_server.pages = {
        "/api/tags": {"models": [{"name": "scripted", "details": {"parameter_size": "1.7B"}}]},
        "/api/ps": {"models": []},
    }
    assert served(model_server.connection()) == set()
    model_server.script(answers())
    trial.run(model_server.connection())
    assert served(model_server.connection()) == set(JOBS)


def test_the_command_puts_its_choices_in_force(model_server, glassdesk, configure, tmp_path):
    configure(**model_server.environment)
    model_server.script(answers(TrialRoutes={"routes": []}))
    [result] = glassdesk("trial", "--json").records
    assert set(result["serves"]) == set(JOBS) - {"sentiment"}
    model_server.requests.clear()
    (tmp_path / "inbox.csv").write_text("message\nThe soup was lovely.\n", encoding="utf-8")
    assert "not used for: sentiment" in glassdesk("triage", "inbox.csv").stderr
    assert not model_server.requests
