"""An email as .eml files that open as drafts. Nothing is ever sent."""

import io
import re
import zipfile
from dataclasses import replace
from email.headerregistry import Address
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import SMTP, compat32
from functools import lru_cache
from html import escape

from agents.core.text import unaccent
from agents.library.figures import figures
from agents.marketing.recipients import Recipient, address_for, greeting_for, with_address
from agents.marketing.state import Email, Manner
from agents.marketing.writer import one_line

_PLAIN_POLICY = compat32.clone(linesep="\r\n")
_BOUNDARY = "=_part_="  # which no line of base64 can hold
_BULLET = re.compile(r"[-•*–·] ")


def eml(email: Email, to: Recipient) -> bytes:
    """Headers with users' text go through the library's strict policy, and the rest through its far quicker old one."""
    message = MIMEMultipart("alternative", _BOUNDARY, policy=_PLAIN_POLICY)
    message["X-Unsent"] = "1"  # Outlook opens it ready to edit
    message["X-Uniform-Type-Identifier"] = "com.apple.mail-draft"
    message["Content-Language"] = email.language
    message.attach(MIMEText(email.text.replace("\n", "\r\n"), "plain", "utf-8"))
    message.attach(MIMEText(html(email), "html", "utf-8"))
    headers = _header("Subject", _inert(email.subject))
    if to.email:
        user, _, domain = to.email.partition("@")
        # Only a name's own characters: the library drops the quotes around a long one when it folds the header.
        headers += _header("To", Address(" ".join(re.sub(r"[^\w'’-]", " ", to.name).split())[:80], user, domain))
    return headers + message.as_bytes()


def personalised(email: Email, manner: Manner, person: Recipient) -> Email:
    """With this person's own greeting and form of address."""
    address = address_for(person, email.language, manner.tone, manner.address)

    def turned(text: str) -> str:
        return with_address(text, address, also=email.address)

    return replace(
        email,
        greeting=greeting_for(person, email.language, manner.tone, address, manner.greeting),
        subject=turned(email.subject),
        preview=turned(email.preview),
        body=turned(email.body),
        closing=turned(email.closing),
        address=address,
    )


def merged_zip(email: Email, manner: Manner, people: list[Recipient]) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, person in enumerate(people, 1):
            archive.writestr(f"{number:04}-{file_name(person.email)}", eml(personalised(email, manner, person), person))
    return out.getvalue()


def file_name(title: str) -> str:
    return (re.sub(r"\W+", "-", unaccent(title).lower()).strip("-")[:50] or "email") + ".eml"


def html(email: Email) -> str:
    paragraphs = f"<p>{escape(email.greeting)}</p>{_body(email.body)}"
    return (
        f'<!doctype html><html lang="{email.language}"><head><meta charset="utf-8"></head><body>'
        f'<div style="display:none;max-height:0;overflow:hidden">{escape(email.preview)}</div>'
        f'<div style="max-width:600px;font:15px/1.55 Arial,sans-serif">{paragraphs}'
        f"<p>{_lines(email.closing)}</p></div></body></html>"
    )


def _header(name: str, value: str | Address) -> bytes:
    return SMTP.fold_binary(*SMTP.header_store_parse(name, value))


@lru_cache(maxsize=8)  # a whole list of recipients shares a few
def _body(text: str) -> str:
    parts = []
    for paragraph in text.split("\n\n"):
        lead, *items = re.split(rf"(?:^|\n){_BULLET.pattern}", paragraph)
        parts += [f"<p>{_lines(lead)}</p>"] if lead else []
        parts += ["<ul>", *(f"<li>{_lines(item)}</li>" for item in items), "</ul>"] if items else []
    return "".join(parts)


def is_headline(line: str) -> bool:
    """A product's name and price on a line of their own, which is set in bold."""
    is_label = len(line) < 90 and re.search(" – |：", line) and line[-1] not in ".!。！"
    return bool(is_label) and any(figure.kind == "money" for figure in figures(line))


def _lines(text: str) -> str:
    return "<br>".join(f"<b>{escape(line)}</b>" if is_headline(line) else _linked(line) for line in text.split("\n"))


def _linked(text: str) -> str:
    parts, end = [], 0
    for link in (figure for figure in figures(text) if figure.kind == "link"):
        scheme = "" if "://" in link.text else "mailto:" if "@" in link.text else "https://"
        parts += [escape(text[end : link.start]), f'<a href="{escape(scheme + link.text)}">{escape(link.text)}</a>']
        end = link.end
    return "".join([*parts, escape(text[end:])])


def _inert(text: str) -> str:
    """One line, which no mail program takes for an encoded word."""
    return one_line(text).replace("=?", "= ?")
