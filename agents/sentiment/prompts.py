"""What a connected model is asked, and the form of its answer."""

from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from agents.sentiment.state import Emergency, Sentiment, Topic

PROMPT = """
You sort a small business's customer messages, and draft its replies. Give one row for every message, with its id.
Judge each message alone and to its end, and never carry a detail from one into the reply to another.

- evidence: the few words that decide it, copied exactly from the message.
- sentiment: what the customer means. "Not bad" is positive; a polite or sarcastic complaint is negative; a plain
  question or request is neutral. When praise and a complaint are mixed, what follows "but" counts most.
- emergency, however calmly it is put: safety (illness, injury, contamination, fire), money (fraud, a double or
  unknown charge), legal (a lawyer, a court, the authorities), privacy (leaked data, a hijacked account) or outage.
  A figure of speech ("to die for"), a precaution ("does it contain nuts?") or mere anger is none.
- confidence: from 0 to 1, and below 0.5 if a person should look.
- sources: the numbers, counted from 1, of those of the message's passages that answer its question. Often none do.
- reply: two or three warm sentences in the message's language that speak to its topic, with no greeting or signature.
  Promise nothing: no refund, replacement, discount or date. State no fact but those in your sources; if they do not
  answer a question, say that the team will check.

Example: [{"id": 1, "language": "English", "message": "Lovely soup, but it came an hour late.", "passages": []},
{"id": 2, "language": "English", "message": "Do you open on Sundays?", "passages": ["Cards accepted.", "Open daily."]}]
{"rows": [{"id": 1, "evidence": "it came an hour late", "sentiment": "negative", "emergency": "none",
"topic": "delivery", "confidence": 0.9, "sources": [], "reply": "We are sorry that your soup came so late. Could you
send us the order number, so that we can look into it?"}, {"id": 2, "evidence": "Do you open on Sundays?",
"sentiment": "neutral", "emergency": "none", "topic": "other", "confidence": 0.98, "sources": [2],
"reply": "Yes, we are open daily. We hope to see you!"}]}
"""


class Verdict(BaseModel):
    id: int
    evidence: str
    sentiment: Sentiment
    emergency: Literal["none", Emergency]
    topic: Topic
    confidence: float = Field(ge=0, le=1)
    sources: list[int] = []
    reply: str = ""


class Verdicts(BaseModel):
    rows: list[Verdict]

    @field_validator("rows", mode="before")
    @classmethod
    def _without_garbled(cls, rows: Any) -> Any:
        """One garbled row must not cost the other nineteen."""
        if not isinstance(rows, list):
            return rows
        kept = []
        for row in rows:
            with suppress(ValidationError):
                kept.append(Verdict.model_validate(row))
        return kept
