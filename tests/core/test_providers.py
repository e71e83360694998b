"""Each provider's documented rules, enforced by a local server that Glassdesk does not know by its address."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from agents.core import events
from agents.core.connection import Connection
from agents.core.context import Context
from agents.core.llm import capacity, providers, transport
from agents.core.llm.client import list_models
from agents.core.locales import Problem
from agents.core.steps import LanguageStep
from agents.core.structured import ask
from tests.model_server import ModelServer, Reply, is_repair
from tests.support import free_port


class Line(BaseModel):
    wishes: list[str] = Field([], max_length=3)
    size: Literal["", "large"] = ""


class Order(BaseModel):
    lines: list[Line] = Field(max_length=9)
    note: str = ""


TAKE = LanguageStep("Take the order.", Order, lambda text: text, lambda _: Order(lines=[]))
ORDER = {"lines": [{"size": "large"}]}


def double(number: int, unit: Literal["", "cm"] = "") -> int:
    """Doubles a number."""
    return number * 2


def refuse(message, status=400, **more):
    return Reply(status=status, error={"message": message, **more})


def capable(body, **options):
    """What any good model would say."""
    if "tools" not in body:
        return Reply(json.dumps(ORDER), **options)
    if '"42"' in json.dumps(body.get("messages") or body["input"]):
        return Reply("It is 42.", **options)
    return Reply(tools=[("double", {"number": 21})], **options)


def deepseek(body):
    if body.get("response_format", {}).get("type") == "json_schema":
        return refuse("This response_format type is unavailable now")
    if "response_format" in body and "json" not in str(body["messages"]).lower():
        return refuse("Prompt must contain the word 'json' in some form")
    if body.get("thinking") == {"type": "disabled"}:
        return capable(body)
    if "tools" in body and any(m["role"] == "assistant" and "reasoning_content" not in m for m in body["messages"]):
        return refuse("The reasoning_content in the thinking mode must be passed back to the API.")
    return capable(body, reasoning="Let me see")


def gemini(body):
    schemas = json.dumps([body.get("response_format"), body.get("tools")])
    if '"enum": [""' in schemas:
        return refuse("properties[size].enum[0]: cannot be empty", code="INVALID_ARGUMENT")
    if schemas.count("maxItems") > 1:
        return refuse("The specified schema produces a constraint that has too many states for serving.")
    if any("extra_content" not in m["tool_calls"][0] for m in body["messages"] if "tool_calls" in m):
        return refuse("Function call is missing a thought_signature in functionCall parts.")
    if body.get("max_tokens", 65_536) < 6000:  # all spent on thinking
        return Reply(finish="length")
    return capable(body, signature="opaque")


def azure(body):
    if "max_tokens" in body:
        return refuse(
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
        )
    return capable(body)


def openai(body):
    if "tools" in body and body["path"].endswith("/chat/completions") and body.get("reasoning_effort") != "none":
        return refuse(
            "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
        )
    return azure(body)


def openai_that_must_reason(body):
    if body.get("reasoning_effort") == "none":
        return refuse("Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
    if body["path"].endswith("/responses"):
        assert body["store"] is False and "reasoning" not in {item.get("type") for item in body["input"]}
    return openai(body)


def claude(body):
    """It ignores `response_format`, so knows only the fields that the prompt names."""
    if "tools" in body:
        return capable(body)
    if not all(name in body["messages"][0]["content"] for name in ("lines", "wishes", "size", "note")):
        return "I will take that order."
    return 'Here it is:\n```json\n{"lines": [{"size": "large", "wishes": null}], "note": null}\n```'


def without_v1(body):
    return capable(body) if body["path"].startswith("/v1/") else Reply(status=404, page="404 page not found")


def refusing(parameter):
    return lambda body: refuse(f"Unsupported parameter: {parameter}") if body.get(parameter) else capable(body)


RULES = {
    **{rule.__name__: rule for rule in (deepseek, gemini, azure, openai, openai_that_must_reason, claude, without_v1)},
    **{f"no {name}": refusing(name) for name in ("stream", "stream_options", "response_format", "max_tokens")},
    "ignores stream": lambda body: capable(body, whole=True),
}


def work(connection, turns=("Double 21",)):
    context = Context(company_id="any", connection=connection)
    answer = TAKE.run("A large one", context)
    assert [event.reason for event in context.recorder.events if isinstance(event, events.Fallback)] == []
    assert (answer.engine, answer.value.lines[0].size) == ("connected", "large")
    assert ask("Use the tool.", turns, context, (double,)) == "It is 42."
    return context


def failure(connection, text="A large one"):
    context = Context(company_id="any", connection=connection)
    assert TAKE.run(text, context).engine == "builtin"
    return context.recorder.events[-1].reason.key.removeprefix("core.model.")


@pytest.mark.parametrize("rule", RULES)
def test_a_server_works_at_first_contact_and_is_refused_nothing_the_next_time(rule, model_server):
    model_server.script(RULES[rule])
    address = model_server.url.removesuffix("/v1" if rule == "without_v1" else "")
    work(model_server.connection(base_url=address))
    model_server.requests.clear()
    work(model_server.connection(base_url=address))
    assert len(model_server.requests) == 3


@pytest.fixture
def known_as(monkeypatch):
    return lambda key: monkeypatch.setattr(Connection, "provider", key)


@pytest.mark.parametrize("key", ["deepseek", "gemini", "azure", "claude"])
def test_a_named_provider_is_refused_nothing_at_all(key, model_server, known_as):
    known_as(key)
    model_server.script(RULES[key])
    work(model_server.connection())
    assert len(model_server.requests) == 3


def test_reasoning_goes_back_and_thinking_stops_when_an_earlier_answer_has_none(model_server):
    model_server.script(deepseek)
    work(model_server.connection())
    assert model_server.requests[-1]["messages"][-2]["reasoning_content"] == "Let me see "
    work(model_server.connection(), ["Hello", "Hello from the built-in engine", "Double 21"])
    assert model_server.requests[-1]["thinking"] == {"type": "disabled"}


def test_tuning_is_dropped_for_a_model_that_refuses_it(model_server, known_as):
    known_as("azure")
    model_server.script(refusing("reasoning_effort"))
    work(model_server.connection())


def test_what_did_not_help_is_not_remembered(model_server):
    model_server.script(refuse("Invalid schema"))
    assert failure(model_server.connection()) == "refused"
    model_server.script(capable)
    work(model_server.connection())
    assert "maxItems" in str(model_server.requests[-3]["response_format"])


def test_json_of_another_shape_gets_one_repair(model_server):
    model_server.script(lambda body: capable(body) if is_repair(body) or "tools" in body else {"items": []})
    work(model_server.connection())
    assert "lines: Field required" in model_server.requests[1]["messages"][-1]["content"]


def test_qwens_quota_error_is_throttling(model_server, known_as, configure):
    configure(GLASSDESK_MODEL_TIMEOUT=3)
    known_as("qwen")
    throttled = refuse("You exceeded your current quota", 429, code="insufficient_quota")
    model_server.script(throttled, capable)
    work(model_server.connection())
    model_server.script(throttled)
    assert failure(model_server.connection()) == "busy"


def test_a_running_total_of_tokens_is_not_summed(model_server):
    model_server.script(lambda body: capable(body, running_usage=True))
    replies = [e for e in work(model_server.connection()).recorder.events if isinstance(e, events.ModelReply)]
    assert {reply.output_tokens for reply in replies} == {30}


def test_keep_alives_are_silence_and_are_hung_up_on(model_server, configure):
    configure(GLASSDESK_MODEL_TIMEOUT=0.5)
    model_server.script(Reply(keep_alive=True))
    assert failure(model_server.connection()) == "timeout"
    assert model_server.hung_up.wait(10)


def test_prose_that_was_cut_off_is_not_an_answer(model_server):
    model_server.script(Reply("The worst fault is", finish="length"))
    context = Context(company_id="any", connection=model_server.connection())
    assert (ask("Answer.", ["Well?"], context), context.recorder.reply) == (None, "")


@pytest.fixture
def ollama(model_server):
    model = {"name": "scripted:latest", "details": {"parameter_size": "8.0B"}}
    model_server.pages = {"/api/tags": {"models": [model]}, "/api/ps": {"models": [model | {"context_length": 2048}]}}
    return model_server


def test_calls_to_ollama_queue_here_so_none_times_out_there(ollama, configure):
    one_at_a_time, overlaps = threading.Lock(), []

    def slowly(body):
        overlaps.append(one_at_a_time.locked())
        with one_at_a_time:
            time.sleep(0.5)
        return capable(body)

    configure(GLASSDESK_MODEL_TIMEOUT=2.5)
    ollama.script(slowly)
    context = Context(company_id="any", connection=ollama.connection())
    with ThreadPoolExecutor(6) as pool:
        assert {answer.engine for answer in pool.map(lambda _: TAKE.run("One", context), range(6))} == {"connected"}
    assert context.parallel_calls == 1 and not any(overlaps)


def test_what_ollama_would_cut_in_silence_is_not_sent(ollama):
    ollama.script(capable)
    context = Context(company_id="any", connection=ollama.connection())
    assert TAKE.run("a" * TAKE.room(context), context).engine == "connected"
    assert failure(ollama.connection(), "a large one " * 700) == "too_long"
    assert len(ollama.requests) == 1


def test_a_model_without_tools_says_so_and_keeps_its_other_work(ollama):
    ollama.script(lambda body: refuse("scripted does not support tools") if "tools" in body else capable(body))
    context = Context(company_id="any", connection=ollama.connection())
    assert ask("Use the tool.", ["Double 21"], context, (double,)) is None
    assert context.recorder.events[-1].reason.key == "core.model.no_tools"
    assert TAKE.run("One", context).engine == "connected"


LOADED = {"id": "scripted", "config": {"context_length": 9000}}


@pytest.mark.parametrize(
    ("pages", "tokens", "calls"),
    [
        ({"/api/tags": {"models": []}, "/api/ps": {"models": []}}, 4096, 1),
        ({"/api/v1/models": {"models": [{"loaded_instances": [LOADED]}]}}, 9000, 1),
        ({"/v1/models": {"data": [{"id": "scripted", "max_model_len": 7000}]}}, 7000, 4),
        ({"/props": ["something else"]}, 16_384, 1),
    ],
)
def test_a_local_server_is_asked_how_much_it_takes(model_server, pages, tokens, calls):
    model_server.pages = pages
    assert capacity.of(model_server.connection())[:2] == (tokens, calls)


def test_a_local_model_is_given_longer_for_its_first_word():
    assert Connection("http://192.168.1.9:11434", "a").timeout == 180
    assert Connection(providers.PROVIDERS["openai"].address, "a").timeout == 45


@pytest.fixture
def proxies(monkeypatch):
    def use(address):
        for name in "no_proxy", "http_proxy", "https_proxy", "all_proxy", "openai_proxy":
            monkeypatch.delenv(name, raising=False)
            monkeypatch.setenv(name.upper(), "" if name == "no_proxy" else address)
        transport._client.cache_clear()

    yield use
    transport._client.cache_clear()


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks"])
def test_this_machine_is_never_reached_through_a_proxy(model_server, proxies, scheme):
    proxies(f"{scheme}://127.0.0.1:{free_port()}")
    model_server.script(capable)
    work(model_server.connection())
    assert list_models(model_server.connection()) == ["scripted", "second"]


def test_a_hosted_model_is_reached_through_the_proxy(proxies):
    proxy = ModelServer()
    proxy.script(capable)
    proxies(proxy.url.removesuffix("/v1"))
    work(Connection("http://models.example/v1", "any"))
    proxy.close()
    assert proxy.requests[0]["path"] == "http://models.example/v1/chat/completions"


@pytest.mark.parametrize(("scheme", "reason"), [("socks5", "unreachable"), ("socks", "proxy")])
def test_a_proxy_that_does_not_work_is_no_crash(proxies, scheme, reason):
    proxies(f"{scheme}://127.0.0.1:{free_port()}")
    assert failure(Connection("http://models.example/v1", "any")) == reason


def test_models_are_listed_at_an_address_without_v1(model_server):
    assert list_models(Connection(model_server.url.removesuffix("/v1"), "")) == ["scripted", "second"]


@pytest.mark.parametrize(
    ("typed", "root", "provider"),
    [
        (" https://api.deepseek.com ", "https://api.deepseek.com/v1", "deepseek"),
        ("https://openrouter.ai/api/v1/chat/completions", "https://openrouter.ai/api/v1", "openrouter"),
        (
            "https://a.openai.azure.com/openai/deployments/b/chat/completions?api-version=1",
            "https://a.openai.azure.com/openai/v1",
            "azure",
        ),
        ("https://dashscope.aliyuncs.com/", "https://dashscope.aliyuncs.com/compatible-mode/v1", "qwen"),
        ("http://127.0.0.1:11434/v1/", "http://127.0.0.1:11434/v1", "ollama"),
        ("https://notopenrouter.ai/v1", "https://notopenrouter.ai/v1", "other"),
    ],
)
def test_an_address_is_taken_as_people_copy_it(typed, root, provider):
    assert (Connection(typed, "any").base_url, Connection(typed, "any").provider) == (root, provider)


@pytest.mark.parametrize(("address", "key"), [("localhost:11434", ""), ("http://a:b", ""), ("http://a", "“sk”")])
def test_a_mistyped_address_or_key_is_refused_before_any_request(address, key):
    with pytest.raises(Problem):
        Connection(address, "any", key)


@given(st.lists(st.sampled_from(["http://", "a.openai.azure.com", "x", ":", "1234", "/", "v1", "[", "?", "@", " "])))
def test_any_address_is_refused_or_has_a_host(parts):
    try:
        connection = Connection("".join(parts), "any")
    except Problem:
        return
    assert connection.host and connection.provider in providers.PROVIDERS
