"""Shows text from users, documents, sites and models as text.

`st.text` is safe as it is. Every label, caption, alert and option of pills or radios is Markdown, and needs `escape`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from agents.core.connection import Connection
from agents.core.locales import Phrase, Problem
from pages.components.session import language

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit replaces these after Markdown's escapes are gone: emoji and icon codes, arrows, dashes, and bare links.
_REPLACED_LATER = re.compile(r":(?=[\w+/-]+:|//)|<(?=[-=])|-(?=[->])|[>~](?==)|(?<=www)(?=\.)|@")
_WORD_JOINER = "\u2060"


def escape(text: str) -> str:
    """`text` as Markdown that draws just that text."""
    unbroken = _REPLACED_LATER.sub(rf"\g<0>{_WORD_JOINER}", text)
    return "  \n".join(_PUNCTUATION.sub(r"\\\g<0>", line.strip()) for line in unbroken.splitlines())


def markdown(phrase: Phrase) -> str:
    """A phrase, which may quote users' text, as Markdown in the session's language."""
    return escape(phrase.text(language()))


def names_of(connection: Connection) -> dict[str, str]:
    return {"model": escape(connection.model), "host": escape(connection.host)}


def show_problem(problem: Problem) -> None:
    st.error(markdown(problem.phrase), icon=":material/error:")


@contextmanager
def problems_shown() -> Iterator[None]:
    """Show a problem where it arises, and go on with the page."""
    try:
        yield
    except Problem as problem:
        show_problem(problem)
