"""The built-in engine's answer, put together from what the tools found."""

from collections.abc import Iterator

from agents.core.locales import Phrase, phrase
from agents.seo.checks import CHECKS
from agents.seo.keywords import VITAL
from agents.seo.observations import Observation, evidence
from agents.seo.question import TOPICS, Question
from agents.seo.report import Group, Report

FIXES = 3  # in one answer
LISTED = 10
_PLACES = {"title": "title", "headings": "h1", "description": "description", "images": "alt", "content": "text"}
_ABOUT = TOPICS | {"links": ("link-",), "timing": ("response-slow", "html-", "image-heavy", "redirect-chain")}


def compose(question: Question, seen: list[Observation]) -> str:
    """Paragraphs, one for each tool."""
    if any(one.report and not one.report.single_page for one in seen):  # the site's report takes in the page's
        seen = [one for one in seen if not (one.report and one.report.single_page)]
    paragraphs = [list(_paragraph(question, one)) for one in seen] or [[_nothing_measured(question)]]
    texts = ("\n".join(said.text(question.language) for said in paragraph) for paragraph in paragraphs)
    return "\n\n".join(dict.fromkeys(texts))


def _nothing_measured(question: Question) -> Phrase:
    if not (question.wants or question.topics):
        return phrase("seo.answers.abilities")
    if not (question.named and question.page):
        return phrase("seo.answers.which_site")
    if "keyword" in question.wants and not question.keywords:
        return phrase("seo.answers.which_keyword")
    lacks_rival = "compare" in question.wants and not question.rival
    return phrase("seo.answers.which_rival" if lacks_rival else "seo.answers.not_measured")


def _paragraph(question: Question, seen: Observation) -> Iterator[Phrase]:
    if seen.report:
        yield from _on_report(question, seen, seen.report)
    elif seen.tool == "check_keyword" and seen.facts:
        yield from _on_keyword(question, seen)
    else:
        yield seen.summary
        yield from map(_bullet, [*seen.details[:LISTED], *seen.facts.values()])
        if len(seen.details) > LISTED:
            yield phrase("seo.answers.and_more", count=len(seen.details) - LISTED)


def _on_keyword(question: Question, seen: Observation) -> Iterator[Phrase]:
    """The place that was asked about comes first."""
    topics = [topic for topic in question.topics if topic in _PLACES]
    asked = [_PLACES[topic] for topic in topics]
    is_used = any(said.values.get("count") for said in seen.facts.values())
    for topic, place in zip(topics, asked, strict=True):
        used = seen.facts[place]
        yield phrase("seo.answers.yes" if used.values["count"] else "seo.answers.no", reason=used)
        if shown := seen.facts.get(f"{topic}_now"):
            yield shown
    yield seen.summary
    for place, said in seen.facts.items():
        if "count" in said.values and place not in asked and (said.values["count"] or (is_used and place in VITAL)):
            yield _bullet(said)
    yield from seen.details


def _on_report(question: Question, seen: Observation, report: Report) -> Iterator[Phrase]:
    general = question.wants & {"advice", "audit"} or report.score is None
    subjects = [] if general else [name for name in (*question.topics, *question.wants) if name in _ABOUT]
    checks = [check for check in CHECKS if any(part in check for name in subjects for part in _ABOUT[name])]
    groups = [group for group in report.groups if not subjects or group.check in checks]
    numbered = list(enumerate(groups, 1))
    if question.recalls == "more":
        shown = numbered[question.position * FIXES :][:FIXES]
    else:
        shown = numbered[question.position - 1 :][:1] if question.position else numbered[:FIXES]

    if not question.recalls:
        yield from [seen.facts[name] for name in subjects if name in seen.facts] if subjects else [seen.summary]
        yield from (gap for gap in report.gaps if gap != seen.summary)
    if shown:
        yield phrase("seo.answers.found" if subjects or question.recalls else "seo.answers.fix_first")
    elif groups:
        yield phrase("seo.answers.no_more")
    elif report.score is not None:
        passed = sum(not subjects or check in checks for check in report.passed)
        key = "nothing_wrong" if report.single_page else "nothing_wrong_on_site"
        yield phrase(f"seo.answers.{key if passed else 'not_checked'}", passed=passed, count=report.pages)
    for number, group in shown:
        yield from _fix(number, group, report, explain=question.recalls == "explain")
    if shown and (left := len(groups) - shown[-1][0]) and question.recalls != "explain":
        yield phrase("seo.answers.in_report", count=left)


def _fix(number: int, group: Group, report: Report, *, explain: bool) -> Iterator[Phrase]:
    yield phrase("seo.answers.fix", number=number, title=group.say("title"), count=len(group.findings))
    yield _bullet(evidence(group, report))
    if explain:
        yield _bullet(group.say("why"))
    yield _bullet(group.say("fix"))


def _bullet(said: Phrase) -> Phrase:
    return phrase("seo.answers.bullet", text=said)
