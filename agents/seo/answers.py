"""The built-in engine's answer, put together from what the tools found, and the buttons that go with an answer."""

from collections.abc import Iterator
from dataclasses import replace

from agents.core.locales import Phrase, phrase
from agents.crawler import urls
from agents.seo.observations import faults, topics
from agents.seo.observations.observation import Observation
from agents.seo.questions.question import Choice, Question

_STARTERS = ("advice", "speed", "links")
_UNMEASURABLE = {"other": "abilities", "rankings": "cannot_see"}


def compose(question: Question, seen: list[Observation]) -> str:
    """Paragraphs, one for each tool."""
    shown = [one for one in seen if not (one.found and one.found.sure and len(seen) > 1)]
    if "advice" in question.intents and any(one.tool == "crawl_site" for one in seen):  # which includes the page
        shown = [one for one in shown if one.tool != "get_seo_page_report"]
    paragraphs = [list(_recalled(question, one)) if question.recalls else [one.summary, *one.details] for one in shown]
    paragraphs += [[phrase(f"seo.answers.{name}")] for name in _unanswered_parts(question, measured=bool(seen))]
    texts = ("\n".join(said.text(question.language) for said in paragraph) for paragraph in paragraphs)
    return "\n\n".join(dict.fromkeys(texts))


def choices(question: Question, seen: list[Observation]) -> list[Choice]:
    """What the user may have meant, or may want next."""
    plain = replace(question, guesses=(), recalls="", position=0)
    if seen and (found := seen[-1].found) and not found.sure:
        pages = [
            Choice(
                phrase("seo.choices.page", name=name[:40], url=urls.readable(url, url)[:60]),
                replace(plain, page=url, page_name="", extent="page"),
            )
            for url, name in found.candidates
        ]
        return [*pages, Choice(phrase("seo.choices.whole_site"), replace(plain, page_name="", extent="site"))]
    if not (question.named and question.page):
        return []
    if not seen and (not question.intents or set(question.intents) <= set(_UNMEASURABLE)):
        guesses = question.guesses or _STARTERS
        return [Choice(phrase(f"seo.choices.{intent}"), replace(plain, intents=(intent,))) for intent in guesses]
    offered = []
    if "compare" in question.intents and not question.rival:
        offered.append(Choice(phrase("seo.choices.changes"), replace(plain, intents=("changes",))))
    if "keyword" in question.intents and not question.keywords:
        offered.append(Choice(phrase("seo.choices.phrases"), replace(plain, intents=("phrases",))))
    is_wide = any(one.tool in ("crawl_site", "compare_pages") or one.arguments.get("whole_site") for one in seen)
    if seen and question.extent != "site" and not is_wide:
        offered.append(Choice(phrase("seo.choices.whole_site"), replace(plain, page_name="", extent="site")))
    return offered if question.intents else []


def _unanswered_parts(question: Question, *, measured: bool) -> Iterator[str]:
    """Whatever part of the question no tool has answered."""
    yield from (_UNMEASURABLE[intent] for intent in question.intents if intent in _UNMEASURABLE)
    if not question.intents:
        yield "unsure"
    elif measured or set(question.intents) <= set(_UNMEASURABLE):
        return
    elif not (question.named and question.page):
        yield "which_site"
    elif "keyword" in question.intents and not question.keywords:
        yield "which_keyword"
    else:
        yield "which_rival" if "compare" in question.intents and not question.rival else "not_measured"


def _recalled(question: Question, seen: Observation) -> Iterator[Phrase]:
    """Answer "what else?" or "why?" from the measurements behind the last answer."""
    if not (seen.report and seen.causes):
        yield from [seen.summary, *seen.details] if question.recalls == "explain" else [phrase("seo.answers.no_more")]
    elif question.recalls == "more":
        start = question.position * topics.SHOWN
        yield from list(topics.listed(seen.causes, seen.report, start)) or [phrase("seo.answers.no_more")]
    else:
        numbered = list(enumerate(seen.causes, 1))
        asked_about = [(number, cause) for number, cause in numbered if number == question.position]
        for number, cause in asked_about or numbered[: topics.SHOWN]:
            yield from faults.entry(number, cause, seen.report, cases=3, explain=True)
            yield from faults.fixes([cause], seen.report)
