"""Puts a profile together from what the sources say and what the owner has decided."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import TypeVar

from pydantic import BaseModel

from agents.core.locales import DEFAULT_LANGUAGE
from agents.library.shelf import Shelf
from agents.profile.currency import local_currency, only_currency, with_currency
from agents.profile.library_doubts import library_doubts
from agents.profile.merging import merged
from agents.profile.names import ProductNames
from agents.profile.records import (
    KINDS,
    Answer,
    AnyRecord,
    Business,
    Doubt,
    Findings,
    Offer,
    Point,
    Product,
    Profile,
    with_id,
)
from agents.profile.schema import Decision

Model = TypeVar("Model", bound=BaseModel)


def assembled(
    company_name: str, revision: str, shelf: Shelf, found: list[Findings], decisions: Sequence[Decision], today: date
) -> Profile:
    decided = {decision.subject: decision for decision in decisions}
    choices = {decision.subject: decision.value["choice"] for decision in decisions if decision.kind == "doubt"}
    languages = Counter(entry.language for entry in shelf.usable)
    language = max(languages, key=languages.__getitem__, default=DEFAULT_LANGUAGE)
    business = _overruled(_one_business([findings.business for findings in found]), decided.get("business"))
    usable = {entry.id for entry in shelf.usable}
    found = _preferring_the_model(found)

    currency = business.currency or only_currency([product for findings in found for product in findings.products])
    currency = currency or local_currency(business)
    products: list[Product] = []
    doubts: list[Doubt] = []
    for findings in found:
        current = [product for product in findings.products if product.source.passage in usable]
        priced, asked = with_currency(current, currency, language, choices)
        products += priced
        doubts += asked

    records: dict[str, AnyRecord] = {}
    for product, doubt in merged(products, choices):
        records[product.id] = product
        decision = decided.get(product.id)
        if doubt and not (decision and ("price" in decision.fields or decision.value["status"] == "hidden")):
            doubts.append(doubt)
    doubts += library_doubts(shelf)
    names = ProductNames(product.name for product in products)
    for findings in found:
        linked = [_linked(offer, names) for offer in findings.offers] + [_linked(one, names) for one in findings.points]
        for record in map(with_id, [*findings.answers, *linked]):
            records.setdefault(record.id, record)
    for decision in decisions:
        if decision.subject in records:
            records[decision.subject] = _overruled(records[decision.subject], decision)
        elif decision.kind in KINDS and set(decision.fields) - {"status"}:
            # The owner's own record, or one that they edited and its source no longer lists.
            records[decision.subject] = KINDS[decision.kind].model_validate(decision.value)

    def is_current(record: AnyRecord) -> bool:
        if record.status == "hidden" or (isinstance(record, Product) and not record.available):
            return False
        if isinstance(record, Offer) and record.last_day and record.status == "edited":
            return record.last_day >= today
        return record.status == "edited" or record.source.passage in usable

    shown = [record for record in records.values() if is_current(record)]
    defaults = {"name": business.name or company_name, "currency": currency or only_currency(products)}
    edited = frozenset(decided["business"].fields if "business" in decided else ())
    sources = {field: source for field, source in business.sources.items() if field not in edited}
    return Profile.model_construct(
        company_id=shelf.company_id,
        revision=revision,
        language=language,
        business=business.model_copy(update=defaults | {"edited": edited, "sources": sources}),
        products=tuple(record for record in shown if isinstance(record, Product)),
        offers=tuple(record for record in shown if isinstance(record, Offer)),
        answers=tuple(record for record in shown if isinstance(record, Answer)),
        points=tuple(record for record in shown if isinstance(record, Point)),
        doubts=tuple({doubt.id: doubt for doubt in doubts}.values()),
        withheld=tuple(record for record in records.values() if not is_current(record)),
    )


def _preferring_the_model(found: list[Findings]) -> list[Findings]:
    """Where a model found records of a kind in a passage, they stand in place of the built-in engine's."""
    for kind in "products", "offers", "answers", "points":
        records = (record for findings in found for record in getattr(findings, kind))
        if read := {record.source.passage for record in records if record.author == "connected"}:
            kept = (
                [one for one in getattr(findings, kind) if one.author == "connected" or one.source.passage not in read]
                for findings in found
            )
            found = [findings.model_copy(update={kind: own}) for findings, own in zip(found, kept, strict=True)]
    return found


def _linked(record: Offer | Point, names: ProductNames) -> Offer | Point:
    """An offer often stands in one source, and its product in another."""
    named = names.found_in(record.terms if isinstance(record, Offer) else record.text)
    return record.model_copy(update={"products": named}) if named else record


def _one_business(told: Iterable[Business]) -> Business:
    """A site speaks first, then the source that tells most. Phones, emails and addresses add up."""
    ranked = sorted(told, key=lambda business: (not business.site, -len(business.model_dump(exclude_defaults=True))))
    values: dict[str, object] = {}
    for name in Business.model_fields:
        if given := [value for business in ranked if (value := getattr(business, name))]:
            if isinstance(given[0], tuple):
                values[name] = tuple(dict.fromkeys(item for items in given for item in items))
            elif isinstance(given[0], dict):
                values[name] = {key: item for items in reversed(given) for key, item in items.items()}
            else:
                values[name] = given[0]
    return Business.model_validate(values)


def _overruled(found: Model, decision: Decision | None) -> Model:
    if decision is None:
        return found
    owners = type(found).model_validate(decision.value)
    return found.model_copy(update={name: getattr(owners, name) for name in decision.fields})
