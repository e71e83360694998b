"""Puts drafts, orders, money and times into one language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache

from babel import dates, lists, numbers

from agents.core.locales import translate
from agents.core.settings import now
from agents.orders import schedule
from agents.orders.menu import Menu, name_in
from agents.orders.schema import Order
from agents.orders.state import MAX_QUANTITY, Draft, Line, is_settled

_format_currency = lru_cache(maxsize=1024)(numbers.format_currency)  # the page redraws the menu at every turn


def total_of(draft: Draft) -> Decimal:
    return sum((Decimal(line["price"]) * line["quantity"] for line in draft["lines"] if line["price"]), Decimal())


@dataclass(frozen=True)
class Voice:
    language: str
    menu: Menu

    def say(self, key: str, /, **values: object) -> str:
        return translate(f"orders.say.{key}", self.language, **values)

    def money(self, amount: Decimal, currency: str = "") -> str:
        currency = currency or self.menu.currency
        return _format_currency(amount, currency, locale=self.language, decimal_quantization=False)

    def clock(self, moment: datetime | time) -> str:
        return dates.format_time(
            moment.time() if isinstance(moment, datetime) else moment, "short", locale=self.language
        )

    def moment(self, moment: datetime | str) -> str:
        """With its weekday and date, so that a misreading shows."""
        moment = schedule.moment_of(moment, now()) if isinstance(moment, str) else moment
        day = dates.format_date(moment.date(), self.say("day_pattern"), locale=self.language)
        return self.say("moment", day=day, clock=self.clock(moment))

    def hours(self) -> dict[str, str]:
        return {"opens": self.clock(self.menu.hours.opens), "closes": self.clock(self.menu.hours.closes)}

    def either(self, options: Iterable[str]) -> str:
        return lists.format_list(list(options), "or", locale=self.language)

    def all(self, things: Iterable[str]) -> str:
        return lists.format_list(list(things), locale=self.language)

    def priced(self, sku: str) -> str:
        dish = self.menu.dishes[sku]
        return self.say("priced", dish=name_in(dish.names, self.language), price=self.money(dish.price))

    def dish(self, line: Line) -> str:
        """A line's dish by its name on the menu or as it was ordered; until it is settled, in the customer's words."""
        known = is_settled(line) and not line["agreed"] and line["skus"][0] in self.menu.dishes
        return self.menu.name(line["skus"][0], self.language) if known else line["said"]

    def counted(self, quantity: int | str, dish: str, note: str = "") -> str:
        return self.say("counted_with_note" if note else "counted", quantity=quantity, dish=dish, note=note)

    def delivery(self, draft: Draft) -> str:
        moment = self.moment(draft["time"]["at"])
        return self.say("asap", moment=moment) if draft["time"].get("asap") else moment

    def heard(self, before: Draft | None, draft: Draft) -> str:
        """What a message has added to a draft."""
        old = [(line["skus"], line["quantity"], line["note"]) for line in before["lines"]] if before else []
        facts = [
            self.counted(line["quantity"], self.dish(line), line["note"])
            for line in draft["lines"]
            if (line["skus"], line["quantity"], line["note"]) not in old
            and is_settled(line)
            and 0 < line["quantity"] <= MAX_QUANTITY
        ]
        facts += [
            draft[name] for name in ("address", "phone", "note") if draft[name] != (before[name] if before else "")
        ]
        if draft["time"] != (before["time"] if before else {}):
            slot, fault = schedule.check(draft["time"], now(), self.menu.hours)
            facts += [] if fault else [self.delivery(draft | {"time": slot})]
        return self.say("fact_separator").join(facts)

    def summary(self, draft: Draft) -> str:
        def row(line: Line) -> str:
            amount = self.money(Decimal(line["price"]) * line["quantity"], draft["currency"])
            return self.say("row", dish=self.counted(line["quantity"], self.dish(line), line["note"]), amount=amount)

        facts = {
            "total": self.money(total_of(draft), draft["currency"]),
            "address": draft["address"],
            "time": self.delivery(draft),
            "phone": draft["phone"],
            "note": draft["note"],
        }
        rows = [*map(row, draft["lines"]), *(self.say(f"fact.{name}", value=v) for name, v in facts.items() if v)]
        return "\n".join(rows)

    def dishes(self, order: Order) -> str:
        lines = (self.counted(line.quantity, name_in(line.names, self.language), line.note) for line in order.lines)
        return self.say("separator").join(lines)

    def facts(self, order: Order) -> dict[str, object]:
        return {
            "number": order.number,
            "dishes": self.dishes(order),
            "total": self.money(order.total, order.currency),
            "address": order.address,
            "moment": self.moment(order.deliver_at),
            "status": translate(f"orders.status.{order.status}", self.language),
        }

    def receipt(self, draft: Draft, order: Order) -> str:
        numbers = [f"#{number}" for number, _ in draft["orders"]]
        more = {"name": order.customer.name, "numbers": self.all(numbers), "count": len(numbers)}
        return self.say(f"receipt.{draft['action']}", **self.facts(order) | more)

    def refusal(self, order: Order) -> str:
        return self.say(f"refused.{order.status}", number=order.number)

    def no_orders(self, number: int | None) -> str:
        return self.say("no_such_order" if number else "no_orders", number=number)

    def orders(self, orders: Sequence[Order]) -> str:
        return "\n".join(self.say("listed_order", **self.facts(order)) for order in orders)
