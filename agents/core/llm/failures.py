"""Names why a model call failed. Each cause has its sentence in `core.model`."""

import re

import httpx2
import openai
from langchain_core.exceptions import ContextOverflowError, IncompleteStreamError

from agents.core.connection import Connection
from agents.core.locales import Phrase, phrase

TRANSIENT = {"busy", "quota", "server", "cut"}  # worth another attempt
ONE_REQUEST_ONLY = {
    "nonsense",
    "looping",
    "refused",
    "too_long",
    "cut_off",
    "declined",
    "no_tools",
}  # no reason to pause the model
# What a server's words mean, whichever status they come with.
_WORDS = {
    "region": r"unsupported_country|location is not supported|not available in your (region|country)",
    "wrong_key": r"api.key.(not.valid|invalid|expired)|valid api key",
    "no_credit": r"arrearage|credit balance",
    "quota": r"insufficient_quota",
    "too_long": r"context.(length|size|window)|too long|input length",
    "no_tools": r"not support tool|support tool use|tool.choice requires",
    "declined": r"content_filter|data_inspection_failed",
    "unknown_model": r"model.?not.?(found|exist)|not a valid model",
}
_STATUSES = {401: "wrong_key", 402: "no_credit", 403: "forbidden", 408: "timeout", 413: "too_long", 429: "busy"}


class Failure(Exception):
    """A fault that we found in what the server sent. It is raised with the name of its cause."""


def cause(error: BaseException, connection: Connection) -> str:
    if isinstance(error, Failure):
        return str(error)
    if isinstance(error, ContextOverflowError):
        return "too_long"
    if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
        return "timeout"
    if isinstance(error, openai.APIConnectionError):
        inner = error.__cause__  # the client wraps whatever its transport raises, and LangChain wraps that
        if isinstance(inner, Failure | openai.APIConnectionError):
            return cause(inner, connection)
        return "proxy" if isinstance(inner, httpx2.ProxyError) else "unreachable"
    if isinstance(error, IncompleteStreamError | httpx2.TransportError):
        return "cut"
    return _reported(error, connection) if isinstance(error, openai.APIError) else "nonsense"


def _reported(error: openai.APIError, connection: Connection) -> str:
    said = server_message(error)
    if found := next((name for name, words in _WORDS.items() if re.search(words, said, re.IGNORECASE)), None):
        # Qwen throttles in the words with which OpenAI says that the credit is spent.
        return "busy" if (found, connection.provider) == ("quota", "qwen") else found
    status = getattr(error, "status_code", 500)  # an error within a stream has none
    if status in (404, 405):
        return "unknown_model" if re.search("model|deployment", said, re.IGNORECASE) else "wrong_address"
    return _STATUSES.get(status, "server" if status >= 500 else "refused")


def server_message(error: BaseException) -> str:
    """What the server said. It is never shown or stored, as it may quote the key."""
    return str(getattr(error, "body", None) or error)


def explain(error: BaseException, connection: Connection, model: str) -> Phrase:
    return phrase(f"core.model.{cause(error, connection)}", host=connection.host, model=model)
