"""Suggests what to try the agents on, from the company's own profile."""

from agents.core.encoder import encode
from agents.core.locales import grammar, translate
from agents.profile import store
from agents.profile.records import Profile
from agents.profile.terms import WORDS

_SAMPLE = 24  # products
_NEAR = 0.45  # a cosine
_FOOD_SHARE = 0.4


def question(profile: Profile, language: str) -> str:
    """A customer's question that the profile can answer."""
    priced = [product for product in profile.products if product.price]
    if product := max(priced[:40], key=lambda one: (len(one.name) < 36, bool(one.description)), default=None):
        return translate("profile.questions.price", language, name=product.name)
    if profile.answers:
        return profile.answers[0].question
    business = profile.business
    subject = "hours" if business.hours else "address" if business.addresses else "phone"
    return translate(f"profile.questions.{subject}", language)


def sells_food(profile: Profile) -> bool:
    """Whether enough of the priced products are close in meaning to food and drink."""
    return store.derived(profile, _sells_food)


def _sells_food(profile: Profile) -> bool:
    names = list(dict.fromkeys(f"{one.category} {one.name}".strip().lower() for one in profile.products if one.price))
    if not names:
        return False
    food, other = (grammar("profile", "en")["trades"][kind] for kind in ("food", "other"))
    nearness = encode(names[:: len(names) // _SAMPLE + 1]) @ encode([*food, *other]).T
    is_food = (nearness.argmax(axis=1) < len(food)) & (nearness.max(axis=1) > _NEAR)
    # Set menus and house names say little to the encoder, so a place that calls itself an eatery needs fewer dishes.
    signs = {profile.business.name, profile.business.summary, *(one.source.url for one in profile.products[:_SAMPLE])}
    is_eatery = any(WORDS.has("eatery", sign.replace("-", " ")) for sign in signs)
    return bool(is_food.mean() >= (_FOOD_SHARE / 4 if is_eatery else _FOOD_SHARE))
