"""Draws a run's events, live or stored: the diagram with its path lit, and the timeline under it."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

import streamlit as st

from agents.core import events as e
from agents.core.diagram import END, START, Edge
from agents.core.history import KEPT_DETAIL, abridged
from agents.core.text import CHINESE
from pages.components.session import language, t

_JSON_VALUE = re.compile(r'"((?:[^"\\]|\\.)*)("\s*:|"|$)')
_NODE_STYLES = {
    "idle": 'class="idle" fillcolor="#8a9a9722" color="#8a9a9788" fontcolor="#6b7c80"',  # suits light and dark
    "done": 'fillcolor="#0b756c" color="#0b756c" fontcolor="white"',
    "active": 'fillcolor="#ffc65c" color="#c77700" fontcolor="#2b1d00" penwidth=2',
}


@dataclass
class Step:
    name: str
    began: float
    end: e.StepEnded | None = None
    events: list[e.Event] = field(default_factory=list)
    after: frozenset[str] = frozenset()  # the steps that ran just before it
    current: bool = False  # it is running, or waiting for a person


def steps_of(events: Sequence[e.Event], *, running: bool = False) -> list[Step]:
    steps: list[Step] = []
    latest: dict[str, Step] = {}
    ended = {START}
    for event in abridged(events):
        step = latest.get(event.step) or (steps[-1] if steps else None)
        if isinstance(event, e.StepStarted):
            is_parallel = steps and steps[-1].end is None  # parallel steps start together
            steps.append(
                Step(event.step, event.at, after=steps[-1].after if is_parallel else frozenset(ended), current=running)
            )
            latest[event.step], ended = steps[-1], set()
        elif step and isinstance(event, e.StepEnded):
            step.end, step.current = event, event.waiting
            ended.add(step.name)
        elif step:
            step.events.append(event)
    return steps


def diagram(agent: str, edges: list[Edge], steps: Sequence[Step] = (), *, finished: bool = False) -> None:
    looks = {step.name: "active" if step.current else "done" for step in steps}
    taken = {(before, step.name) for step in steps for before in step.after}
    if steps:
        looks[START] = "done"
    if steps and finished:
        looks[END] = "done"
        taken |= {(step.name, END) for step in steps if step.after == steps[-1].after}
    lines = [
        'digraph { bgcolor="transparent" ranksep=0.26 nodesep=0.08',
        'node [shape=box style="rounded,filled" fontname="Helvetica" fontsize=12]',
        "node [fixedsize=true]",
        "edge [arrowsize=0.6]",
    ]
    for node in dict.fromkeys(name for edge in edges for name in edge[:2]):
        lines.append(
            f'"{node}" [{_label(_step_name(agent, node))} tooltip=" " {_NODE_STYLES[looks.get(node, "idle")]}]'
        )
    for source, target, conditional in edges:
        pen = 'color="#14a094" penwidth=2.2' if (source, target) in taken else 'color="#93a3a3"'
        dashed = conditional and (source, target) not in taken
        lines.append(f'"{source}" -> "{target}" [{pen} tooltip=" " style={"dashed" if dashed else "solid"}]')
    with st.container(horizontal_alignment="center"):
        st.graphviz_chart("\n".join([*lines, "}"]), alt=t("app.live.diagram"))


def timeline(agent: str, steps: Sequence[Step], streamed: str = "") -> None:
    """One element rather than dozens, as it is redrawn several times a second."""
    items = []
    for step in steps:
        took = duration(step.end.at - step.began) if step.end else "…" if step.current else ""
        if step.end and step.end.waiting:
            took = t("app.live.waiting")
        lines = "".join(map(_line, step.events))
        if streamed and step is steps[-1]:
            lines += f'<p class="streamed">{escape(_readable(streamed)[-600:])}</p>'
        items.append(
            f'<li class="{"active" if step.current else "done"}">'
            f"<header><b>{escape(_step_name(agent, step.name))}</b><small>{escape(took)}</small></header>{lines}</li>"
        )
    st.html(f'<ol class="timeline">{"".join(items)}</ol>')


def describe(event: e.Event) -> str:
    """One event as a plain sentence."""
    match event:
        case e.Note() | e.ToolCall() | e.ToolResult():
            return event.phrase.text(language())
        case e.ContextSize():
            return t("app.events.context", count=event.characters)
        case e.ModelCall():
            return t("app.events.call", model=event.model)
        case e.ModelReply():
            said = t("app.events.chose_tools", count=len(event.tools)) if event.tools else t("app.events.answered")
            if event.output_tokens is None:
                return said
            return f"{said} {t('app.events.tokens', read=event.input_tokens, written=event.output_tokens)}"
        case e.Retry():
            return t("app.events.retry", reason=event.reason, seconds=event.wait)
        case e.Fallback():
            return t("app.events.second_model" if event.model else "app.events.builtin", **dict(event))
    return ""


def duration(seconds: float) -> str:
    return t("app.time.seconds", value=seconds) if seconds >= 1 else t("app.time.milliseconds", value=seconds * 1000)


def _step_name(agent: str, node: str) -> str:
    try:
        return t({START: "app.live.start", END: "app.live.end"}.get(node, f"{agent}.steps.{node}"))
    except KeyError:  # a stored run may name a step that its agent no longer has
        return node


def _label(name: str) -> str:
    """Two short lines keep a fan of steps readable. We size the box, as Graphviz misjudges all but ASCII."""
    rows = textwrap.wrap(name.replace('"', "'"), 9, break_long_words=False)
    points = max(len(row) * 6 + len(CHINESE.findall(row)) * 6 for row in rows) + 12
    text = "\\n".join(rows)
    return f'label="{text}" width={points / 72:.2f} height={0.16 + 0.2 * len(rows):.2f}'


def _line(event: e.Event) -> str:
    sentence = escape(describe(event))
    if detail := getattr(event, "detail", ""):
        raw = f"<pre>{escape(detail[:KEPT_DETAIL])}</pre>"
        return f'<details class="{event.kind}"><summary>{sentence}</summary>{raw}</details>'
    return f'<p class="{event.kind}">{sentence}</p>'


def _readable(streamed: str) -> str:
    """The text values of a JSON answer that is still arriving."""
    if not streamed.lstrip().startswith(("{", "```")):
        return streamed
    values = [value for value, ending in _JSON_VALUE.findall(streamed) if not ending.endswith(":")]
    return " · ".join(filter(None, values)).replace("\\n", "\n").replace('\\"', '"')
