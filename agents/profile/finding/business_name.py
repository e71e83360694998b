"""A business's name: the candidate that most parts of its site or document agree on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import urlsplit

from agents.core.lexicon import Lexicon, lower
from agents.core.text import CHINESE, fold, unaccent, words_of

WORDS = Lexicon("business")
_SEPARATOR = re.compile(r"\s+[-–—:·•»~/]+\s+|\s*[|｜]+\s*|[:：] ?|\s*[–—]\s*|(?<=[^\x00-\x7f])[-_](?=[^\x00-\x7f])")
# How much it counts that a name stands there.
_WEIGHTS = {"names": 3.0, "site_names": 3.0, "logo_texts": 2.0, "copyrights": 2.0, "titles": 2.0, "headings": 1.5}


def name_from(places: dict[str, list[str]], site: str, text: str) -> str:
    """`places` are the texts of the logo, the titles and so on; `text` is what the source says besides."""
    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for place, weight in _WEIGHTS.items():
        for at, written in enumerate(places.get(place, ())):
            for name in _candidates(place, written):
                if place == "titles" and at and sum(name in title for title in places[place]) < 2:
                    continue  # the subject of one page
                spellings[_key(name)] = max(spellings.get(_key(name), name), name, key=_spelling_quality)
                found[_key(name)].setdefault(place, weight if not at else weight / 2)
    domain = _key((urlsplit(site).hostname or "").removeprefix("www.").partition(".")[0])
    keys = {place: [_key(written) for written in places.get(place, ())] for place in _WEIGHTS}
    body = _key(text)

    def support(key: str) -> float:
        within = sum(
            weight / 2
            for place, weight in _WEIGHTS.items()
            if place not in found[key] and any(key in one for one in keys[place])
        )
        in_titles = sum(key in title for title in keys["titles"]) / max(len(keys["titles"]), 3)
        in_domain = 3 if key == domain else 1.5 if len(domain) > 3 and (key in domain or domain in key) else 0
        too_long = max(_length(spellings[key]) - 4, 0) * 0.6
        return sum(found[key].values()) + within + 2 * in_titles + in_domain + min(body.count(key), 4) / 2 - too_long

    if not found:
        return ""
    best = max(found, key=support)
    fuller = [
        key for key in found if _is_fuller_name(spellings[best], spellings[key]) and support(key) > support(best) * 0.3
    ]
    return spellings[max(fuller, key=support, default=best)]


def _spelling_quality(spelling: str) -> tuple[bool, ...]:
    """Ranks "Oak Barn" above a logo's "oakbarn" or "OAK BARN"."""
    return " " in spelling, not spelling.islower(), not spelling.isupper()


def _is_fuller_name(short: str, long: str) -> bool:
    """Whether `long` extends `short` as "Mario's Pizza & Tap House" does "Mario's", and not with a slogan."""
    if not fold(long).startswith(fold(short)) or not (rest := long[len(short) :].strip()) or _length(long) > 6:
        return False
    return len(rest) <= 3 if CHINESE.search(rest) else all(not word[0].islower() for word in rest.split())


def _candidates(place: str, written: str) -> Iterator[str]:
    if place == "copyrights":
        written = _without(written, "copyright_words")
        written = re.split(r" \| |\. |。|, (?!LLC|Inc)", written.strip(" |.,-–"))[0]
    for part in _SEPARATOR.split(written):
        name = _without(part, "around_name").strip(' |.,-–!®™【】"“”')
        name = re.sub(r"(?i)^www\.|\.(?:com|net|org|co)(?:\.[a-z]{2})?$", "", name)
        if (
            len(_key(name)) > 1
            and _length(name) <= 9
            and not re.search(r"^\d+$|\d{3}\D?\d{3}", name)
            and not WORDS.is_all("not_a_name", name)
        ):
            yield name
            # A title may run on from a name in Latin letters into a slogan.
            if place == "titles" and (
                brand := re.match(r"[A-Za-z][A-Za-z0-9&' ]+?(?= ?[\u3400-\u9fff])|[A-Z]{3,}(?= \w[^\WA-Z])", name)
            ):
                yield brand[0]


def _without(text: str, words: str) -> str:
    for match in reversed(list(WORDS.pattern(words).finditer(lower(text)))):
        text = f"{text[: match.start()]} | {text[match.end() :]}"
    return text


def _key(name: str) -> str:
    return "".join(words_of(unaccent(fold(name.replace("&", "and")))))


def _length(name: str) -> float:
    return len(CHINESE.sub(" ", name).split()) + len(CHINESE.findall(name)) / 2
