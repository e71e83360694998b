"""The agents that the app offers. A new one takes one line here."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from agents.core.runs import Agent


class AgentPage(NamedTuple):
    script: str
    icon: str


# By the name of each agent's folder and locale file.
AGENTS = {
    "sentiment": AgentPage("pages/sentiment_router.py", ":material/alt_route:"),
    "marketing": AgentPage("pages/email_generator.py", ":material/mail:"),
    "seo": AgentPage("pages/seo_auditor.py", ":material/travel_explore:"),
    "orders": AgentPage("pages/order_bot.py", ":material/ramen_dining:"),
}


def load(name: str) -> "Agent":
    agent: Agent = import_module(f"agents.{name}.graph").AGENT
    return agent
