"""HTTP to a model server: no proxy for this machine, no redirects, and a named failure for a web page in reply."""

from contextvars import ContextVar
from functools import cache

import httpx2

from agents.core.connection import Connection, is_loopback
from agents.core.llm.failures import Failure

# Whoever sets this is given the responses of its calls, and can hang up on them from another thread.
responses: ContextVar[list[httpx2.Response]] = ContextVar("responses")


def http_client(connection: Connection) -> httpx2.Client:
    try:
        return _client(through_proxy=not is_loopback(connection.host))
    except (ValueError, httpx2.InvalidURL):  # a proxy of a kind that the client does not know
        raise Failure("proxy") from None


@cache
def _client(*, through_proxy: bool) -> httpx2.Client:
    # A redirect is not followed, as it could lead to a host that nobody agreed to.
    return httpx2.Client(trust_env=through_proxy, follow_redirects=False, event_hooks={"response": [_inspect]})


@cache
def unused_async_client() -> httpx2.AsyncClient:
    """Without one, LangChain builds its own for every model, and fails on a proxy that it cannot use."""
    return httpx2.AsyncClient(trust_env=False)


def _inspect(response: httpx2.Response) -> None:
    """The client would read a web page, or a whole answer, as a stream with nothing in it."""
    responses.get([]).append(response)
    kind = response.headers.get("Content-Type", "")
    if response.is_redirect or ("html" in kind and response.status_code in (200, 401, 403, 511)):
        raise Failure("web_page")
    if response.is_success and "application/json" in kind and response.request.method == "POST":
        answer = response.read()
        if b'"choices"' not in answer and b'"output"' not in answer:
            raise Failure("wrong_address")  # as LM Studio answers a path that it does not know
        if b'"stream":true' in response.request.content and not answer.lstrip().startswith(b"data:"):
            raise Failure("no_stream")
