import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from agents.core.chat_model import chat_model, list_models, try_connection
from agents.core.connection import PRESETS, Connection
from agents.core.locales import Problem, phrase
from tests.model_server import Reply


def test_the_server_lists_its_models(model_server):
    assert list_models(model_server.connection()) == ["scripted", "second"]


def test_a_test_that_passes_ends_a_models_rest(model_server):
    connection = model_server.connection()
    connection.rest("scripted", phrase("core.model.timeout", model="scripted"))
    model_server.script(Reply(status=401), "ready")
    with pytest.raises(Problem, match="did not accept the API key"):
        try_connection(connection)
    assert connection.why_resting("scripted")
    try_connection(connection)
    assert not connection.why_resting("scripted")


@pytest.mark.parametrize(("address", "key"), [("localhost:11434", ""), ("http://a:b", ""), (PRESETS["openai"], "“sk”")])
def test_a_mistyped_address_or_key_is_refused_before_any_request(address, key):
    with pytest.raises(Problem):
        Connection(address, "any", key)


def test_each_provider_gets_the_request_that_it_documents():
    call = AIMessage("", tool_calls=[{"name": "tool", "args": {}, "id": "1"}])
    messages = [HumanMessage("Hi"), call, ToolMessage("Done", tool_call_id="1")]
    sent = {
        name: chat_model(Connection(address, "any"), "any")._get_request_payload(messages)
        for name, address in PRESETS.items()
    }
    assert "max_completion_tokens" in sent["openai"] and "max_tokens" not in sent["openai"]
    assert "max_tokens" in sent["ollama"] and "max_completion_tokens" not in sent["ollama"]
    signed = {name for name, payload in sent.items() if "extra_content" in payload["messages"][1]["tool_calls"][0]}
    assert signed == {"gemini"}
