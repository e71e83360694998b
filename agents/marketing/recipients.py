"""Who an email is for: a person or an audience, how to greet them, and the one form of address to keep."""

import re
from dataclasses import dataclass
from itertools import chain

from agents.core.lexicon import lower
from agents.core.locales import LANGUAGES, Problem, grammar
from agents.core.tables import read_table
from agents.core.text import CHINESE
from agents.marketing.words import WORDS

MAX_RECIPIENTS = 5000
_ADDRESS = re.compile(r"[A-Za-z0-9][A-Za-z0-9._%+'-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
_YOU = re.compile(rf"(?P<quote>\"[^\"\n]*\"|“[^”\n]*”)|{WORDS.source('you')}")
_TITLE_FIRST = re.compile(rf"({WORDS.source('title_first')})\.? ")
_TITLE_LAST = re.compile(rf"{WORDS.source('title_last')}$")


@dataclass(frozen=True)
class Recipient:
    name: str = ""  # empty for an audience
    title: str = ""  # Ms, anh, 经理
    email: str = ""


def recipient_of(text: str) -> Recipient:
    """From "Office managers", "chị Lan, trưởng phòng" or "Maria Lopez <maria@example.com>"."""
    email = found[0] if (found := _ADDRESS.search(text)) else ""
    name = re.split(r"[,，(（<]| [-–] | at | from | of ", re.sub(r"\S+@\S+", "", text).strip(' "'))[0].strip(' "')
    if not name and re.fullmatch(r"[a-z]{3,}[._][a-z]{2,}", local := email.partition("@")[0].lower()):
        name = re.sub("[._]", " ", local).title()
    person = _person(name, email)
    if person.title and (CHINESE.search(name) or not WORDS.has("audience", person.name)):
        return person
    words = name.split()
    if CHINESE.search(name):
        is_name = 2 <= len(name) <= 3 and WORDS.opens("surname", name)
    else:
        plural = re.search(WORDS.source("plural") + "$", lower(name))
        is_name = 0 < len(words) <= 4 and not plural and all(word[0].isupper() for word in words)
    if is_name and not WORDS.has("audience", name) and not re.search(r"[\d\[\]{}]", name):
        return person
    return Recipient(email=email)


def read_recipients(name: str, data: bytes) -> tuple[list[Recipient], list[int]]:
    """The people in a spreadsheet, each once, and the lines that have no usable e-mail address."""
    headings = {
        kind: [head for code in LANGUAGES for head in grammar("marketing", code)["columns"][kind]]
        for kind in ("name", "first_name", "last_name", "title", "email")
    }
    table = read_table(name, data, max_rows=MAX_RECIPIENTS, headings=chain(*headings.values()))
    columns = {kind: table.find(heads) for kind, heads in headings.items()}
    rows = list(zip(table.lines, table.rows, strict=True))
    if any(map(_ADDRESS.search, table.header)):  # there is no header
        rows.insert(0, (1, table.first))
    counts = [sum(bool(_ADDRESS.search(row[at])) for _, row in rows) for at in range(len(table.header))]
    if not any(counts):
        raise Problem("marketing.recipients.no_addresses", name=name)
    mail = counts.index(max(counts))
    if columns["name"] is None and columns["first_name"] is None and len(rows) > len(table.rows):
        columns["name"] = next(
            (at for at, cell in enumerate(table.header) if recipient_of(cell).name and at != mail), None
        )
    people: dict[str, Recipient] = {}
    skipped = []
    for line, row in rows:
        cell = {kind: " ".join(row[at].split()) if at is not None else "" for kind, at in columns.items()}
        if not (address := _ADDRESS.search(row[mail])):
            skipped.append(line)
            continue
        given = cell["name"] or cell["first_name"]
        title = (
            cell["title"]
            if _TITLE_FIRST.fullmatch(f"{lower(cell['title'])} ") or _TITLE_LAST.match(cell["title"])
            else ""
        )
        if title and cell["last_name"] and given.isascii() and not cell["name"]:
            given = f"{given} {cell['last_name']}"
        given = given.title() if given.islower() or given.isupper() else given
        person = Recipient(given, title, address[0]) if title and given else _person(given, address[0])
        people.setdefault(address[0].lower(), person if given and "@" not in given else Recipient(email=address[0]))
    return list(people.values()), skipped


def address_for(recipient: Recipient, language: str, tone: str, learned: str = "") -> str:
    """The word for "you": bạn, anh, chị or quý khách; 你 or 您. English needs none."""
    forms = grammar("email_frames", language)["address"]
    title = lower(recipient.title)
    return str(
        title if title in forms["titles"] else learned or forms[tone if not recipient.name else f"{tone}_person"]
    )


def greeting_for(recipient: Recipient, language: str, tone: str, address: str, learned: str = "") -> str:
    """`learned` is a liked email's way of opening, with a blank for whom it greets."""
    frames = grammar("email_frames", language)
    words, title = recipient.name.split(), recipient.title
    if not words:
        whom = ""
    elif CHINESE.search(recipient.name):
        whom = f"{recipient.name}{title}" if CHINESE.search(title) else recipient.name
    elif frames["called_by"] == "last_word":
        whom = f"{address if address in frames['address']['before_name'] else ''} {words[-1]}".strip()
    else:
        whom = f"{title} {words[-1]}" if title else words[0]
    if learned and whom:
        return learned.replace("{whom}", whom)
    if learned and not WORDS.is_all("needs_whom", re.sub(r"\W*\{whom\}\W*", "", learned)):
        return re.sub(r" ?\{whom\}", f" {address}" * (frames["called_by"] == "last_word"), learned).lstrip("，")
    return str(frames["greeting"][f"{tone}_person" if whom else tone].format(whom=whom, you=address))


def with_address(text: str, address: str, also: str = "") -> str:
    """Every "you" in one form, outside quotations. `also` is a word that stands for "you" in this text alone."""

    def replace(match: re.Match[str]) -> str:
        is_name = text[match.end() + 1 : match.end() + 2].isupper() and WORDS.is_all("title_first", match[0])
        if match["quote"] or is_name:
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


def _person(name: str, email: str) -> Recipient:
    if title := _TITLE_FIRST.match(lower(name)):
        return Recipient(name[title.end() :], name[: title.end()].strip(), email)
    if (title := _TITLE_LAST.search(name)) and 0 < title.start() <= 3 and WORDS.opens("surname", name):
        return Recipient(name[: title.start()], title[0], email)
    return Recipient(name, "", email)
