"""Extracts the text to show from a model's answer while it is still streaming."""

from collections.abc import Iterator

from pydantic_core import from_json


def visible_text(streamed: str, field: str | None) -> str:
    """The text under `field`, at any depth, of a JSON answer; with no field, the answer is prose."""
    text = streamed.rpartition("</think>")[2].partition("<think>")[0].strip()
    if field is None:
        return text
    try:
        answer = from_json(text[text.index("{") :].removesuffix("```"), allow_partial="trailing-strings")
    except ValueError:
        return ""
    return "\n\n".join(_strings(answer, field, inside=not field))


def _strings(value: object, field: str, *, inside: bool) -> Iterator[str]:
    match value:
        case str() if inside and value:
            yield value
        case list():
            for item in value:
                yield from _strings(item, field, inside=inside)
        case dict():
            for name, item in value.items():
                yield from _strings(item, field, inside=inside or name == field)
