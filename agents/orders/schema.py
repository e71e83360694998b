"""The order bot's tables."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, TypedDict

from sqlalchemy import JSON, BigInteger, CheckConstraint, Dialect, ForeignKey, Index, String, TypeDecorator
from sqlalchemy import UniqueConstraint as Unique
from sqlalchemy.orm import Mapped, mapped_column, relationship

from agents.core.database import Base, CompanyId
from agents.orders.menu import Amount, Names

Status = Literal["placed", "preparing", "ready", "delivered", "cancelled"]  # a delivery that is ready is on its way
OPEN: tuple[Status, ...] = ("placed", "preparing", "ready")
Reason = Literal["allergy", "question", "person"]


class Thousandths(TypeDecorator[Decimal]):
    """An amount of money as a whole number. No currency has more than three decimals, so one scale suits them all."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> int | None:
        return None if value is None else int(value * 1000)

    def process_result_value(self, value: int | None, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value) / 1000


Money = Annotated[Decimal, mapped_column(Thousandths)]
CustomerId = Annotated[int, mapped_column(ForeignKey("customers.id", ondelete="CASCADE"))]


class Shop(Base):
    """A company's terms. Every write of its menu or orders locks this row first, so that writes never overlap."""

    __tablename__ = "shops"

    company_id: Mapped[CompanyId] = mapped_column(primary_key=True)
    currency: Mapped[str]
    rules: Mapped[dict[str, Any]] = mapped_column(JSON)  # a `Rules`
    groups: Mapped[list[Any]] = mapped_column(JSON, default=list, deferred=True)  # the shared `OptionGroup`s
    revision: Mapped[str]  # new whenever the menu or the rules change
    last_number: Mapped[int] = mapped_column(default=0)
    link: Mapped[str | None] = mapped_column(unique=True)  # the secret in the customers' link, while it is open


class Customer(Base):
    __tablename__ = "customers"
    __table_args__ = (Unique("company_id", "lookup"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]
    name: Mapped[str]
    lookup: Mapped[str]  # the folded name, or the id in the cookie of one who came by the link


class FoodItem(Base):
    __tablename__ = "food_items"
    __table_args__ = (Unique("company_id", "sku"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]
    sku: Mapped[str]
    names: Mapped[Names] = mapped_column(JSON)
    aliases: Mapped[list[str]] = mapped_column(JSON)
    price: Mapped[Money]
    position: Mapped[int | None]  # None once it is off the menu, and stays only for past orders
    category: Mapped[str] = mapped_column(server_default="")
    description: Mapped[str] = mapped_column(server_default="")
    sold_out: Mapped[bool] = mapped_column(server_default="0")
    product: Mapped[str] = mapped_column(server_default="")
    sizes: Mapped[list[Any]] = mapped_column(JSON, server_default="[]")  # `Option`s
    groups: Mapped[list[str]] = mapped_column(JSON, server_default="[]")  # the names of the shop's shared groups


class Order(Base):
    __tablename__ = "orders"
    __table_args__ = (
        Unique("company_id", "number"),
        Index(None, "customer_id", "number"),
        Index(None, "company_id", "status", "deliver_at"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]
    number: Mapped[int]  # what people see, counted for each company
    customer_id: Mapped[CustomerId]
    status: Mapped[Status] = mapped_column(String)
    pickup: Mapped[bool] = mapped_column(server_default="0")
    address: Mapped[str]
    phone: Mapped[str]
    note: Mapped[str]
    allergies: Mapped[str] = mapped_column(server_default="")
    currency: Mapped[str]
    fee: Mapped[Money] = mapped_column(server_default="0")
    deliver_at: Mapped[datetime]  # or when it is picked up
    placed_at: Mapped[datetime]
    version: Mapped[int] = mapped_column(default=1)  # a change applies only to the version that it was drafted on
    moved_from: Mapped[Status | None] = mapped_column(String)  # before the kitchen's last move, which can be undone
    moved_at: Mapped[datetime | None]

    customer: Mapped[Customer] = relationship(lazy="joined", innerjoin=True)
    lines: Mapped[list["OrderLine"]] = relationship(
        lazy="selectin", cascade="all, delete-orphan", order_by="OrderLine.id"
    )

    @property
    def total(self) -> Decimal:
        return sum((line.price * line.quantity for line in self.lines), self.fee)


class LineOption(TypedDict):
    sku: str
    names: Names
    amount: Amount


class OrderLine(Base):
    """Its names, options and price are those of the time of ordering."""

    __tablename__ = "order_lines"
    __table_args__ = (CheckConstraint("quantity > 0", name="quantity"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id", ondelete="CASCADE"), index=True)
    food_item_id: Mapped[int] = mapped_column(ForeignKey("food_items.id", ondelete="CASCADE"), index=True)
    names: Mapped[Names] = mapped_column(JSON)
    options: Mapped[list[LineOption]] = mapped_column(JSON, server_default="[]")
    price: Mapped[Money]  # of one, with its options
    quantity: Mapped[int]
    note: Mapped[str]

    food_item: Mapped[FoodItem] = relationship(lazy="joined", innerjoin=True)

    @property
    def sku(self) -> str:
        return self.food_item.sku

    @property
    def chosen(self) -> dict[str, Amount]:
        return {option["sku"]: option["amount"] for option in self.options}


class Confirmation(Base):
    """A draft that has been written. Its key is why no draft can be written twice."""

    __tablename__ = "confirmations"

    key: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id", ondelete="CASCADE"), index=True)


class StaffCall(Base):
    """Something that a customer asked, and that only a person can answer."""

    __tablename__ = "staff_calls"

    id: Mapped[int] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]
    customer_id: Mapped[CustomerId] = mapped_column(index=True)
    reason: Mapped[Reason] = mapped_column(String)
    text: Mapped[str]
    called_at: Mapped[datetime]
    reply: Mapped[str | None]  # None while it waits; empty if it was dealt with in person

    customer: Mapped[Customer] = relationship(lazy="joined", innerjoin=True)
