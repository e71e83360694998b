"""Suggests topics that a company's profile has the material for."""

from agents.core.locales import translate
from agents.marketing.check.evidence import ProfileIndex
from agents.marketing.choosing import MOST_LISTED, featured_samples, samples
from agents.marketing.listing import tidy
from agents.marketing.points import summary_of
from agents.profile import store
from agents.profile.records import Profile


def for_profile(profile: Profile, language: str) -> list[str]:
    """The best first, in the user's language. A company of which nothing is known has none."""

    def topic(kind: str, **values: str) -> str:
        return translate(f"marketing.topics.{kind}", language, **values)

    families = store.derived(profile, ProfileIndex).families
    names = dict.fromkeys(product.name for product in samples(profile, 2))
    topics = [topic("product", name=tidy(name)) for name in names]
    if 1 < len(families) <= MOST_LISTED // 2:
        topics.insert(0 if len(families) <= 6 else len(topics), topic("all"))
    if summary_of(profile):
        topics.insert(len(topics) if featured_samples(profile) else 0, topic("company"))
    if profile.records or profile.business.summary:
        topics += [topic("welcome"), topic("review")]
    return topics
