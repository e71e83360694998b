"""The ways in which a server may depart from OpenAI's chat protocol, and the refusals that reveal them."""

import re
from enum import StrEnum, auto
from typing import NamedTuple


class Quirk(StrEnum):
    UNDER_V1 = auto()  # the address lacks its /v1
    COMPLETION_TOKENS = auto()  # the answer's limit is called `max_completion_tokens`
    NO_LIMIT = auto()
    NO_USAGE = auto()  # no `stream_options`
    NO_STREAM = auto()
    NO_TUNING = auto()
    NO_THINKING = auto()  # while it thinks, it wants the reasoning behind every earlier answer, which we may lack
    SIGNED_CALLS = auto()  # every tool call needs a thought signature
    TOOLS_WITHOUT_REASONING = auto()
    TOOLS_BY_RESPONSES = auto()  # tools work only through the Responses API
    PLAIN_SCHEMA = auto()  # no bounds or empty choices in a schema
    JSON_MODE = auto()  # `json_object`, but no `json_schema`
    NO_FORMAT = auto()


class _RefusalPattern(NamedTuple):
    regex: str  # found in the refusal
    quirk: Quirk
    needs: str = ""  # "tools" or "schema": what the request must have held


_BAD_SCHEMA = r"schema|enum|too many states|invalid.argument|grammar"
_BAD_FORMAT = r"response.format|json"
# Where several fit, the first that is not yet known is tried. So the mildest remedy comes first.
_REFUSAL_PATTERNS = (
    _RefusalPattern(r"use .?max_completion_tokens", Quirk.COMPLETION_TOKENS),
    _RefusalPattern(r"max_(completion_|output_)?tokens", Quirk.NO_LIMIT),
    _RefusalPattern(r"stream_options", Quirk.NO_USAGE),
    _RefusalPattern(r"\bstream", Quirk.NO_STREAM),
    _RefusalPattern(r"reasoning_content", Quirk.NO_THINKING),
    _RefusalPattern(r"thought.?signature", Quirk.SIGNED_CALLS),
    _RefusalPattern(r"set reasoning_effort to .?none", Quirk.TOOLS_WITHOUT_REASONING, "tools"),
    _RefusalPattern(r"v1/responses|reasoning_effort.*none", Quirk.TOOLS_BY_RESPONSES, "tools"),
    _RefusalPattern(r"reasoning|think|temperature", Quirk.NO_TUNING),
    _RefusalPattern(_BAD_SCHEMA, Quirk.PLAIN_SCHEMA),
    _RefusalPattern(f"{_BAD_SCHEMA}|{_BAD_FORMAT}", Quirk.JSON_MODE, "schema"),
    _RefusalPattern(f"{_BAD_SCHEMA}|{_BAD_FORMAT}", Quirk.NO_FORMAT, "schema"),
)


def quirk_revealed_by(refusal: str, known: frozenset[Quirk], *, tools: bool, schema: bool) -> Quirk | None:
    """The next quirk to allow for after a refused request, if its words point to one."""
    held = {"": True, "tools": tools, "schema": schema}
    fitting = (
        pattern.quirk
        for pattern in _REFUSAL_PATTERNS
        if held[pattern.needs] and re.search(pattern.regex, refusal, re.IGNORECASE)
    )
    return next((quirk for quirk in fitting if quirk not in known), None)
