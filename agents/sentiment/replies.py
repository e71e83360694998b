"""Reply drafts: in the customer's language, on their topic, and promising nothing."""

import re

from agents.core.language import detect
from agents.core.locales import translate
from agents.sentiment.cues import plain, words_in
from agents.sentiment.state import Reading, Route, Source

MAX_DRAFT = 1200  # characters
_FACT = re.compile(r"[a-z0-9.+-]+@[a-z0-9.-]+[a-z]|(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/[a-z0-9/_-]*)?|[1-9]\d*")
_UNFIT = re.compile(r"[\[\]{}<>\x00-\x08]")  # a placeholder, markup or a control character


def draft(reading: Reading, route: Route, company: str) -> str:
    if not reading.evidence:
        return ""
    language, sources = reading.language, reading.quoted

    def say(key: str, **values: object) -> str:
        return translate(f"sentiment.replies.{key}", language, **values)

    if reading.draft:  # its verdict may be in doubt, but then the person who reviews it has it to hand
        body = [reading.draft, *(f"({cite(source, language)})" for source in sources)]
    elif route == "escalate":
        body = [say(f"escalate.{reading.emergency}")]
    elif sources:
        body = [say(f"thank.{reading.topic}"), say("also")] if route == "thank" else [say("answered")]
        body += [say("quote", text=source.text, source=cite(source, language)) for source in sources]
    elif route == "review" or (route == "answer" and not reading.asks):
        body = [say("received", subject=say(f"subjects.{reading.topic}"))]
    else:
        body = [say(f"{route}.{reading.topic}"), say("will_check") if route == "thank" and reading.asks else ""]
    return "\n\n".join(dict.fromkeys(filter(None, [say("greeting"), *body, say("signature", company=company)])))


def cite(source: Source, language: str) -> str:
    key = "sentiment.replies.source_page" if source.page else "sentiment.replies.source"
    return translate(key, language, document=source.document, page=source.page)


def is_sound(reply: str, message: str, reading: Reading) -> bool:
    """Whether a model's draft may be used: any promise, number or address in it must come from its sources."""
    if not 0 < len(reply.strip()) <= MAX_DRAFT or _UNFIT.search(reply):
        return False
    reply, told = plain(reply), plain(" ".join(source.text for source in reading.quoted))
    promises = words_in(reading.language).pattern("replies.promise").finditer(reply)
    # The customer's own numbers may be repeated, unless they are an amount that they would like to be offered.
    known = {*_FACT.findall(told), *re.findall(r"(?<![$€£\d.,])\d+(?![\d.,]*\s?[%$€£đk元块])", plain(message))}
    return (
        detect(reply, reading.language) == reading.language
        and all(promise[0] in told for promise in promises)
        and known.issuperset(_FACT.findall(reply))
    )
