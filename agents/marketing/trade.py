"""What kind of thing a company sells, which decides whether its readers order, book or sign up."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from agents.core.encoder import Vectors, encode
from agents.core.locales import grammar
from agents.profile import store
from agents.profile.records import Product, Profile

_SAMPLE = 8  # products that stand for the company
_OWN_TRADE_LEAD = 0.3  # by which the products' trade must lead the company's
_MARGIN = 0.03  # by which the nearest trade must lead; otherwise the wording suits any trade


def trade_of(profile: Profile, products: Sequence[Product]) -> str:
    """The company's trade, unless these products clearly belong to another, as a coffee roaster's class does."""
    company = store.derived(profile, _of_company)
    own = _nearness(tuple(_described(product) for product in products[:3])) if products else company
    nearness = own if own.max() - own[company.argmax()] >= _OWN_TRADE_LEAD else (2 * company + own) / 3
    second, best = np.argsort(nearness)[-2:]
    return list(_examples())[best] if nearness[best] - nearness[second] >= _MARGIN else "other"


def _of_company(profile: Profile) -> Vectors:
    some = profile.products[:: len(profile.products) // _SAMPLE + 1]
    summary = profile.business.summary or " ".join(point.text for point in profile.points[:2])
    about = f"{profile.business.name}. {summary[:150]}".lower()
    whole = _nearness((about,))
    return (whole + _nearness(tuple(map(_described, some)))) / 2 if some else whole


def _described(product: Product) -> str:
    unit = product.price.unit if product.price else ""
    return " ".join(filter(None, (product.category, product.name, unit, product.description[:50]))).lower()


@lru_cache(maxsize=256)
def _nearness(texts: tuple[str, ...]) -> Vectors:
    """The texts' mean cosine with the nearest example of each trade."""
    vectors = encode(texts, lean=True)
    return np.array([(vectors @ examples.T).max(axis=1).mean() for examples in _examples().values()])


@cache
def _examples() -> dict[str, Vectors]:
    """The encoder reads any language, so only the English grammar has examples."""
    trades = grammar("marketing", "en")["trades"]
    return {trade: encode(" ".join(examples.split()).split(", "), lean=True) for trade, examples in trades.items()}
