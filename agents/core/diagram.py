"""The picture of a compiled graph: its nodes and edges, without the middleware's own nodes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

START, END = "__start__", "__end__"


class Edge(NamedTuple):
    source: str
    target: str
    conditional: bool


def is_middleware(node: str) -> bool:
    return node.endswith((".before_model", ".after_model"))


def edges_of(graph: Any) -> list[Edge]:
    edges = [Edge(edge.source, edge.target, edge.conditional) for edge in graph.get_graph().edges]

    def onward(node: str, conditional: bool, passed: frozenset[str]) -> Iterator[tuple[str, bool]]:
        if not is_middleware(node):
            yield node, conditional
        elif node not in passed:
            for edge in edges:
                if edge.source == node:
                    yield from onward(edge.target, conditional or edge.conditional, passed | {node})

    bridged = {
        (edge.source, target): conditional
        for edge in edges
        if not is_middleware(edge.source)
        for target, conditional in onward(edge.target, edge.conditional, frozenset())
        if target != edge.source or not is_middleware(edge.target)
    }
    return [Edge(source, target, conditional) for (source, target), conditional in bridged.items()]
