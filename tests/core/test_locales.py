import ast
import re
import tomllib
from string import Formatter

import pytest

from agents.core.locales import DATA, LANGUAGES, phrase, translate, wording
from tests.support import ROOT

AREAS = sorted(file.stem for file in (DATA / "locales" / "en").glob("*.toml"))


def sentences(value, key=""):
    """Each key with the names that its sentence, plural forms or list of variants fills in."""
    if isinstance(value, dict) and set(value) != {"one", "other"}:
        return {k: v for name, inner in value.items() for k, v in sentences(inner, f"{key}.{name}").items()}
    texts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return {key: {name for text in texts if isinstance(text, str) for _, name, *_ in Formatter().parse(text) if name}}


@pytest.mark.parametrize("area", AREAS)
@pytest.mark.parametrize("language", [language for language in LANGUAGES if language != "en"])
def test_every_language_has_every_sentence_with_the_same_blanks(area, language):
    english, other = (
        sentences(tomllib.loads((DATA / "locales" / code / f"{area}.toml").read_text(encoding="utf-8")))
        for code in ("en", language)
    )
    assert other == english


def test_every_key_in_the_source_exists():
    looks_like_key = re.compile(rf"({'|'.join(AREAS)})(\.\w+)+")
    calls = {"t", "translate", "phrase", "Problem", "note", "progress", "wording"}
    keys = [
        node.args[0].value
        for folder in ("agents", "pages", "glassdesk")
        for file in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant)
        if getattr(node.func, "id", getattr(node.func, "attr", "")) in calls
        if looks_like_key.fullmatch(str(node.args[0].value))
    ]
    assert len(keys) > 50
    assert all(wording(key, "en") for key in keys)


def test_plurals_nested_phrases_and_braces_in_values():
    assert translate("app.events.chose_tools", "en", count=1) == "The model chose a tool."
    assert translate("app.events.chose_tools", "en", count=2) == "The model chose 2 tools."
    nested = phrase("app.events.builtin", reason=phrase("core.model.timeout", model="{x}"))
    assert nested.text("zh") == "{x} 回答超时。已改用内置引擎。"
