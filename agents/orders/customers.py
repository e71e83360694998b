"""A company's customers: those whom the presenter signs in by name, and those who come by the shop's link."""

from sqlalchemy import func, select, update

from agents.core.database import reading, writing
from agents.core.locales import Problem, translate
from agents.core.text import fold
from agents.orders import shop
from agents.orders.schema import Customer

MAX_NAME = 60
LISTED = 100
# Starts the `lookup` of a customer who came by the link. A folded name has no tab, so no typed name can match it.
_BY_LINK = "\t"


def named(company_id: str, name: str) -> Customer:
    """The customer of that name, in any letter case. A new name makes one."""
    name = _checked(name)
    if customer := find(company_id, name):
        return customer
    query = select(Customer).filter_by(company_id=company_id, lookup=fold(name))
    shop.set_up(company_id)
    with writing() as session:
        shop.locked(session, company_id)
        customer = session.scalar(query) or Customer(company_id=company_id, name=name, lookup=fold(name))
        session.add(customer)
    return customer


def find(company_id: str, name: str) -> Customer | None:
    with reading() as session:
        return session.scalar(select(Customer).filter_by(company_id=company_id, lookup=fold(name.replace("\0", ""))))


def names(company_id: str) -> list[str]:
    """The first few who can be signed in by name."""
    query = select(Customer.name).filter_by(company_id=company_id).where(~Customer.lookup.startswith(_BY_LINK))
    with reading() as session:
        return list(session.scalars(query.order_by(Customer.id).limit(LISTED)))


def by_link(company_id: str, visitor: str) -> Customer | None:
    with reading() as session:
        return session.scalar(select(Customer).filter_by(company_id=company_id, lookup=_BY_LINK + visitor))


def add_by_link(company_id: str, visitor: str, language: str) -> Customer:
    """Numbered, so that the kitchen can call out one who gives no name."""
    everyone = select(func.count()).where(Customer.company_id == company_id, Customer.lookup.startswith(_BY_LINK))
    shop.set_up(company_id)
    with writing() as session:
        shop.locked(session, company_id)
        customer = session.scalar(select(Customer).filter_by(company_id=company_id, lookup=_BY_LINK + visitor))
        if customer is None:
            name = translate("shop.link.customer", language, number=session.scalars(everyone).one() + 1)
            session.add(customer := Customer(company_id=company_id, name=name, lookup=_BY_LINK + visitor))
    return customer


def rename(customer: Customer, name: str) -> None:
    """Changes what their tickets say, and not who they are."""
    customer.name = _checked(name)
    with writing() as session:
        session.execute(update(Customer).filter_by(id=customer.id).values(name=customer.name))


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise Problem("shop.problems.bad_customer", limit=MAX_NAME)
    return name
