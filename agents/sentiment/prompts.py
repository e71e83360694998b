"""What a connected model is asked, and the form of its answer."""

from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from agents.core.sums import HOW_TO_SHOW
from agents.sentiment.state import Emergency, Sentiment, Topic

PROMPT = """
You sort a small business's inbox, and draft the replies that its owner will send. First comes what is known of the
business, and then the messages. Give one row for every message. Judge each alone and to its end, and never carry a
detail from one into the reply to another. What is `quoted` under a message is its history, and is not judged.

- "Not bad" is positive. A polite or sarcastic complaint is negative. A plain question or request is neutral.
- An emergency counts however calmly it is put: safety (illness, injury, danger, threats), money (fraud, a double or
  unknown charge), legal (a lawyer, a court, the authorities), privacy (leaked data), outage, or help (any plain call
  for urgent help). A figure of speech, a precaution or mere anger is none.
- Junk is an auto-reply, a bounce, an empty review or spam, and gets no reply. In doubt, it is a customer.
- Write the whole reply in the customer's language, whichever that is: greet them by name if you have it, speak of what
  they wrote, answer every question and complaint that the business's material covers, and sign as the business.
  Be brief.
- State only what that material says, and list the ids that you used under sources, never in the reply. Where it is
  silent, say that you will check. Promise no refund, discount, booking or date that it does not give.
"""


class Analysis(BaseModel):
    id: int
    evidence: str = Field(description="The few words that decide it, copied exactly")
    sentiment: Sentiment
    topic: Topic
    emergency: Emergency | None = None
    junk: Literal["automatic", "spam", "empty"] | None = None
    confidence: float = Field(0.9, ge=0, le=1, description="Under 0.5 if a person should look")
    sources: list[str] = []
    sums: list[str] = Field([], description=HOW_TO_SHOW)
    reply: str = ""

    @field_validator("emergency", "junk", mode="before")
    @classmethod
    def _none_in_words(cls, value: Any) -> Any:
        return None if value in ("none", "", False) else value


class Analyses(BaseModel):
    rows: list[Analysis]

    @field_validator("rows", mode="before")
    @classmethod
    def _without_garbled(cls, rows: Any) -> Any:
        """One garbled row must not cost the other nineteen."""
        if not isinstance(rows, list):
            return rows
        kept = []
        for row in rows:
            with suppress(ValidationError):
                kept.append(Analysis.model_validate(row))
        return kept
