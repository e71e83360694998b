"""Sorts a message's clauses into business and small talk, so that only business decides what the message is for."""

from dataclasses import dataclass, field
from itertools import takewhile

from agents.orders.grammar.words import Clause, Token, has, is_phrase, is_unknown, unknown
from agents.orders.state import Topic

TOPICS: tuple[Topic, ...] = ("staff", "hours", "delivery", "price", "menu", "help")
_TIES = ("fact", "order", "new", "deliver", "again", "same_address", "status", "keep", "done")


@dataclass
class Speech:
    business: list[Clause] = field(default_factory=list)
    talk: list[Clause] = field(default_factory=list)

    @property
    def words(self) -> list[Token]:
        """Those of its business."""
        return [token for clause in self.business for token in clause]

    @property
    def clauses(self) -> list[Clause]:
        return sorted(self.business + self.talk, key=lambda clause: clause[0].start)

    def has(self, *kinds: str) -> bool:
        """In its business."""
        return any(has(clause, *kinds) for clause in self.business)

    def anywhere(self, *kinds: str) -> bool:
        return any(has(clause, *kinds) for clause in self.business + self.talk)

    @property
    def topics(self) -> list[Topic]:
        return [topic for topic in TOPICS if any(_asks_about(clause, topic) for clause in self.business)]


def is_business(clause: Clause) -> bool:
    """Whether a clause that does nothing to the dishes is for us all the same. One that we know word for word is."""
    if is_memory(clause) or (has(clause, "elsewhere") and not is_errand(clause) and not has(clause, *_TIES)):
        return False
    if not unknown(clause) or has(clause, *_TIES) or any(_asks_about(clause, topic) for topic in TOPICS):
        return True
    return clause[0].is_a("yes", "okay", "no") or is_told(clause, "cancel", "stop", "wait", "unsure", "change")


def is_memory(clause: Clause) -> bool:
    """As in "last time it took two hours", and unlike "can the pizza that I ordered come at 8?"."""
    asks = has(clause, "order", "request", "change", "cancel", "status", "today") or is_question(clause)
    gives_up = has(clause, "stop") and not has(clause, "dish")  # "maybe next time"
    return has(clause, "past") and not (asks or gives_up)


def is_question(clause: Clause) -> bool:
    """A polite request is none, whatever its form."""
    asks = has(clause, "question", "price", "have") or (
        len(clause) > 1 and clause[-1].is_a("particle", "question_mark")
    )
    return asks and not has(clause, "request", "want", "change")


def is_errand(clause: Clause) -> bool:
    """A job for another trade: "set an alarm", but not "my train is late"."""
    about_oneself = has(clause[:2], "speaker") and not has(clause, "want", "question", "particle")
    return has(clause, "elsewhere") and not about_oneself


def is_told(clause: Clause, *verbs: str) -> bool:
    """Whether we are told to do a thing: "cancel it", but not "my dentist cancelled"."""
    opening = takewhile(lambda word: word.is_a(*verbs) or not (is_unknown(word) or word.is_a("not")), clause)
    asked = has(clause, "polite") or has(filter(is_phrase, clause), "request")
    return has(opening, *verbs) or has(clause if asked else filter(is_phrase, clause), *verbs)


def _asks_about(clause: Clause, topic: Topic) -> bool:
    """In "we have drinks at home" and "thanks for your help", the words of a topic ask nothing."""
    asks = has(clause, "question_mark", "question", "particle", "show", "want", "have", "request")
    return has(clause, topic) and (asks or not (has(clause, "thanks") or unknown(clause)))
