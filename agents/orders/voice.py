"""Puts drafts, orders, money and times into one language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from itertools import groupby

from babel import dates, lists

from agents.core.locales import translate
from agents.core.settings import now
from agents.orders import schedule
from agents.orders.commands import SetTime
from agents.orders.draft import amount_of, draft_of, total_of
from agents.orders.menu import Amount, Menu, Option, name_in
from agents.orders.money import money
from agents.orders.rules import WEEK
from agents.orders.schema import Order
from agents.orders.state import Draft, Line


@dataclass(frozen=True)
class Voice:
    language: str
    menu: Menu

    def say(self, key: str, /, **values: object) -> str:
        return translate(f"orders.say.{key}", self.language, **values)

    def either(self, options: Iterable[str]) -> str:
        return lists.format_list(list(options), "or", locale=self.language)

    def all(self, things: Iterable[str]) -> str:
        return lists.format_list(list(things), locale=self.language)

    def money(self, amount: Decimal, currency: str = "") -> str:
        return money(amount, currency or self.menu.currency, self.language)

    def clock(self, moment: datetime | time) -> str:
        return dates.format_time(
            moment.time() if isinstance(moment, datetime) else moment, "short", locale=self.language
        )

    def day(self, day: date) -> str:
        return dates.format_date(day, self.say("day_pattern"), locale=self.language)

    def moment(self, moment: datetime) -> str:
        """With its weekday and date, so that a misreading shows."""
        return self.say("moment", day=self.day(moment.date()), clock=self.clock(moment))

    def wished_time(self, wish: SetTime) -> str:
        slot = schedule.merge({}, wish, now(), self.menu.hours)
        if "at" in slot:
            return self.moment(schedule.moment_of(slot["at"], now()))
        return self.day(date.fromisoformat(slot["day"])) if slot.get("day") else self.say("button.asap")

    def hours(self) -> str:
        """Days in a row with the same hours are named together."""
        names, rows = dates.get_day_names("abbreviated", locale=self.language), []
        for spans, run in groupby(range(WEEK), self.menu.hours.days.__getitem__):
            days = list(run)
            named = (
                self.say("every_day")
                if len(days) == WEEK
                else "–".join(dict.fromkeys((names[days[0]], names[days[-1]])))
            )
            times = self.all(f"{self.clock(opens)}–{self.clock(closes)}" for opens, closes in spans)
            rows.append(f"{named} {times or self.say('closed')}")
        return self.say("fact_separator").join(rows)

    def name(self, sku: str) -> str:
        return self.menu.name(sku, self.language) if sku in self.menu.dishes else sku

    def priced(self, sku: str) -> str:
        if (dish := self.menu.dishes.get(sku)) is None:
            return sku
        sizes = [f"{name_in(size.names, self.language)} {self.money(dish.price + size.price)}" for size in dish.sizes]
        price = (
            self.say("is_sold_out") if dish.sold_out else self.say("separator").join(sizes) or self.money(dish.price)
        )
        return self.say("priced", dish=self.name(sku), price=price)

    def priced_option(self, option: Option) -> str:
        name = name_in(option.names, self.language)
        return self.say("priced", dish=name, price=f"+{self.money(option.price)}") if option.price else name

    def option(self, sku: str, dish: str = "") -> str:
        dishes = [self.menu.dishes[dish]] if dish in self.menu.dishes else self.menu.dishes.values()
        return next((name_in(each.options[sku].names, self.language) for each in dishes if sku in each.options), sku)

    def wish(self, sku: str, amount: Amount, dish: str = "") -> str:
        return self.say(f"amount.{amount}", option=self.option(sku, dish))

    def dish(self, line: Line) -> str:
        return self.name(line["sku"]) if line["sku"] in self.menu.dishes else line["name"]

    def details(self, line: Line) -> str:
        """Its options, in the menu's order, and its note."""
        listed = list(self.menu.dishes[line["sku"]].options) if line["sku"] in self.menu.dishes else []
        skus = [sku for sku in dict.fromkeys([*listed, *line["options"]]) if sku in line["options"]]
        wishes = [self.wish(sku, line["options"][sku], line["sku"]) for sku in skus]
        return self.say("separator").join(filter(None, [*wishes, line["note"]]))

    def described(self, line: Line) -> str:
        details = self.details(line)
        return self.say("priced", dish=self.dish(line), price=details) if details else self.dish(line)

    def counted(self, line: Line) -> str:
        details = self.details(line)
        key = "counted_with_note" if details else "counted"
        return self.say(key, quantity=line["quantity"], dish=self.dish(line), note=details)

    def time(self, draft: Draft) -> str:
        """Empty until it is settled."""
        if "at" not in draft["time"]:
            return ""
        moment = self.moment(schedule.moment_of(draft["time"]["at"], now()))
        return self.say("asap", moment=moment) if draft["time"].get("asap") else moment

    def fee(self, draft: Draft) -> str:
        return self.money(fee, draft["currency"]) if (fee := Decimal(draft["fee"] or 0)) else ""

    def changes(self, before: Draft | None, draft: Draft) -> str:
        """What a message has changed in a draft."""

        def facts(of: Draft) -> list[str]:
            place = self.say("button.pickup") if of["pickup"] else of["address"]
            return [*map(self.counted, of["lines"]), place, self.time(of), of["phone"], of["note"]]

        old = facts(before) if before else []
        kept = {line["sku"] for line in draft["lines"]}
        gone = [
            self.say("removed", dish=self.dish(line))
            for line in (before["lines"] if before else [])
            if line["sku"] not in kept
        ]
        return self.say("fact_separator").join([*gone, *(fact for fact in facts(draft) if fact and fact not in old)])

    def summary(self, draft: Draft) -> str:
        rows = [
            self.say("row", dish=self.counted(line), amount=self.money(amount_of(line), draft["currency"]))
            for line in draft["lines"]
        ]
        facts = {
            "fee": self.fee(draft),
            "total": self.money(total_of(draft), draft["currency"]),
            "address": "" if draft["pickup"] else draft["address"],
            "pickup" if draft["pickup"] else "time": self.time(draft),
            "phone": draft["phone"],
            "note": draft["note"],
            "allergies": draft["allergies"],
        }
        return "\n".join([*rows, *(self.say(f"fact.{name}", value=value) for name, value in facts.items() if value)])

    def facts(self, order: Order) -> dict[str, object]:
        moment = self.moment(order.deliver_at)
        return {
            "number": order.number,
            "dishes": self.say("separator").join(map(self.counted, draft_of(order, self.language)["lines"])),
            "total": self.money(order.total, order.currency),
            "where": self.say(
                "where.pickup" if order.pickup else "where.delivery", address=order.address, moment=moment
            ),
            "status": translate(f"orders.status.{order.status}", self.language),
        }

    def receipt(self, draft: Draft, order: Order) -> str:
        numbers = [f"#{number}" for number, _ in draft["orders"]]
        more = {"name": order.customer.name, "numbers": self.all(numbers), "count": len(numbers)}
        return self.say(f"receipt.{draft['action']}", **self.facts(order) | more)

    def refusal(self, order: Order) -> str:
        return self.say(f"refused.{order.status}", number=order.number)

    def orders(self, orders: Sequence[Order]) -> str:
        return "\n".join(self.say("listed_order", **self.facts(order)) for order in orders)
