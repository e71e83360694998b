"""Finds the placed order that a customer means, among their own."""

from collections.abc import Sequence

from agents.core.text import fold
from agents.orders.schema import Order
from agents.orders.state import Change

RECENT = 20  # orders that can be meant without their number


def meant(orders: Sequence[Order], change: Change, *, describes: bool) -> list[Order]:
    """Of `orders`, newest first, those that fit. A time or an address `describes` an order, or else is its new one."""
    if change.which == "last":
        return list(orders[:1])
    if change.choice:
        return list(orders[::-1][change.choice - 1 : change.choice]) if change.choice > 0 else []
    named = {
        sku
        for item in [*change.items, *change.about]
        for sku in (item.replaces if item.action == "swap" else item.skus if item.action != "add" else [])
    }
    with_dish = [order for order in orders if named & {line.food_item.sku for line in order.lines}]
    found = with_dish or ([] if named and describes else list(orders))
    if describes and change.address:
        found = [order for order in found if fold(change.address) in fold(order.address)]
    if describes and (when := change.when):
        found = [
            order
            for order in found
            if when.day in ("", order.deliver_at.date().isoformat())
            and (
                when.hour is None
                or (when.hour % 12, when.minute) == (order.deliver_at.hour % 12, order.deliver_at.minute)
            )
        ]
    return found
