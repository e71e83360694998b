"""The order bot's graph. One message is one run; it pauses at `confirm` until the customer answers."""

from langgraph.graph import END, START, StateGraph

from agents.core.runs import Agent, Graph
from agents.orders.context import OrderContext
from agents.orders.state import State
from agents.orders.steps.asides import answer, block, list_orders
from agents.orders.steps.finding import find_order
from agents.orders.steps.ordering import ask, confirm, extract, receipt, summary, validate, write
from agents.orders.steps.understanding import intent


def build() -> Graph:
    graph = StateGraph(State, context_schema=OrderContext)
    graph.add_node(intent, destinations=("extract", "find_order", "list_orders", "answer", "block"))
    graph.add_node(find_order, destinations=("extract", END))
    graph.add_node(list_orders, destinations=("extract", END))
    graph.add_node(answer, destinations=("extract", END))
    graph.add_node(block, destinations=("extract", END))
    graph.add_node(extract)
    graph.add_node(validate, destinations=("ask", "summary"))
    graph.add_node(ask)
    graph.add_node(summary)
    graph.add_node(confirm, destinations=("write", "intent"))
    graph.add_node(write, destinations=("receipt", "validate"))
    graph.add_node(receipt)

    graph.add_edge(START, "intent")
    graph.add_edge("extract", "validate")
    graph.add_edge("ask", END)
    graph.add_edge("summary", "confirm")
    graph.add_edge("receipt", END)
    return graph.compile()


AGENT = Agent("orders", build)
