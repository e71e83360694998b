"""The bot's tools. Each works on one customer's orders, and that customer comes from the run's context."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy import select
from sqlalchemy.orm import Session

from agents.core.database import reading, writing
from agents.core.locales import Problem
from agents.core.settings import now
from agents.orders.menu import locked_shop
from agents.orders.schema import Confirmation, Customer, FoodItem, Order, OrderLine, Shop
from agents.orders.state import Draft

RECENT = 20  # orders that a customer can mean without giving their number


class Refused(Exception):
    """The order has moved on since the draft was made."""

    def __init__(self, order: Order) -> None:
        self.order = order


def orders_of(customer: Customer, limit: int | None = None, *, number: int | None = None) -> list[Order]:
    """Newest first."""
    query = select(Order).filter_by(customer_id=customer.id).order_by(Order.number.desc()).limit(limit)
    with reading() as session:
        return list(session.scalars(query if number is None else query.where(Order.number == min(number, 2**31 - 1))))


def written(customer: Customer, key: str) -> Order | None:
    with reading() as session:
        return _written(session, customer, key)


def write(customer: Customer, draft: Draft) -> Order:
    """Carry out a confirmed draft. However often it is called, and from however many processes, it does so once."""
    with writing() as session:
        shop = locked_shop(session, customer.company_id)
        if order := _written(session, customer, draft["key"]):
            return order
        if draft["action"] == "place":
            shop.last_number += 1
            order = Order(company_id=shop.company_id, number=shop.last_number)
            order.customer = session.get_one(Customer, customer.id)
            order.status, order.currency, order.placed_at = "placed", draft["currency"], now()
        else:
            for number, version in draft["orders"]:
                order = session.scalars(select(Order).filter_by(customer_id=customer.id, number=number)).one()
                if order.status != "placed" or order.version != version:
                    session.expunge_all()  # it must outlive the rollback
                    raise Refused(order)
                order.version += 1
                order.status = "cancelled" if draft["action"] == "cancel" else "placed"
        assert order is not None
        if draft["action"] != "cancel":
            _fill(session, shop, order, draft)
        session.add(order)
        session.flush()
        session.add(Confirmation(key=draft["key"], order_id=order.id))
    return order


def _written(session: Session, customer: Customer, key: str) -> Order | None:
    order_id = session.scalar(select(Confirmation.order_id).filter_by(key=key))
    return session.scalar(select(Order).filter_by(id=order_id, customer_id=customer.id)) if order_id else None


def _fill(session: Session, shop: Shop, order: Order, draft: Draft) -> None:
    wanted = FoodItem.sku.in_([line["skus"][0] for line in draft["lines"]])
    items = {
        item.sku: item for item in session.scalars(select(FoodItem).filter_by(company_id=shop.company_id).where(wanted))
    }
    names = {line.food_item.sku: line.names for line in order.lines}
    lines = []
    for line in draft["lines"]:
        item, price = items[line["skus"][0]], Decimal(line["price"])
        if not line["agreed"] and (item.position is None or item.price != price or shop.currency != order.currency):
            raise Problem("orders.problems.menu_changed")  # in the instant since the draft was last checked
        kept = names[item.sku] if line["agreed"] else item.names
        lines.append(OrderLine(food_item=item, names=kept, price=price, quantity=line["quantity"], note=line["note"]))
    order.lines = lines
    order.address, order.phone, order.note = draft["address"], draft["phone"], draft["note"]
    order.deliver_at = datetime.fromisoformat(draft["time"]["at"]).astimezone(now().tzinfo)
