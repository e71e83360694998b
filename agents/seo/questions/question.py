"""Reads a question: the addresses that it names, which both engines need, and what it asks, for the built-in one."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from agents.core.language import detect, in_script_of
from agents.core.locales import TRADITIONAL, Phrase, traditional
from agents.core.text import CHINESE, words_of
from agents.crawler import urls
from agents.seo.cues import WORDS, is_small, says
from agents.seo.questions import model
from agents.seo.questions.mentions import split_question

MAX_LENGTH = 1000
SURE = 0.55  # the chance below which the user is asked what they meant
_FAINT = 0.04
FOLLOW_UPS = ("same", "more", "explain")
_ALONE = (*FOLLOW_UPS, "other", "advice", "audit", "compare")  # never one of several requests
_CLAUSES = re.compile(r"[?!;,？！；，。、]|\. | (?:and|also|và|với) |和|还有|以及", re.IGNORECASE)
Extent = Literal["", "page", "site"]


@dataclass(frozen=True)
class Question:
    page: str = ""  # the address or path that it is about
    page_name: str = ""  # what it calls a page of that site: "about us"
    extent: Extent = ""  # empty if it does not say
    rival: str = ""  # the address to compare it with
    named: tuple[str, ...] = ()  # every address that the user has typed so far; nothing else may be fetched
    intents: tuple[str, ...] = ()  # as in `data/seo/examples`; none if it is unclear
    guesses: tuple[str, ...] = ()  # the likeliest intents of an unclear one
    keywords: tuple[str, ...] = ()
    places: tuple[str, ...] = ()  # where the keywords are to be looked for
    recalls: str = ""  # explain or more, if it is about the last answer
    position: int = 0  # the fix to explain, from 1; or, for more, how many times it was asked
    language: str = "en"

    @property
    def own_page(self) -> str:
        """The address in the box, or else the first that was named. It does not depend on how we read the question."""
        return self.named[0] if self.named else ""


class Choice(NamedTuple):
    """A button, and the question that it asks."""

    label: Phrase
    question: Question


def opening(address: str, language: str) -> Question:
    """A question about the address in the box, which asks nothing yet."""
    extent: Extent = "page" if address and _is_inner_page(address) else ""
    return Question(page=address, extent=extent, named=(address,) if address else (), language=language)


def read(text: str, box: Question, last: Question | None = None) -> Question:
    """Read a question about the address in the `box`, in the light of the last one."""
    last = last or box
    addresses, keywords, rest = split_question(unicodedata.normalize("NFC", text))
    keyword, page = model.spans(rest)
    page_name = "" if addresses else _page_name(rest, page)
    wording = f"{rest[: page.start]} {rest[page.end :]}" if page_name else rest
    has_keyword = bool(keywords) or keyword.chance >= SURE
    chances = model.intents(wording, has_keyword=has_keyword) if words_of(wording) else {"same": 1.0}
    intents = ("compare",) if len(addresses) > 1 else _confident_intents(chances, wording)
    is_apart = not page_name or keyword.end <= page.start or page.end <= keyword.start
    if not keywords and is_apart and keyword.chance >= (_FAINT if "keyword" in intents else 0.3):
        keywords = tuple(filter(_is_keyword, [rest[keyword.start : keyword.end][:80]]))
    if keywords and set(intents) & {"title", "description", "headings"}:  # so the keyword is checked too
        intents = tuple(dict.fromkeys(["keyword", *intents]))
    asked = replace(
        box,
        named=tuple(dict.fromkeys([*box.named, *last.named, *(one for one in addresses if one[0] != "/")])),
        intents=intents,
        guesses=() if intents else tuple(name for name in chances if name not in (*FOLLOW_UPS, "other"))[:3],
        keywords=keywords,
        places=tuple(place for place in WORDS.merged("places") if says(_without(wording, keywords), f"places.{place}")),
        language=_language(_without(wording, keywords), last.language),
    )
    goes_on = says(rest, "follow_up.goes_on") or bool(set(intents) & set(FOLLOW_UPS))
    if goes_on or says(rest, "follow_up.refers_back"):
        asked = replace(asked, page=last.page, page_name=last.page_name, extent=last.extent)
    asked = _as_follow_up(asked, last, rest) if goes_on or _replies_with_keyword(asked, last) else asked
    return _located(asked, addresses, page_name, rest, rival=last.rival)


def _page_name(text: str, span: model.Span) -> str:
    """The tagged span, if it is a page's name. Next to the word "page", a low chance is enough."""
    name = text[span.start : span.end]
    is_called_page = says(f"{text[: span.start]}§{text[span.end :]}", "page.called")
    is_name = span.chance >= (_FAINT if is_called_page else 0.7) and _means_something(name)
    return name if is_name else ""


def _language(wording: str, last: str) -> str:
    """A question in characters that both Chinese scripts share keeps the conversation's script."""
    language = detect(wording, last)
    stays = language == "zh" and last == TRADITIONAL and traditional(wording) == wording
    return last if stays else in_script_of(wording, language)


def _is_keyword(text: str) -> bool:
    """A single Chinese character is usually half of the word that was meant, so it does not count."""
    return _means_something(text) and not CHINESE.fullmatch(text)


def _means_something(text: str) -> bool:
    return not all(map(is_small, words_of(text.lower())))


def _confident_intents(chances: dict[str, float], wording: str) -> tuple[str, ...]:
    """The intent of the whole, and any other that one clause plainly has: "Is it fast, and do the links work?"."""
    best = next(iter(chances))
    found = [best] if chances[best] >= SURE else []
    clauses = [clause for clause in _CLAUSES.split(wording) if words_of(clause)]
    for clause in clauses[:4] if len(clauses) > 1 and not set(found) & {"compare", "rewrite", "keyword"} else ():
        intent, chance = next(iter(model.intents(clause).items()))
        if (
            chance >= 0.8
            and (len(words_of(clause)) > 2 or chances[intent] >= 0.01)
            and intent not in (*_ALONE, "keyword", *found)
        ):
            found.append(intent)
    return tuple(found)


def _replies_with_keyword(asked: Question, last: Question) -> bool:
    """Whether a few bare words reply to our "Which keyword?"."""
    return last.intents == ("keyword",) and not last.keywords and asked.intents in ((), ("other",), ("keyword",))


def _as_follow_up(asked: Question, last: Question, rest: str) -> Question:
    """The last question again, with whatever this one changes."""
    intent = next(iter(asked.intents), "same")
    if not last.intents or last.intents == ("other",):
        return replace(asked, intents=("keyword" if asked.keywords else "advice",)) if intent in FOLLOW_UPS else asked
    again = replace(asked, intents=last.intents, guesses=(), keywords=last.keywords, places=last.places)
    if intent == "more":
        return replace(again, recalls="more", position=(last.position if last.recalls == "more" else 0) + 1)
    if intent == "explain":
        position = next((n for n in (1, 2, 3) if says(rest, f"follow_up.ordinals.{n}")), 0)
        return replace(again, recalls="explain", position=position)
    if "keyword" in last.intents and _replies_with_keyword(asked, last):
        return replace(again, keywords=asked.keywords or (rest.strip(" ?.!。？，,")[:80],))
    if "keyword" in last.intents and (intent in ("same", "keyword") or asked.places):
        return replace(again, keywords=asked.keywords or last.keywords, places=asked.places or last.places)
    if intent == "same" and asked.keywords:  # "And catering?" may mean a page or a keyword
        return replace(again, page_name=asked.keywords[0], extent="page")
    return again if asked.intents == ("same",) else asked


def _located(asked: Question, addresses: list[str], page_name: str, rest: str, *, rival: str) -> Question:
    """The question with its page and extent set from the address or name that it mentions."""
    if "compare" in asked.intents and not page_name:
        page, rival = [asked.page, *(addresses[:2] or [rival])][-2:]
        return replace(asked, page=page, rival=rival)
    if addresses:
        extent: Extent = "page" if _is_inner_page(addresses[0]) else ""
        asked = replace(asked, page=_on_site(addresses[0], asked), page_name="", extent=extent)
    if says(rest, "extent.home"):
        is_there = asked.page and not _is_inner_page(asked.page)
        return replace(asked, page=asked.page if is_there else _on_site("/", asked), page_name="", extent="page")
    if says(rest, "extent.site"):
        return replace(asked, page_name="", extent="site")
    if page_name:
        return replace(asked, page_name=page_name, extent="page")
    if says(rest, "extent.anywhere") and not says(rest, "extent.page"):
        return replace(asked, extent=asked.extent or "site")
    return replace(asked, extent="page") if says(rest, "extent.page") else asked


def _on_site(address: str, asked: Question) -> str:
    """Resolve a path against the other site that the conversation has moved to, if it has moved."""
    has_left = asked.page[:1] not in ("", "/") and asked.page != asked.own_page
    return urls.home(urls.typed(asked.page)[0]) + address[1:] if has_left and address[0] == "/" else address


def _without(text: str, keywords: tuple[str, ...]) -> str:
    for keyword in (*keywords, model.QUOTED):
        text = text.replace(keyword, " ")
    return text


def _is_inner_page(address: str) -> bool:
    return address.startswith("/") or urls.path(urls.typed(address)[0]) != "/"
