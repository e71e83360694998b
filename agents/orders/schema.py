"""The order bot's tables."""

from datetime import datetime, time
from decimal import Decimal
from typing import Annotated, Literal

from sqlalchemy import JSON, BigInteger, CheckConstraint, Dialect, ForeignKey, Index, String, TypeDecorator
from sqlalchemy import UniqueConstraint as Unique
from sqlalchemy.orm import Mapped, mapped_column, relationship

from agents.core.database import Base, CompanyId

Status = Literal["placed", "preparing", "delivered", "cancelled"]
OPEN: tuple[Status, ...] = ("placed", "preparing")


class Thousandths(TypeDecorator[Decimal]):
    """An amount of money as a whole number. No currency has more than three decimals, so one scale suits them all."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> int | None:
        return None if value is None else int(value * 1000)

    def process_result_value(self, value: int | None, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value) / 1000


Money = Annotated[Decimal, mapped_column(Thousandths)]
Names = Annotated[dict[str, str], mapped_column(JSON)]  # by language; the first serves any language that is missing


class Shop(Base):
    """A company's terms. Every write of its menu or orders locks this row first, and so takes its turn."""

    __tablename__ = "shops"

    company_id: Mapped[CompanyId] = mapped_column(primary_key=True)
    currency: Mapped[str]
    opens: Mapped[time]
    closes: Mapped[time]
    revision: Mapped[str]  # new whenever the menu or the terms change
    last_number: Mapped[int] = mapped_column(default=0)


class Customer(Base):
    __tablename__ = "customers"
    __table_args__ = (Unique("company_id", "lookup"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]
    name: Mapped[str]
    lookup: Mapped[str]  # the folded name


class FoodItem(Base):
    __tablename__ = "food_items"
    __table_args__ = (Unique("company_id", "sku"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    company_id: Mapped[CompanyId]
    sku: Mapped[str]
    names: Mapped[Names]
    aliases: Mapped[list[str]] = mapped_column(JSON)
    price: Mapped[Money]
    position: Mapped[int | None]  # None once it is off the menu, and stays only for past orders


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
    customer_id: Mapped[int] = mapped_column(ForeignKey("customers.id", ondelete="CASCADE"))
    status: Mapped[Status] = mapped_column(String)
    address: Mapped[str]
    phone: Mapped[str]
    note: Mapped[str]
    currency: Mapped[str]
    deliver_at: Mapped[datetime]
    placed_at: Mapped[datetime]
    version: Mapped[int] = mapped_column(default=1)  # a change applies only to the version that it was drafted on

    customer: Mapped[Customer] = relationship(lazy="joined", innerjoin=True)
    lines: Mapped[list["OrderLine"]] = relationship(
        lazy="selectin", cascade="all, delete-orphan", order_by="OrderLine.id"
    )

    @property
    def total(self) -> Decimal:
        return sum((line.price * line.quantity for line in self.lines), Decimal())


class OrderLine(Base):
    __tablename__ = "order_lines"
    __table_args__ = (CheckConstraint("quantity > 0", name="quantity"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id", ondelete="CASCADE"), index=True)
    food_item_id: Mapped[int] = mapped_column(ForeignKey("food_items.id", ondelete="CASCADE"), index=True)
    names: Mapped[Names]  # these two as they were at the time of ordering
    price: Mapped[Money]
    quantity: Mapped[int]
    note: Mapped[str]

    food_item: Mapped[FoodItem] = relationship(lazy="joined", innerjoin=True)


class Confirmation(Base):
    """A draft that has been written. Its key is why no draft can be written twice."""

    __tablename__ = "confirmations"

    key: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id", ondelete="CASCADE"), index=True)
