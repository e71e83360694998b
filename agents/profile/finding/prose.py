"""Products in sentences and typed price lists, where a price follows its name or stands under it as a heading."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from agents.core.lexicon import lower
from agents.core.prices import PriceSpan, prices_in
from agents.core.text import CHINESE
from agents.profile.finding.sentences import Sentence, joined, source_of
from agents.profile.records import Product
from agents.profile.terms import WORDS, is_generic

_AND = WORDS.source("and")
_LIST_SEPARATOR = re.compile(rf"\s*(?:,? {_AND} |,\s|[，、/]|{WORDS.source('list_and')})\s*")
_CLAUSE_END = re.compile(rf"[;；，。]|,\s|\s{_AND}\s")
_LABEL_END = re.compile(r"[:：]|[(（](?=[^)）]*(?:\d|$))|\s[-—|]|[-—|]\s")
_NAME_AND_VERB = re.compile(r"([A-Z][\w'’-]*(?: [A-Z\d][\w'’-]*)+) [a-z]+s \w")  # "Cedar Candle burns for…"
_TRIMMINGS = " ,，、;；:：-–—|/.(（)）"
_LONGEST_DESCRIPTION = 300


def products_in(sentences: list[Sentence]) -> Iterator[Product]:
    for _, group in groupby(sentences, lambda sentence: sentence.section):
        section = list(group)
        for sentence in section:
            if not sentence.is_aside and (prices := selling_prices(sentence)):
                for name, variant, price in _named_respectively(sentence, prices) or _named_in_turn(sentence, prices):
                    headings = [heading for heading in sentence.headings[1:] if name not in heading]
                    yield Product(
                        name=name,
                        variant=variant,
                        category="".join(headings[-1:]),
                        description=_description(name, sentence, price, section) if len(prices) == 1 else "",
                        price=price.price,
                        source=source_of(sentence.passage, sentence.text),
                    )


def selling_prices(sentence: Sentence) -> list[PriceSpan]:
    """Without surcharges, savings, thresholds and fees, and without the amounts of an offer or a customer's story."""
    if not (prices := prices_in(sentence.text)) or WORDS.has("story", sentence.passage.heading):
        return []
    if WORDS.has("offer", sentence.heading) or WORDS.has("testimony", sentence.text):
        return []
    return [
        price
        for price in prices
        if not any(WORDS.has(kind, around(sentence.text, price)) for kind in ("surcharge", "not_a_price"))
    ]


def around(text: str, price: PriceSpan) -> str:
    """The price's clause, with § in its place."""
    before = _CLAUSE_END.split(lower(text[: price.start]))[-1]
    after = _CLAUSE_END.split(lower(text[price.end :]))[0]
    return f"{before[-45:]}§{after[:24]}"


def _named_respectively(sentence: Sentence, prices: list[PriceSpan]) -> list[tuple[str, str, PriceSpan]]:
    """From "A, B and C cost $1, $2 and $3 respectively", with the names in this sentence or the one before."""
    gaps = [lower(sentence.text[one.end : other.start]) for one, other in pairwise(prices)]
    if not gaps or not (WORDS.has("respectively", sentence.text) or all(map(_LIST_SEPARATOR.fullmatch, gaps))):
        return []
    earlier = sentence.previous.text.rstrip(".。") if sentence.previous else ""
    # Chinese has a comma of its own for lists, so the other one parts the names from what else is said.
    for text in reversed(f"{earlier}，{sentence.text[: prices[0].start]}".split("，")):
        cut = WORDS.pattern("costs_of_list").search(lower(text), 0 if CHINESE.search(text) else 12)
        names = _split(_LIST_SEPARATOR, text[: cut.start() if cut else None].strip())
        if len(names) >= len(prices):
            first, *middle, last = names[-len(prices) :]
            names = [_split(WORDS.pattern("leads_in"), first)[-1], *middle, _split(WORDS.pattern("trails"), last)[0]]
            unit = prices[0].price.unit or prices[-1].price.unit  # said once, of them all
            shared = [price._replace(price=price.price.model_copy(update={"unit": unit})) for price in prices]
            named = zip((name.strip(_TRIMMINGS) for name in names), shared, strict=True)
            return [(name, "", price) for name, price in named if _is_name(name)]
    return []


def _named_in_turn(sentence: Sentence, prices: list[PriceSpan]) -> Iterator[tuple[str, str, PriceSpan]]:
    """Each price belongs to the words since the last one. Where those are only a size, the name carries on."""
    text, name = sentence.text, ""
    ends = [*(price.start for price in prices[1:]), len(text)]
    sizes = [_variant(text[price.end : end]) for price, end in zip(prices, ends, strict=True)]
    sizes_follow = all(sizes)  # "$9 lunch, $12 dinner"
    for at, price in enumerate(prices):
        label = text[prices[at - 1].end if at else 0 : price.start]
        variant = sizes[at] if sizes_follow else ""
        if len(prices) > 1 and not sizes_follow and (size := _last_variant(label)):
            label, variant = label[: size.start()], label[size.start() : size.end()]
        if at == 0:
            name = _subject(label) or _earlier_subject(sentence)
        elif not variant:
            name = _subject(_split(_CLAUSE_END, f"|{label}")[-1].lstrip("|"))
        if name:
            yield name, variant, price


def _variant(text: str) -> str:
    return text.strip(_TRIMMINGS) if WORDS.is_all("variant", text.strip(_TRIMMINGS)) else ""


def _last_variant(label: str) -> re.Match[str] | None:
    return re.search(WORDS.source("variant") + "$", lower(label.rstrip(_TRIMMINGS)))


def _subject(text: str) -> str:
    """The name that a sentence, or a line of a price list, opens with."""
    text = text.lstrip(_TRIMMINGS)
    if article := WORDS.pattern("article").match(lower(text)):
        text = text[article.end() :].lstrip()
    ends = [end.start() for end in (_LABEL_END.search(text), WORDS.pattern("costs").search(lower(text))) if end]
    name = text[: min(ends, default=None)].partition(", ")[0].strip(_TRIMMINGS.replace(")）", ""))
    name = name.lstrip("【[") if not re.search(r"[】\]]", name) else name  # the pair stands around the price too
    name = proper[1] if (proper := _NAME_AND_VERB.match(name)) else name
    return name[0].upper() + name[1:] if _is_name(name) else ""


def _earlier_subject(sentence: Sentence) -> str:
    """What "It costs $45" or a bare price is said of: the subject of its paragraph, or else its heading."""
    if sentence.has_stop and not (sentence.depends_on_previous or WORDS.has("costs_of_list", sentence.text)):
        return ""
    if WORDS.opens("not_a_name", sentence.text) and not sentence.depends_on_previous:
        return ""
    while sentence.previous and (sentence.depends_on_previous or not _subject(sentence.text)):
        sentence = sentence.previous
    subject, heading = _subject(sentence.text), sentence.heading
    is_proper = subject and (subject.istitle() or heading in subject)
    return heading if _is_name(heading) and not is_proper else subject


def _is_name(name: str) -> bool:
    is_short = 2 <= len(name) <= 16 if CHINESE.search(name) else 0 < len(name.split()) <= 9
    is_whole = name.count("(") == name.count(")") and not re.search(r"[,，。:：?？!！]|\. ", name)
    return is_short and is_whole and not (is_generic(name) or WORDS.has("not_a_name", name) or prices_in(name))


def _description(name: str, sentence: Sentence, price: PriceSpan, section: list[Sentence]) -> str:
    """What its line of a price list adds, or else the unpriced sentences of its heading or its paragraph."""
    if name != sentence.heading and not sentence.has_stop:
        between = sentence.text[: price.start].partition(name)[2]
        longest = max(between, sentence.text[price.end :], key=len).strip(_TRIMMINGS)
        return longest if len(longest) > 8 else ""
    if name != sentence.heading and (limit := WORDS.pattern("for_whom").match(lower(sentence.text), price.end + 1)):
        return sentence.text[limit.start()].upper() + sentence.text[limit.start() + 1 :]  # "…$240 for up to 10 bikes."
    if name != sentence.heading:
        section = [other for other in section if other.passage.paragraph == sentence.passage.paragraph]
        if sum(bool(selling_prices(other)) for other in section) > 1:
            return ""
    at = section.index(sentence)
    after = [other for other in section[at + 1 :] if not at or other.passage.paragraph == sentence.passage.paragraph]
    told = [other for other in (*section[:at], *after) if not (prices_in(other.text) or other.passage.until)]
    is_prose = all(other.has_stop for other in told)
    text = joined(told[:2]) if is_prose else "; ".join(other.text.rstrip(".。") for other in told[:4])
    return text if len(text) <= _LONGEST_DESCRIPTION else ""


def _split(pattern: re.Pattern[str], text: str) -> list[str]:
    """As `pattern.split`, for a pattern that is written for lower-case text."""
    edges = [0, *(edge for found in pattern.finditer(lower(text)) for edge in found.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end] or [""]
