"""An email as an .eml file that opens as a draft. Nothing is ever sent."""

import io
import re
import zipfile
from collections.abc import Iterable
from email.header import Header
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32
from email.utils import formataddr

from agents.core.language import detect
from agents.core.text import unaccent
from agents.marketing.layout import html
from agents.marketing.recipients import Recipient
from agents.marketing.state import Email
from agents.marketing.typography import one_line

_BOUNDARY = "=_part_="  # which no line of base64 can hold


def eml(email: Email, to: Recipient) -> bytes:
    """Uses the `compat32` policy, as the default one loses or doubles a space when it folds a non-ASCII subject."""
    message = MIMEMultipart("alternative", _BOUNDARY, policy=compat32.clone(linesep="\r\n"))
    subject = one_line(email.subject).replace("=?", "= ?")  # which a mail program would take for an encoded word
    message["Subject"] = Header(subject, None if subject.isascii() else "utf-8", header_name="Subject").encode()
    if to.email:
        name = " ".join(re.sub(r"[^\w'’-]", " ", to.name).split())[:40]
        message["To"] = formataddr((name, to.email))
    message["X-Unsent"] = "1"  # Outlook opens it ready to edit
    message["X-Uniform-Type-Identifier"] = "com.apple.mail-draft"
    message["Content-Language"] = email.language
    message.attach(MIMEText(email.text.replace("\n", "\r\n"), "plain", "utf-8"))
    message.attach(MIMEText(html(email), "html", "utf-8"))
    return message.as_bytes()


def notice_eml(text: str) -> bytes:
    """A message for the user, addressed to nobody, in place of an email that cannot be given."""
    return eml(Email(subject=text, body=text, language=detect(text), plain=True), Recipient())


def notice_zip(text: str) -> bytes:
    return zip_of([("README.txt", text.encode())])


def zip_of(files: Iterable[tuple[str, bytes]]) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return out.getvalue()


def file_name(title: str) -> str:
    return (re.sub(r"\W+", "-", unaccent(title).lower()).strip("-")[:50] or "email") + ".eml"
