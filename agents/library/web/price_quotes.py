"""Reads the prices in one line of a page, each with the name, variant or note that the line gives it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from agents.core.lexicon import lower
from agents.core.prices import WORDS as PRICE_WORDS
from agents.core.prices import PriceSpan, parse_price, prices_in
from agents.library.web.short_texts import WORDS, is_interface_text, is_name, is_variant, trimmed, word_count

_LONGEST_LINE = 400
_RESOLUTIONS = ("2K", "4K", "8K")
_SEPARATOR = re.compile(r"\s+(?:[-–—|]|//)\s+|[:：]\s*(?!\d\d\b)|\s*[–—｜]\s*(?!\d)")
_UNPAIRED_BRACKET = re.compile(r"^\s*[【\[](?!.*[】\]])|^\s*[】\]]")  # of a pair around both name and price
_FIGURE = r"(?:\d{1,3}(?:[.,]\d{3})+|\d{1,6}(?:[.,]\d\d?)?)"
_BARE = re.compile(
    rf"(?:^|(?<=[\s|/…–：])|(?<=\D:)|(?<=\.\.))(?:{PRICE_WORDS.source('from')} )?{_FIGURE}(?: ?[-–~] ?{_FIGURE})?"
    r"(?:\+|\.-| ?/ ?[^\W\d]+)?(?=(?: ?\([^()]{1,20}\))?(?:$|;| ?[/|] ?\d))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PriceQuote:
    price: str = ""  # as shown; empty where it is on request
    amount: Decimal = Decimal(0)
    name: str = ""
    variant: str = ""
    note: str = ""
    is_alternative: bool = False  # it follows another after a slash


def ends_in_figure(text: str) -> bool:
    """Whether it ends in a bare number, as the prices of a menu often do."""
    return bool(_BARE.search(text, max(len(text) - 40, 0))) and not re.search(r"\d/\d\d?/\d{2,4}|24/7", text)


@lru_cache(maxsize=8192)
def quotes_in(text: str, lead: str = "", *, bare: bool = False) -> tuple[PriceQuote, ...]:
    """The line's prices; none if it is a sentence that only mentions one.

    `lead` is the line's bold opening, and `bare` accepts figures without a currency sign.
    """
    if len(text) > _LONGEST_LINE or not re.search(r"\d", text):
        return ()
    spans = [span for span in prices_in(text) if span.price.figure not in _RESOLUTIONS] or (
        _bare_figures(text) if bare else []
    )
    if not spans:
        return ()
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    labels = [_without_filler(gap) for gap in gaps]
    labels[-1] = labels[-1].removesuffix(".")
    if len(spans) > 1 and all(map(is_variant, labels[1:])) and not is_variant(labels[0]):
        opening = _quote_from_label(labels[0], lead)  # "Latte $3 small / $4 large"
        sizes = zip(spans, (label.removeprefix("for ") for label in labels[1:]), strict=True)
        return tuple(
            replace(_with_price(opening, text, span), variant=size.strip("()")) for span, size in sizes if opening
        )
    quotes: list[PriceQuote] = []
    for at, span in enumerate(spans):
        if not span.price.amount or _is_other_sum(gaps[at], gaps[at + 1]):
            if not quotes and labels[at] and not WORDS.has("former", gaps[at]):
                return ()
        elif quotes:
            if quote := _next_quote(quotes[-1], gaps[at], labels[at]):
                quotes.append(_with_price(quote, text, span))
        elif quote := _quote_from_label(labels[at], lead, has_sizes=len(spans) > 1 and is_variant(labels[1])):
            quotes.append(_with_price(quote, text, span))
        else:
            return ()
    return _with_trailing_words(quotes, gaps[-1], labels[-1]) if quotes else ()


def unpriced_quote(text: str) -> PriceQuote | None:
    """A quote for "Free" or "On request" in the place of a price."""
    *before, words = _SEPARATOR.split(text)
    if not WORDS.is_all("price_on_request", words.strip("*. ")):
        return None
    quote = _quote_from_label(trimmed(" - ".join(before)), "")
    return quote and replace(quote, price=words if PRICE_WORDS.is_all("free", words) else "")


def current_quotes(quotes: Iterable[PriceQuote]) -> list[PriceQuote]:
    """One quote for each name and variant.

    Unlabelled prices are a range if slashes part them; otherwise they are an old and a new price, and the lower is
    kept.
    """
    alike = defaultdict(list)
    for quote in quotes:
        alike[quote.name, quote.variant].append(quote)
    found = []
    for namesakes in alike.values():
        by_unit = {quote.price.partition("/")[2].strip(): quote for quote in namesakes}
        if len(by_unit) > 1 and all(by_unit):  # "$10/month", "$100/year"
            found += [replace(one, variant=f"{one.variant} {unit}".strip()) for unit, one in by_unit.items()]
            continue
        lowest, *others = sorted(
            [quote for quote in namesakes if quote.price] or namesakes, key=lambda quote: quote.amount
        )
        is_range = others and others[-1].amount > lowest.amount and namesakes[-1].is_alternative
        found.append(replace(lowest, price=f"{lowest.price} - {others[-1].price}") if is_range else lowest)
    return found


def _with_price(quote: PriceQuote, text: str, span: PriceSpan) -> PriceQuote:
    return replace(quote, price=text[span.start : span.end].strip(), amount=span.price.amount)


def _bare_figures(text: str) -> list[PriceSpan]:
    found = ((parse_price(match[0].removesuffix(".-")), match) for match in _BARE.finditer(text))
    return [PriceSpan(price, *match.span()) for price, match in found if price]


def _is_other_sum(before: str, after: str) -> bool:
    """Whether the words around an amount make it a saving, a surcharge, a threshold or a total."""
    ending = lower(before[-40:]).rstrip(" :：(（")
    if before == "-" or re.search(r"(?:^|[\s(（])\+$", ending):
        return True
    return bool(WORDS.pattern("before_other_sum").search(ending)) or WORDS.opens("after_other_sum", after.lstrip())


def _without_filler(gap: str) -> str:
    """Remove "Price:", "only", "Add to cart" and the like from the words beside a price."""
    label = trimmed(_UNPAIRED_BRACKET.sub("", gap))
    while label and (filler := WORDS.pattern("price_filler").search(lower(label), max(len(label) - 40, 0))):
        label = trimmed(label[: filler.start()])
    if label.count("(") != label.count(")"):
        label = f"{label})" if label.count("(") > label.count(")") else label.rstrip(")")
    return "" if is_interface_text(label) else label


def _quote_from_label(label: str, lead: str, *, has_sizes: bool = False) -> PriceQuote | None:
    """Read the words before a price as a name, a variant or a description. None if they are a sentence."""
    if not label or is_variant(label):
        return PriceQuote(variant=label)
    if label.endswith(" for") and is_variant(label[:-4]):
        return PriceQuote(variant=label[:-4])
    if count := re.search(r"(?i)(?:^|\W+)(\d+) for$", label):
        named = _quote_from_label(label[: count.start()], lead)
        return named and replace(named, variant=f"{count[1]} pcs")
    if label[-1] in ".。" and word_count(label) > 4 and not (lead or _SEPARATOR.search(label[:50])):
        return PriceQuote(note=label)  # a whole description, with the price after its full stop
    if WORDS.pattern("unfinished").search(lower(label)):
        return None
    lead = trimmed(lead)
    if lead and label.startswith(lead):
        name, rest = lead, trimmed(label[len(lead) :])
    else:
        name, _, rest = _SEPARATOR.sub("\n", label, count=1).partition("\n")
    if has_sizes and not rest and (size := re.search(r"(?:\d+ ?)?\S+$", label)) and is_variant(size[0]):
        name, rest = trimmed(label[: size.start()]), size[0]
    if rest and is_variant(name) and word_count(rest) > 4:
        return PriceQuote(variant=name, note=rest)
    if rest and is_name(name) and not WORDS.has("sentence", name):
        if is_variant(rest):
            return PriceQuote(name=name, variant=rest.strip("()"))
        if word_count(rest) > 4 or "," in rest or rest[0].islower():
            return PriceQuote(name=name, note=rest)
    if WORDS.has("sentence", label):
        return None
    is_description = label[0].islower() and ("," in label or word_count(label) > 5)
    return PriceQuote(name=label) if is_name(label) and not is_description else PriceQuote(note=label)


def _next_quote(last: PriceQuote, gap: str, label: str) -> PriceQuote | None:
    """Read a later price on the line: another variant of the last product, or the next product."""
    if not label or WORDS.is_all("or", label):
        return replace(last, is_alternative=bool(label or re.search(r"[/|]", gap)))
    if is_variant(label) or (gap.lstrip()[0] in "(（" and word_count(label) <= 6):
        return replace(last, variant=label.strip("()（） "))
    named = _quote_from_label(label, "")
    return named if named and named.name and (not label[0].islower() or word_count(label) <= 2) else None


def _with_trailing_words(quotes: list[PriceQuote], gap: str, ending: str) -> tuple[PriceQuote, ...]:
    """Read the words after the last price as a variant, a note, or the name if the price comes first."""
    *others, last = quotes
    if not ending:
        return tuple(quotes)
    if is_variant(ending) and not last.variant and not last.is_alternative:
        return (*others, replace(last, variant=ending.strip("()（）")))
    runs_on = ending[0].islower() or gap[0] in ",，" or gap[0].isalpha()
    if runs_on and (word_count(ending) > 9 or WORDS.has("sentence", ending)):
        return ()
    if (
        not (last.name or last.variant or runs_on or "(" in gap[:2])
        and (named := _quote_from_label(ending, ""))
        and named.name
    ):
        return (*others, replace(named, price=last.price, amount=last.amount))
    return (*others, replace(last, note=" ".join(filter(None, [last.note, ending]))))
