"""Puts a profile together from what the sources say and what the owner has decided."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TypeVar

from pydantic import BaseModel

from agents.core.locales import DEFAULT_LANGUAGE
from agents.library.shelf import Shelf
from agents.profile.currency import in_local_money, local_currency, only_currency, with_currency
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
    business = _business([findings.business for findings in found], decided.get("business"))
    usable = {entry.id for entry in shelf.usable}
    found = _preferring_the_model(found)

    local = business.currency or local_currency(business)
    listed = [[in_local_money(product, local) for product in findings.products] for findings in found]
    currency = business.currency or only_currency([product for some in listed for product in some]) or local
    products: list[Product] = []
    doubts: list[Doubt] = []
    for some in listed:
        current = [product for product in some if product.source.passage in usable]
        priced, asked = with_currency(current, currency, language, choices)
        products += priced
        doubts += asked

    records: dict[str, AnyRecord] = {}
    for product, doubt in merged(products, choices):
        records[product.id] = product
        if doubt and not _settles_price(decided.get(product.id)):
            doubts.append(doubt)
    for record in _other_records(found, ProductNames(product.name for product in products)):
        records.setdefault(record.id, record)
    _apply(decisions, records)

    shown = [record for record in records.values() if _is_shown(record, usable, today)]
    defaults = {"name": business.name or company_name, "currency": currency or only_currency(products)}
    return Profile.model_construct(
        company_id=shelf.company_id,
        revision=revision,
        language=language,
        business=business.model_copy(update=defaults),
        products=tuple(record for record in shown if isinstance(record, Product)),
        offers=tuple(record for record in shown if isinstance(record, Offer)),
        answers=tuple(record for record in shown if isinstance(record, Answer)),
        points=tuple(record for record in shown if isinstance(record, Point)),
        doubts=tuple({doubt.id: doubt for doubt in [*doubts, *library_doubts(shelf)]}.values()),
        withheld=tuple(record for record in records.values() if not _is_shown(record, usable, today)),
    )


def _settles_price(decision: Decision | None) -> bool:
    """Whether the owner has set the product's price or hidden it, which leaves nothing to ask."""
    return decision is not None and ("price" in decision.fields or decision.value["status"] == "hidden")


def _other_records(found: list[Findings], names: ProductNames) -> Iterator[AnyRecord]:
    for findings in found:
        yield from map(with_id, findings.answers)
        yield from (with_id(_with_products_named(offer, names)) for offer in findings.offers)
        yield from (with_id(_with_products_named(point, names)) for point in findings.points)


def _apply(decisions: Sequence[Decision], records: dict[str, AnyRecord]) -> None:
    for decision in decisions:
        if decision.subject in records:
            records[decision.subject] = _with_decision(records[decision.subject], decision)
        elif decision.kind in KINDS and set(decision.fields) - {"status"}:
            # The owner's own record, or one that they edited and its source no longer lists.
            records[decision.subject] = KINDS[decision.kind].model_validate(decision.value)


def _is_shown(record: AnyRecord, usable_passages: set[int], today: date) -> bool:
    if record.status == "hidden" or (isinstance(record, Product) and not record.available):
        return False
    if isinstance(record, Offer) and record.last_day and record.status == "edited":
        return record.last_day >= today
    return record.status == "edited" or record.source.passage in usable_passages


def _business(found: list[Business], decision: Decision | None) -> Business:
    business = _with_decision(_merged_business(found), decision)
    edited = frozenset(decision.fields if decision else ())
    sources = {field: source for field, source in business.sources.items() if field not in edited}
    return business.model_copy(update={"edited": edited, "sources": sources})


def _preferring_the_model(found: list[Findings]) -> list[Findings]:
    """Drop the built-in engine's records of a kind from each passage in which a model found that kind."""
    for kind in "products", "offers", "answers", "points":
        records = (record for findings in found for record in getattr(findings, kind))
        if read := {record.source.passage for record in records if record.author == "connected"}:
            kept = (
                [one for one in getattr(findings, kind) if one.author == "connected" or one.source.passage not in read]
                for findings in found
            )
            found = [findings.model_copy(update={kind: own}) for findings, own in zip(found, kept, strict=True)]
    return found


def _with_products_named(record: Offer | Point, names: ProductNames) -> Offer | Point:
    """Link a record to the products that it names, which may come from another source."""
    named = names.found_in(record.terms if isinstance(record, Offer) else record.text)
    return record.model_copy(update={"products": named}) if named else record


def _merged_business(businesses: Iterable[Business]) -> Business:
    """Each field comes from a site if one has it, and else from the fullest source. Lists are joined."""
    ranked = sorted(
        businesses, key=lambda business: (not business.site, -len(business.model_dump(exclude_defaults=True)))
    )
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


def _with_decision(found: Model, decision: Decision | None) -> Model:
    if decision is None:
        return found
    owners = type(found).model_validate(decision.value)
    return found.model_copy(update={name: getattr(owners, name) for name in decision.fields})
