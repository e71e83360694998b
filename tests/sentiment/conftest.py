import pytest

from agents.core.context import Context
from agents.sentiment.graph import triage


@pytest.fixture
def run(company):
    """Runs the real graph on messages, for an empty company unless another is given."""

    def execute(*messages, given=None, **context):
        context = Context(**{"company_id": company.id} | context)
        return triage({"messages": list(messages), **(given or {})}, context, "test").execute()

    return execute


@pytest.fixture
def one(run):
    return lambda message, **options: run(message, **options).state["results"][message]
