"""What one source, a site or a file, says of the business itself."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any
from urllib.parse import unquote, urlsplit

from agents.core.lexicon import Lexicon
from agents.core.text import fold, sentences, unaccent, words_of
from agents.library.shelf import Entry
from agents.profile.finding.business_name import name_from
from agents.profile.finding.contacts import addresses_in, emails_in, phones_in, up_to_town
from agents.profile.finding.hours import hours_in, without_other_times
from agents.profile.finding.summary import as_one_line, introduction_in, is_description
from agents.profile.records import Business, Hours, Source

WORDS = Lexicon("business")
Found = tuple[str, Source]
_MOST = 4  # phones, emails or addresses


def business_in(details: dict[str, Any], entries: list[Entry]) -> Business:
    """`details` is what a web page's markup states: each kind's values, with the page that has each."""
    document = entries[0].document if entries else ""
    site = details.get("site", "")

    def stated(kind: str) -> list[Found]:
        return [(value, Source(document=document, url=url, quote=value)) for value, url in details.get(kind, ())]

    texts = list(_paragraphs(entries))
    name = _name(stated, entries, texts, site)
    found = {
        "name": name,
        "summary": _summary(stated("descriptions"), entries, name[0][0] if name else "", site),
        "phones": _phones([*texts, *((f"tel: {number}", source) for number, source in stated("phones"))]),
        "emails": _commonest([*_read(texts, emails_in), *_read(stated("emails"), emails_in)], str),
        "addresses": _addresses(texts, stated("addresses")),
        "site": [(site, Source(document=document, url=site))] if site else list(_read(texts, _sites_in)),
        "booking_link": [link for link in stated("booking_links") if link[0] != site]
        or list(_read([t for t in texts if WORDS.has("booking", t[0])], _links_in)),
        "logo": stated("logos"),
        "colour": [(colour, source) for written, source in stated("colours") if (colour := _brand_colour(written))],
        "currency": [(code, source) for code, source in stated("currencies") if re.fullmatch("[A-Z]{3}", code)],
    }
    fields: dict[str, Any] = {
        field: tuple(value for value, _ in values) if field in ("phones", "emails", "addresses") else values[0][0]
        for field, values in found.items()
        if values
    }
    sources = {field: values[0][1] for field, values in found.items() if values}
    if hours := _hours(stated("hours"), entries):
        fields["hours"], sources["hours"] = hours
    return Business(**fields, sources=sources)


def _source(entry: Entry, quote: str) -> Source:
    return Source(document=entry.document, page=entry.page, url=entry.url, quote=quote[:400], passage=entry.id)


def _paragraphs(entries: list[Entry]) -> Iterator[Found]:
    """Each passage, with the label that stands above it or beside it, such as "Address"."""
    own = list(filter(_may_be_about_the_business, entries))
    for at, entry in enumerate(own):
        text = "\n".join([entry.text, *up_to_town([later.text for later in own[at + 1 : at + 6]])])
        heading = entry.heading.rpartition("\n")[2]
        if at and own[at - 1].text == heading and len(text) < 120 and WORDS.is_all("contact_label", heading):
            yield f"{heading}: {text}", _source(entry, text)
        else:
            yield text.replace(" – ", ": ", 1) if entry.cells else text, _source(entry, text)


def _may_be_about_the_business(entry: Entry) -> bool:
    """False for most rows of tables, which may hold a customer's or a supplier's details."""
    if not entry.cells:
        return True
    heading, label = entry.cells[0]
    return len(entry.cells) <= 2 and (heading == "question" or WORDS.is_all("contact_label", label.rstrip(":：")))


def _read(texts: Iterable[Found], reader: Callable[[str], Iterable[str]]) -> Iterator[Found]:
    return ((value, source) for text, source in texts for value in reader(text))


def _commonest(found: list[Found], key: Callable[[str], str]) -> list[Found]:
    """The commonest values. If there are many, only those on the home and contact pages, as others may be partners'."""
    if len({key(value) for value, _ in found}) > _MOST:
        found = [(value, source) for value, source in found if _is_main_page(source.url)] or found
    counts = Counter(key(value) for value, _ in found)
    first = {key(value): (value, source) for value, source in reversed(found)}
    return [first[mark] for mark, _ in counts.most_common(_MOST)]


def _is_main_page(url: str) -> bool:
    path = unquote(urlsplit(url).path).strip("/")
    return not path or WORDS.has("contact_page", re.sub(r"[\W_]", " ", path))


def _phones(texts: list[Found]) -> list[Found]:
    """A number that is another with more digits has run into a house number."""
    found = [(number, source, re.sub(r"\D", "", number)) for number, source in _read(texts, phones_in)]
    known = {digits for *_, digits in found if len(digits) > 9}
    whole = [one[:2] for one in found if not any(one[2][:end] in known for end in range(10, len(one[2])))]
    return _commonest(whole, lambda number: re.sub(r"\D", "", number)[-8:])


def _addresses(texts: list[Found], stated: list[Found]) -> list[Found]:
    """Each in its fullest form, as a footer may give only the street."""
    found = [*_read(texts, addresses_in), *((re.sub(r"^\D{1,12}: ", "", text), source) for text, source in stated)]
    fullest = (
        max((one for one in found if f"{address}," in f"{one[0]},"), key=lambda one: one[0].count(","))
        for address, _ in _commonest(found, _address_key)
    )
    return list({address: (address, source) for address, source in fullest}.values())


def _address_key(address: str) -> str:
    """The house number and the start of the street."""
    words = words_of(unaccent(fold(address)))
    at = next((at for at, word in enumerate(words) if word[0].isdigit()), 0)
    number, *street = [word for word in words[at:] if not WORDS.is_all("street_word", word)] or [""]
    return f"{number} {''.join(street)[:3]}"


def _name(stated: Callable[[str], list[Found]], entries: list[Entry], texts: list[Found], site: str) -> list[Found]:
    places = {kind: stated(kind) for kind in ("names", "site_names", "logo_texts", "copyrights", "titles")}
    opening = [entry for entry in entries[:3] if not entry.cells and len(entry.text) < 100]
    places["headings"] = [(e.text, _source(e, e.text)) for e in opening if e.kind == "heading" or e is entries[0]][:2]
    if not any(places[kind] for kind in ("names", "site_names", "logo_texts", "copyrights")) and not site:
        # A file's title is more often its subject than the business's name.
        places = {
            kind: [found for found in values if _looks_like_a_name(found[0], texts)] for kind, values in places.items()
        }
        if places["headings"] and name_from({"headings": [places["headings"][0][0]]}, "", ""):
            del places["headings"][1:]  # the title is a name, so the next heading is a section's
    name = name_from(
        {kind: [text for text, _ in values] for kind, values in places.items()},
        site,
        " ".join(text for text, _ in texts[:400]),
    )
    return [(name, source) for values in places.values() for text, source in values if name and name in text][:1]


def _looks_like_a_name(title: str, texts: list[Found]) -> bool:
    """Whether a title names a trade, stands beside "price list" or "about", or has contact details below it."""
    return (
        WORDS.has("trade", title)
        or WORDS.has("around_name", title)
        or any(phones_in(text) or emails_in(text) for text, _ in texts[:4])
    )


def _summary(descriptions: list[Found], entries: list[Entry], name: str, site: str) -> list[Found]:
    """The site's own description, or else the sentence that introduces the business."""
    found = [(text, source) for text, source in descriptions[:2] if is_description(text)]
    if not found and (introduction := introduction_in(entries, name, site)):
        found = [(introduction[0], _source(introduction[1], introduction[0]))]
    return [(as_one_line(text), source) for text, source in found[:1]]


def _hours(stated: list[Found], entries: list[Entry]) -> tuple[Hours, Source] | None:
    """The fullest list of hours, where a labelled one counts for more. Visible text outranks markup."""
    candidates = []
    short = (entry for entry in entries if len(entry.text) < 400 and len(entry.cells) <= 4)
    for _, section in groupby(short, lambda entry: (entry.url, entry.page, entry.heading)):
        timed = [entry for entry in section if WORDS.has("hours_sign", entry.text) and entry.kind != "heading"]
        if timed and not WORDS.has("other_hours", heading := timed[0].heading.rpartition("\n")[2]):
            lines = [line for entry in timed for line in sentences(entry.text) if not WORDS.has("other_hours", line)]
            lines = without_other_times(lines)
            label = heading if WORDS.has("hours_sign", heading) else ""
            announced = WORDS.has("hours_label", " ".join([heading, *lines]))
            hours = hours_in("\n".join([label, *lines]), announced=announced)
            if any(hours.values()) and (announced or len(hours) > 3):
                candidates.append((min(len(hours), 6 if announced else 5), hours, _source(timed[0], "\n".join(lines))))
    if stated and (hours := hours_in("\n".join(_in_full(text) for text, _ in stated))):
        candidates.append((len(hours) - 2, hours, stated[0][1]))
    return max(candidates, key=lambda found: found[0])[1:] if candidates else None


def _in_full(text: str) -> str:
    """schema.org writes "Mo-Fr"."""
    days = {day[:2]: day for day in ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")}
    return re.sub(r"\b[A-Z][a-z]\b", lambda day: days.get(day[0], day[0]), text)


def _links_in(text: str) -> list[str]:
    return [link.rstrip(".") for link in re.findall(r"https?://[^\s,;)）。，]+", text)]


def _sites_in(text: str) -> list[str]:
    named = re.findall(
        r"(?i)(?:(?:web ?site|web|网[站址]) ?[:：] ?(?:https?://)?|(?<![\w/@])(?:https?://)?(?=www\.))([a-z0-9-]+(?:\.[a-z0-9-]+)+)",
        text,
    )
    return [f"https://{host.lower()}/" for host in named if not re.search("facebook|instagram|google|youtube", host)]


def _brand_colour(written: str) -> str:
    """As #rrggbb. White, black and grey say nothing of a brand."""
    if not re.fullmatch(r"#(?:[0-9a-fA-F]{3}){1,2}", written):
        return ""
    digits = written[1:] if len(written) == 7 else "".join(digit * 2 for digit in written[1:])
    parts = bytes.fromhex(digits)
    return f"#{digits.lower()}" if max(parts) - min(parts) > 24 else ""
