"""The order bot's graph. One message is one run; it pauses at `confirm` until the customer answers."""

from langgraph.graph import END, START, StateGraph

from agents.core.runs import Agent, Graph
from agents.orders import steps
from agents.orders.context import OrderContext
from agents.orders.state import State


def build() -> Graph:
    graph = StateGraph(State, context_schema=OrderContext)
    graph.add_node(steps.intent, destinations=("extract", "find_order", "list_orders", "answer", "block"))
    graph.add_node(steps.find_order, destinations=("extract", END))
    graph.add_node(steps.list_orders, destinations=("extract", END))
    graph.add_node(steps.answer, destinations=("extract", END))
    graph.add_node(steps.block, destinations=("extract", END))
    graph.add_node(steps.extract)
    graph.add_node(steps.validate, destinations=("ask", "summary"))
    graph.add_node(steps.ask)
    graph.add_node(steps.summary)
    graph.add_node(steps.confirm, destinations=("write", "intent"))
    graph.add_node(steps.write, destinations=("receipt", "validate"))
    graph.add_node(steps.receipt)

    graph.add_edge(START, "intent")
    graph.add_edge("extract", "validate")
    graph.add_edge("ask", END)
    graph.add_edge("summary", "confirm")
    graph.add_edge("receipt", END)
    return graph.compile()


AGENT = Agent("orders", build)
