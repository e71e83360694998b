"""Who an email is for: a person or an audience, how to greet them, and the one form of address to keep."""

import re
from dataclasses import dataclass
from typing import Any

from agents.core.lexicon import lower
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, grammar
from agents.core.text import CHINESE
from agents.marketing.cues import WORDS
from agents.marketing.state import Manner
from agents.marketing.typography import one_line

_YOU = re.compile(rf"(?P<quote>\"[^\"\n]*\"|“[^”\n]*”|「[^」\n]*」)|{WORDS.source('you')}")
_TITLE_FIRST = re.compile(rf"({WORDS.source('title_first')})\.? ")
_TITLE_LAST = re.compile(rf"{WORDS.source('title_last')}$")
_MAILBOX = re.compile(r"[^\s<>,;，；()\"]+@[^\s<>,;，；()\"]+")
_NO_NAME = re.compile(r"[\d@<>{}\[\]/\\=_]")


@dataclass(frozen=True)
class Recipient:
    name: str = ""  # empty for an audience
    title: str = ""  # Ms, anh, 经理
    email: str = ""


def recipient_of(text: str) -> Recipient:
    """From "Office managers", "chị Lan, trưởng phòng" or "Maria Lopez <maria@example.com>"."""
    email = next(filter(None, map(valid_address, addresses_in(text))), "")
    name = re.split(r"[,，(（<]| [-–] | at | from | of ", re.sub(r"\S+@\S+", "", text).strip(' "'))[0].strip(' "')
    if not name and re.fullmatch(r"[a-z]{3,}[._][a-z]{2,}", local := email.partition("@")[0].lower()):
        name = re.sub("[._]", " ", local).title()
    if CHINESE.search(name) and (last := person(name.split()[-1], email=email)).title:  # after a firm or a class
        return last
    found = person(name, email=email)
    if found.title and (CHINESE.search(name) or not WORDS.has("audience", found.name)):
        is_capitalised = found.name[:1].isupper() and name[len(found.title) :].strip(". ")[:1].isupper()
        return found if CHINESE.search(name) or is_capitalised else Recipient(email=email)
    words = name.split()
    if CHINESE.search(name):
        is_name = 2 <= len(name) <= 3 and WORDS.opens("surname", name)
    else:
        plural = re.search(WORDS.source("plural") + "$", lower(name))
        is_name = 0 < len(words) <= 4 and not plural and all(word[0].isupper() for word in words)
    return found if is_name and not WORDS.has("audience", name) else Recipient(email=email)


def person(name: str, title: str = "", email: str = "") -> Recipient:
    """From what is known to be a name, as lists have them: "Lopez, Maria", "TRẦN MINH", "Dr Sam Okafor"."""
    name = one_line(name)[:80]
    if _NO_NAME.search(name):
        return Recipient(email=email)
    name = " ".join(word for word in name.split() if any(map(str.isalpha, word)) or word == "&")
    name = name.title() if name.islower() or name.isupper() else name
    if "," in name:
        from nameparser import parse

        parts = parse(name)
        name = " ".join(filter(None, (parts.title, parts.given, parts.middle, parts.family)))
    if not (_TITLE_FIRST.fullmatch(f"{lower(title)} ") or _TITLE_LAST.match(lower(title))):
        title = ""
    if first := _TITLE_FIRST.match(lower(name)):
        return Recipient(name[first.end() :], name[: first.end()].strip(), email)
    if (last := _TITLE_LAST.search(lower(name))) and 0 < last.start() <= 3 and WORDS.opens("surname", name):
        return Recipient(name[: last.start()], name[last.start() :], email)
    return Recipient(name, title if name else "", email)


def addresses_in(text: str) -> list[str]:
    """Everything that looks like an address, uncut and unvalidated: a part of an address may be someone else's."""
    return [found.removeprefix("mailto:").rstrip(".") for found in _MAILBOX.findall(text)]


def valid_address(address: str) -> str:
    """The address in ASCII, or empty if it is invalid. Many mail programs cannot send to accents before the @."""
    from email_validator import EmailNotValidError, validate_email

    try:
        found = validate_email(address, check_deliverability=False, allow_smtputf8=False, test_environment=True)
    except EmailNotValidError:
        return ""
    return "" if "=?" in address else found.ascii_email or ""


def address_for(recipient: Recipient, language: str, tone: str, learned: str = "") -> str:
    """The word for "you": bạn, anh, chị or quý khách; 你 or 您. English needs none."""
    forms, title = _frames(language)["address"], lower(recipient.title)
    return str(title if title in forms["titles"] else learned or forms[tone])


def greeting_for(recipient: Recipient, language: str, greetings: dict[str, str], manner: Manner, address: str) -> str:
    """The greeting that was learned or edited, if there is one, and otherwise the language's default."""
    whom, own = _name_in_greeting(recipient, language, address), manner.greeting
    if own and (whom or "{whom}" not in own):
        return own.replace("{whom}", whom).strip()
    if own and not WORDS.is_all("needs_whom", re.sub(r"\W*\{whom\}\W*", "", own)):
        by_last_word = _frames(language)["called_by"] == "last_word"
        return re.sub(r" ?\{whom\}", f" {address}" * by_last_word, own).lstrip("，")
    return greetings[f"{manner.tone}_person" if whom else manner.tone].format(whom=whom, you=address)


def greeting_template(greeting: str, recipient: Recipient, language: str, address: str) -> str:
    """An edited greeting with {whom} in place of the name or, for an audience, of the word for "you"."""
    stand_in = address if _frames(language)["called_by"] == "last_word" else ""
    whom = _name_in_greeting(recipient, language, address)
    for name in filter(None, (recipient.name, whom, *recipient.name.split(), stand_in)):
        name = whom if whom and name in whom and whom in greeting else name
        if found := re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", greeting):
            return f"{greeting[: found.start()]}{{whom}}{greeting[found.end() :]}"
    return greeting or " "  # an empty template would bring back the default greeting


def with_address(text: str, address: str, also: str = "") -> str:
    """Replace every word for "you" outside quotations with `address`. `also` is one more such word."""

    def replace(match: re.Match[str]) -> str:
        is_name = text[match.end() + 1 : match.end() + 2].isupper() and WORDS.is_all("title_first", match[0])
        if match["quote"] or (is_name and match[0] != "bạn"):
            return text[match.start() : match.end()]
        return address[0].upper() + address[1:] if text[match.start()].isupper() else address

    if not address:
        return text
    parts, end = [], 0
    you = re.compile(rf"{_YOU.pattern}|\b{re.escape(also)}\b") if also else _YOU
    for match in you.finditer(lower(text)):
        parts += [text[end : match.start()], replace(match)]
        end = match.end()
    return "".join([*parts, text[end:]])


def _name_in_greeting(recipient: Recipient, language: str, address: str) -> str:
    """Maria, Dr Patel, chị Lan or 王经理."""
    frames, name, title = _frames(language), recipient.name, recipient.title
    if not name or CHINESE.search(name):
        return f"{name}{title}" if CHINESE.search(title) else name
    if frames["called_by"] == "last_word":
        return f"{address if address in frames['address']['before_name'] else ''} {name.split()[-1]}".strip()
    if WORDS.opens("family_name_first", name) and not name.isascii():
        return name.split()[-1]
    from nameparser import parse

    parts = parse(name)
    if title and title.isascii() and lower(title) not in _frames("vi")["address"]["titles"]:
        return f"{title} {parts.family or parts.given}"
    return parts.given if len(parts.given.rstrip(".")) > 1 else name


def _frames(language: str) -> dict[str, Any]:
    return grammar("email_frames", language if language in LANGUAGES else DEFAULT_LANGUAGE)
