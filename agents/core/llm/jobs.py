"""Which jobs a connected model is given. Built-in keeps the others."""

from agents.core.connection import Connection
from agents.core.llm import capacity, records
from agents.core.locales import Phrase, phrase
from agents.core.settings import settings

SMALL_BILLIONS = 7  # below this many parameters, a model gets no job before it has passed the trial


def why_withheld(connection: Connection, job: str) -> Phrase | None:
    """Why built-in keeps a job, or None if the model has it."""
    if (named := settings().model_jobs) is not None:
        return None if job in named else phrase("core.trial.withheld.setting", model=connection.model)
    record = records.load(connection)
    if job in record.insisted:
        return None
    if record.trial:
        verdict: str = record.trial.verdicts.get(job, "passed")
    else:
        verdict = "small" if (capacity.of(connection).billions or SMALL_BILLIONS) < SMALL_BILLIONS else "passed"
    return None if verdict == "passed" else phrase(f"core.trial.withheld.{verdict}", model=connection.model)


def describe(connection: Connection, job: str) -> Phrase:
    """Who does a job, and why."""
    name = phrase(f"core.trial.jobs.{job}")
    if reason := why_withheld(connection, job):
        return phrase("core.trial.builtin", job=name, reason=reason)
    trial = records.load(connection).trial
    has_passed = trial is None or trial.verdicts.get(job, "passed") == "passed"
    return phrase("core.trial.served" if has_passed else "core.trial.insisted", job=name, model=connection.model)


def insist(connection: Connection, job: str, wanted: bool) -> None:
    insisted = records.load(connection).insisted
    records.update(connection, insisted=insisted | {job} if wanted else insisted - {job})
