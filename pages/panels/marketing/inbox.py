"""An email as an inbox would show it, with each fact opening its passage."""

from html import escape

import streamlit as st

from agents.marketing.export import is_headline
from agents.marketing.factcheck import Claim
from agents.marketing.facts import Fact
from agents.marketing.state import State
from pages.components.session import language, t


def show(version: State) -> None:
    email, company = version["email"], version["findings"].company
    claims = [claim for claim in version["claims"] if claim.verdict != "unchecked"]

    def marked(text: str) -> str:
        return _marked(text, claims)

    recipient = version["brief"].recipient.strip()
    to = f"<small>{escape(t('marketing.result.to', recipient=recipient))}</small>" if recipient else ""
    paragraphs = "".join(f"<p>{marked(paragraph)}</p>" for paragraph in email.text.split("\n\n"))
    others = " · ".join(map(marked, email.alternatives))
    st.html(
        f'<article class="email" lang="{email.language}"><header><h3>{marked(email.subject)}</h3>'
        f'<p class="preview">{marked(email.preview)}</p>'
        f'<div class="sender"><i>{escape(company[:1])}</i><div><b>{escape(company)}</b>{to}</div></div></header>'
        f"<section>{paragraphs}</section>"
        f"<footer><b>{escape(t('marketing.result.alternatives'))}</b> {others}</footer></article>"
    )


def place(fact: Fact) -> str:
    if fact.from_user:
        return t("marketing.result.from_you")
    return " · ".join(filter(None, [page_of(fact.passage.document, fact.passage.page), fact.heading]))


def page_of(document: str, page: int | None) -> str:
    return f"{document}, {t('library.page.page', page=page)}" if page else document


def _marked(text: str, claims: list[Claim]) -> str:
    """The text with each checked sentence underlined. Focusing one shows its source, with no script."""
    parts, at = [], 0
    while found := [(start, -len(c.text), n) for n, c in enumerate(claims) if (start := text.find(c.text, at)) >= 0]:
        start, _, number = min(found)
        claim = claims[number]
        passages = "".join(f"<b>{escape(place(fact))}</b><q>{_passage(fact)}</q>" for fact in claim.facts[:3])
        source = f'<span class="source">{passages}<small>{escape(claim.reason.text(language()))}</small></span>'
        look = f"fact {claim.verdict}{' headline' * is_headline(claim.text)}"
        fact = f'<span class="{look}" tabindex="0"><span>{escape(claim.text)}</span>{source}</span>'
        parts += [escape(text[at:start]), fact]
        at = start + len(claim.text)
    return "".join([*parts, escape(text[at:])])


def _passage(fact: Fact) -> str:
    before, sentence, after = map(escape, fact.passage.text.partition(fact.text))
    return f"{before}<mark>{sentence}</mark>{after}"
