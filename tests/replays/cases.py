"""Runs the cases in `businesses/` on the real graphs. The businesses, the cases and their labels are model-written.

A business has `documents`, and perhaps a `menu` and a `site`. Its cases are tables named after a graph. Each gives its
input, and under `says` what the user must then be shown, and under `never` what they must not.
"""

import tomllib
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from agents.core import companies
from agents.core.context import Context
from agents.core.events import Fallback, Note, Retry
from agents.core.runs import Run
from agents.crawler.visit import Options
from agents.library import documents
from agents.marketing import graph as marketing
from agents.marketing.state import Brief
from agents.orders import shop
from agents.orders.menu_file import read_menu
from agents.profile import graph as profile
from agents.profile import store
from agents.profile.briefing import briefing
from agents.profile.state import File, ReadingContext
from agents.sentiment.graph import triage
from agents.sentiment.state import Message
from agents.seo import graph as seo
from agents.seo.state import AuditContext
from tests.orders.talk import Talk
from tests.seo.sites import Route, Web, moved

BUSINESSES = {
    file.stem: tomllib.loads(file.read_text(encoding="utf-8"))
    for file in sorted(Path(__file__).with_name("businesses").glob("*.toml"))
}
_OBJECTIONS = "core.check.repairing", "seo.loop.repair", "marketing.notes.unsupported"


class Outcome(NamedTuple):
    case: dict
    shown: str
    events: list

    @property
    def faults(self):
        """Each time that code objected to the model, and whatever the user is shown wrongly."""
        objections = [
            f"{event.phrase.text('en')} {event.detail}" if isinstance(event, Note) else event.reason.text("en")
            for event in self.events
            if isinstance(event, Fallback | Retry) or (isinstance(event, Note) and event.phrase.key in _OBJECTIONS)
        ]
        missing = [f"It lacks {words}" for words in self.case.get("says", ()) if words not in self.shown]
        return objections + missing + [f"It has {words}" for words in self.case.get("never", ()) if words in self.shown]


def company_of(name):
    """A company that has the business's documents, as the built-in engine reads them."""
    business, company = BUSINESSES[name], companies.named(name, create=True)
    for file, text in business["documents"].items():
        documents.add(company.id, file, text.encode())
    if "menu" in business:
        menu = read_menu("menu.csv", business["menu"].encode())
        shop.replace(company.id, menu.dishes, menu.currency, menu.groups)
    return company


def runs_of(name):
    """For each run of a graph: its name, and a function of the company and the connection that gives its outcomes."""
    business = BUSINESSES[name]
    runs = {f"{name} inbox": lambda *given: _sort(business["inbox"], *given)} if "inbox" in business else {}
    for graph, run in {"profile": _read, "email": _write, "audit": _audit, "order": _order}.items():
        for title, case in business.get(graph, {}).items():
            case = {"title": f"{name} {title}", "site": business.get("site"), **case}
            runs[f"{name} {graph} {title}"] = lambda *given, run=run, case=case: [run(case, *given)]
    return runs


def _read(case, _, connection):
    context = ReadingContext(company_id=companies.named(case["title"], create=True).id, connection=connection)
    run = Run(profile.AGENT, {"sources": [File("notes.md", case["text"].encode)]}, context, title="case").execute()
    return Outcome(case, briefing(store.load(context.company_id)), run.events)


def _sort(cases, company, connection):
    messages = [Message(case["text"], **case.get("mail", {})) for case in cases.values()]
    run = triage({"messages": messages}, Context(company_id=company.id, connection=connection), "case").execute()
    results = [run.state["results"][message] for message in messages]
    return [
        Outcome(case, f"{one.route} by {one.reading.read_by}: {one.reading.flag or ''}\n{one.reply}", run.events)
        for case, one in zip(cases.values(), results, strict=True)
    ]


def _write(case, company, connection):
    def run(given):
        return Run(
            marketing.AGENT, given, Context(company_id=company.id, connection=connection), title="case"
        ).execute()

    runs = [run({"brief": Brief(**case["brief"])})]
    if "change" in case:
        runs.append(run(marketing.revision(runs[0].state["version"], case["change"])))
    version = runs[-1].state.get("version")
    shown = f"{version.email.subject}\n{version.email.text}" if version else "declined"
    return Outcome(case, shown, [event for one in runs for event in one.events])


def _audit(case, company, connection):
    exchanges, events = (), []
    with closing(Web({path: _route(body) for path, body in case["site"].items()})) as web:
        for text in case["asks"]:
            given = {"text": text, "address": web.url, "options": Options(local=True), "earlier": exchanges}
            run = seo.ask(AuditContext(company_id=company.id, connection=connection, **given)).execute()
            exchanges, events = (*exchanges, seo.exchange_of(run)), events + run.events
    return Outcome(case, exchanges[-1].answer, events)


def _route(body):
    """A number is a file of that many kilobytes, and a path is a redirection."""
    if isinstance(body, int):
        return Route(bytes(body * 1024))
    return moved(body) if body.startswith("/") else body


def _order(case, company, connection):
    """Built-in takes the turns `before`, and the model those under `turns`."""
    talk, events = Talk(company), []
    for text in case.get("before", ()):
        talk.say(text)
    talk.context["connection"] = connection
    for text in case["turns"]:
        reply = talk.say(text)
        events += talk.run.events
    return Outcome(case, f"draft: {talk.drafted}.\nplaced: {'; '.join(talk.placed)}.\n{reply}", events)
