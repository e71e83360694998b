"""How much a server takes at once. A local one is asked, as it would queue calls and cut prompts silently."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from agents.core.connection import Connection

BYTES_A_TOKEN = 3  # in UTF-8: a little under the truth for English, and about right for Chinese
ANSWER_TOKENS = 800  # of a model's context, kept free for its answer
SMALL_CONTEXT = 4096  # the default of Ollama and LM Studio, assumed until the model is loaded
FRESH_SECONDS = 30


class Capacity(NamedTuple):
    tokens: int
    parallel_calls: int = 1
    is_reported: bool = True  # else the context may well be larger
    billions: float | None = None  # of parameters


HOSTED = Capacity(32_768, parallel_calls=4, is_reported=False)
UNKNOWN_LOCAL = Capacity(16_384, is_reported=False)
Fetch = Callable[[str], Any]


def of(connection: Connection) -> Capacity:
    return _asked(connection, int(time.monotonic() // FRESH_SECONDS)) if connection.is_local else HOSTED


def clear_cache() -> None:
    _asked.cache_clear()


@lru_cache(maxsize=16)
def _asked(connection: Connection, _period: int) -> Capacity:
    """`_period` is part of the cache's key, so that an answer expires."""
    import httpx2  # built-in needs none of these

    from agents.core.llm.failures import Failure
    from agents.core.llm.transport import http_client

    def fetch(path: str) -> Any:
        headers = {"Authorization": f"Bearer {connection.api_key or 'none'}"}
        address = connection.base_url.removesuffix("/v1") + path
        return http_client(connection).get(address, headers=headers, timeout=3).raise_for_status().json()

    with suppress(httpx2.TransportError):
        for ask in _llama_cpp, _ollama, _lm_studio, _vllm:
            with suppress(httpx2.HTTPStatusError, Failure, ValueError, LookupError, TypeError):  # another program
                return ask(fetch, connection.model)
    return UNKNOWN_LOCAL


def _llama_cpp(fetch: Fetch, _model: str) -> Capacity:
    server = fetch("/props")
    return Capacity(int(server["default_generation_settings"]["n_ctx"]) or SMALL_CONTEXT, int(server["total_slots"]))


def _ollama(fetch: Fetch, model: str) -> Capacity:
    def entry(path: str) -> Any:
        return next((one for one in fetch(path)["models"] if one["name"] in (model, f"{model}:latest")), {})

    size = entry("/api/tags").get("details", {}).get("parameter_size", "")  # such as "1.7B" or "360M"
    billions = float(size[:-1]) / {"M": 1000, "B": 1}[size[-1]] if size.endswith(("M", "B")) else None
    return Capacity(int(entry("/api/ps").get("context_length") or SMALL_CONTEXT), billions=billions)


def _lm_studio(fetch: Fetch, model: str) -> Capacity:
    loaded = (one for entry in fetch("/api/v1/models")["models"] for one in entry["loaded_instances"])
    return Capacity(next((int(one["config"]["context_length"]) for one in loaded if one["id"] == model), SMALL_CONTEXT))


def _vllm(fetch: Fetch, model: str) -> Capacity:
    lengths = {entry["id"]: entry["max_model_len"] for entry in fetch("/v1/models")["data"]}
    return Capacity(int(lengths[model]), HOSTED.parallel_calls)
