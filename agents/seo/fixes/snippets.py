"""A title and a description for a page, made from its own words."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice, pairwise

from agents.core.text import CHINESE, fold, sentences, words_of
from agents.crawler.page import Page
from agents.seo import cues
from agents.seo.checks.content import repeated_phrase
from agents.seo.checks.head import DESCRIPTION_WIDTHS, TITLE_WIDTHS
from agents.seo.fixes.fix import MAX_PAGES, Faults, Fix
from agents.seo.outline import Outline, slug, title_parts
from agents.seo.text import clip_to_width, display_width, plain_words

_TITLE = ("title-missing", "title-vague", "title-long", "title-duplicate", "title-multiple")
_DESCRIPTION = ("description-missing", "description-length", "description-duplicate", "description-multiple")
_ENOUGH = 90  # the width at which a description needs no further sentence
_STOPS = ".!?。！？…"
_CLAUSE = re.compile(r"[,;:，；：、]| [-–—] ")
_STRAY_TAG = re.compile(r"/[a-z]+>")


def fixes(outline: Outline, faults: Faults, wanted: list[Page]) -> Iterator[Fix]:
    """Of pages that share a text, the most valuable keeps it. A shared title stays with the page that it names."""
    titles: dict[str, Page] = {}
    for page in wanted:
        keeper = titles.setdefault(fold(page.title), page)
        if keeper is not page and _title_matches_address(page) and not _title_matches_address(keeper):
            titles[fold(page.title)] = page
    descriptions = {fold(page.description): page for page in reversed(wanted)}
    for page in wanted[:MAX_PAGES]:
        may_stay = _is_title(page.title) and titles[fold(page.title)] is page
        text = page.title if may_stay else _first_unused(title_choices(outline, page), titles, page)
        if text and (not may_stay or len(page.titles) > 1):
            stuffed = faults.at(page.url, "keyword-stuffing") if repeated_phrase(page.title) else []
            yield title_fix(page, text, faults.at(page.url, *_TITLE) + stuffed)
        is_own = descriptions[fold(page.description)] is page
        may_stay = is_own and display_width(page.description) in DESCRIPTION_WIDTHS
        if not may_stay or len(page.descriptions) > 1:
            choices = description_choices(outline, page, page.description if is_own else "")
            if text := page.description if may_stay else _first_unused(choices, descriptions, page):
                cleared = ("description-multiple",) if may_stay else _DESCRIPTION
                yield description_fix(page, text, faults.at(page.url, *cleared))


def _title_matches_address(page: Page) -> bool:
    return plain_words(slug(page.url)) in plain_words(page.title)


def is_sound(page: Page) -> bool:
    """Whether its title and description pass the checks that need no other page."""
    return _is_title(page.title) and display_width(page.description) in DESCRIPTION_WIDTHS


def title_fix(page: Page, text: str, clears: list[str]) -> Fix:
    return Fix("title", page.url, f"<title>{escape(text, quote=False)}</title>", clears, page.title, text)


def description_fix(page: Page, text: str, clears: list[str]) -> Fix:
    return Fix("description", page.url, meta_tag("name", "description", text), clears, page.description, text)


def meta_tag(attribute: str, name: str, content: str) -> str:
    quoted = escape(content, quote=False).replace('"', "&quot;")
    return f'<meta {attribute}="{name}" content="{quoted}">'


def title_choices(outline: Outline, page: Page) -> Iterator[str]:
    """The best first: what the page is about and whose it is, or else as much of that as fits."""
    name, subjects = outline.name, outline.subjects(page)
    if repeated_phrase(page.title):
        subjects = [subject for subject in subjects if subject not in page.title]
    if page is outline.home:
        summary = outline.profile.business.summary.rstrip(_STOPS) if outline.profile else ""
        if CHINESE.search(page.title):  # leave out decorative headings in Latin letters
            subjects = list(filter(CHINESE.search, subjects))
        own = [part for part in title_parts(page.title) if part in subjects and display_width(part) > 30]
        subjects = [text for text in [*own[:1], *subjects[:1], summary] if text and not cues.says(text, "greeting")]
    elif display_width(page.title) > TITLE_WIDTHS[-1] and not repeated_phrase(page.title):  # shorten the owner's title
        subjects = [*filter(outline.is_own, title_parts(page.title)[:1]), *subjects]
    elif subjects and (label := outline.label(page.url)) and not _terms(label) & _terms(subjects[0]):
        subjects = [label, *subjects] if display_width(label) < 30 else subjects  # "Contact" says more than "Say hello"
    named = [
        subject
        if fold(name) in fold(subject)
        else " | ".join([name, subject] if page is outline.home else [subject, name])
        for subject in filter(None, subjects)
    ]
    cut = [_shortened(text, TITLE_WIDTHS[-1]) for text in (named if page is outline.home else subjects)]
    choices = [one for pair in zip(named, cut, strict=True) for one in pair]
    if page is outline.home and (offered := _listed(_selling_labels(outline)[:3])):
        choices.append(_shortened(" | ".join(filter(None, [name, offered])), TITLE_WIDTHS[-1]))
    return filter(_is_title, choices)


def description_choices(outline: Outline, page: Page, start: str = "") -> Iterator[str]:
    """Descriptions that begin with `start` and go on with the page's first relevant sentences, or list its contents."""
    is_home = page is outline.home
    subjects = outline.subjects(page)
    called = next((text for text in subjects if not cues.says(text, "greeting")), "")
    subject = " – ".join(filter(None, [called, "" if fold(outline.name) in fold(called) else outline.name]))
    start = "" if fold(start) in fold(f"{subject} {page.title}") else start
    paragraphs = [line for line in str(page.paragraphs).splitlines() if outline.is_own(line)]
    prose = list(islice((one for line in paragraphs for one in sentences(line) if _is_prose(one, line)), 8))
    terms = _terms(" | ".join(subjects[:2]))
    wider = terms | _terms(f"{outline.name} | {outline.home.title if outline.home else ''}")
    opens_well = bool(prose) and (is_home or bool(wider & _terms(prose[0])))
    on_subject = prose if opens_well else [one for one in prose if terms & _terms(one)]
    general = outline.profile.business.summary if outline.profile else ""
    general = general or (outline.home.description if outline.home and not is_home else "")
    is_prose_first = bool(on_subject) and len(outline.products_on(page)) <= 3

    def plans() -> Iterator[list[str]]:
        if is_prose_first:
            if is_home or (opens_well and terms & _terms(prose[0])):
                yield on_subject
            yield [subject, *on_subject]
        listing = _listing(subject, _listed_items(outline, page))
        if is_prose_first:
            yield [listing, *on_subject]
        yield [listing, *sentences(general)]
        yield [listing, *prose]

    broken_off = []
    for pieces in plans():
        if display_width(text := _joined([*sentences(start), *pieces])) in DESCRIPTION_WIDTHS:
            if text.endswith("…"):
                broken_off.append(text)
            else:
                yield text
    yield from broken_off


def _listed_items(outline: Outline, page: Page) -> list[str]:
    """What is on a page: its products, or its subheadings, or what it alone links to."""
    kinds = (
        [product.name for product in outline.products_on(page)],
        _selling_labels(outline) if page is outline.home else [],
        [text for level, text in page.headings[:40] if level > 1 and outline.is_own(text)],
        list(filter(outline.is_own_link, page.link_texts[:200])),
    )
    names = (list(islice(filter(_is_item_name, dict.fromkeys(kind)), 12)) for kind in kinds)
    return next((kind for kind in names if len(kind) > 1), [])


def _is_item_name(text: str) -> bool:
    """False for a form's label, a count, or a name that runs into its price."""
    return cues.is_descriptive(text) and display_width(text) <= 40 and not re.search(r"^\d|[:?]$|\d[.,]\d", text)


def _selling_labels(outline: Outline) -> list[str]:
    """The texts of the home page's links to the selling pages."""
    linked = outline.home.links if outline.home else {}
    selling = (page.url for page in outline.pages if outline.role(page.url) == "selling" and page.url in linked)
    return [outline.labels[url][0] for url in selling if url in outline.labels]


def _listing(subject: str, things: list[str]) -> str:
    said = fold(subject)
    things = list(islice((text for text in things if fold(text) not in said), 8))
    while things and display_width(f"{subject}: {_listed(things)}") >= DESCRIPTION_WIDTHS[-1] - 1:
        things.pop()
    return f"{subject}: {_listed(things)}" if len(things) > 1 else subject


def _terms(text: str) -> set[str]:
    """Long words, and pairs of short ones, as most Vietnamese and Chinese words are two syllables."""
    found = [word for word in words_of(fold(text)) if not cues.is_small(word)]
    return {*(word[:6] for word in found if len(word) > 3 and word.isascii()), *map(" ".join, pairwise(found))}


def _first_unused(choices: Iterable[str], taken: dict[str, Page], page: Page) -> str:
    """The first choice that no other page has, which is then marked as this page's."""
    return next((text for text in choices if taken.setdefault(fold(text), page) is page), "")


def _is_title(text: str) -> bool:
    return display_width(text) in TITLE_WIDTHS and not (cues.is_stock(text, "titles") or repeated_phrase(text))


def _is_prose(sentence: str, paragraph: str) -> bool:
    """False for a label, a form's field, opening hours, stray markup, or a sentence that needs the one before it."""
    letters = sum(map(str.isalpha, sentence))
    is_whole = not (
        sentence[0].islower() or sentence[0] in "-•*" or sentence.endswith(("...", "…")) or "Lorem ipsum" in paragraph
    )
    is_finished = sentence[-1] in _STOPS or display_width(paragraph) > 60
    is_long = display_width(sentence) >= 20 and letters >= 0.6 * len(sentence)
    return (
        is_whole
        and is_finished
        and is_long
        and not _STRAY_TAG.search(sentence)
        and not cues.says(sentence[:20], "continuation")
    )


def _joined(pieces: list[str]) -> str:
    """Whole sentences while they fit. One is cut only if the text would otherwise be too short."""
    text = ""
    for piece in dict.fromkeys(filter(None, pieces)):
        if display_width(text) >= _ENOUGH:
            break
        if fold(piece.rstrip(_STOPS)) in fold(text):
            continue
        longer = f"{text}{'' if text.endswith(('。', '！', '？')) else ' '}{_finished(piece)}".strip()
        if display_width(longer) > DESCRIPTION_WIDTHS[-1]:
            if display_width(text) in DESCRIPTION_WIDTHS:
                return text
            cut = _shortened(longer, DESCRIPTION_WIDTHS[-1] - 2)
            return _finished(cut) if longer.startswith(("，", "；", ";"), len(cut)) else f"{cut}…"
        text = longer
    return text


def _finished(sentence: str) -> str:
    sentence = sentence.rstrip(":;,：；，")
    if "”" not in sentence:  # the start of a longer quotation
        sentence = sentence.removeprefix("“")
    return sentence if sentence[-1:] in _STOPS else sentence + ("。" if CHINESE.search(sentence[-3:]) else ".")


def _shortened(text: str, width: int) -> str:
    """Cut to a width at the end of a clause if that keeps most of it, or else at the end of a word."""
    if display_width(text) <= width:
        return text
    start = clip_to_width(text, width)
    ends = [found.start() for found in _CLAUSE.finditer(start) if found.start() > 0.4 * len(start)]
    kept = (start[: ends[-1]] if ends else start.rpartition(" ")[0] or start).split(" ")
    while len(kept) > 1 and (cues.is_small(kept[-1].lower()) or not cues.is_descriptive(kept[-1])):
        kept.pop()
    return " ".join(kept).rstrip(",;:")


def _listed(names: list[str]) -> str:
    return ("、" if CHINESE.search("".join(names)) else ", ").join(names)
