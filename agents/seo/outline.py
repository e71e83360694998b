"""A crawled site as its owner thinks of it: whose it is, which pages it has, and what each is for."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote

from agents.core import companies
from agents.core.text import fold
from agents.crawler import urls
from agents.crawler.page import Page
from agents.crawler.site import Site
from agents.seo import cues, demo, details
from agents.seo.text import display_width

if TYPE_CHECKING:
    from agents.profile.records import Product, Profile

Role = Literal["home", "selling", "other", "service"]
ROLES: tuple[Role, ...] = ("home", "selling", "other", "service")  # the most valuable first
_TITLE_PARTS = re.compile(r"\s+[-–—:»]\s+|\s*[|｜·•]\s*")
_SOLD = re.compile(r'"@type"\s*:\s*"(?:Product|Offer|Service|Menu)"')
# Only a sign that a page sells: the price parser takes longer to set up than a small site takes to check.
_PRICE = re.compile(r"[$£€¥￥] ?\d[\d.,]*|\d[\d.,]* ?(?:[€₫元]|đ\b|đồng|VN[DĐ])", re.IGNORECASE)
_ARCHIVE = re.compile(r"/20\d\d(?:/\d\d){0,2}/?$")  # a blog's posts by date
_ENDING = re.compile(r"(?:/(?:index|default))?(?:\.(?:html?|php|aspx?))?/?$")


def without_ending(url: str) -> str:
    """The same for /menu, /menu/, /menu.html and /menu/index.html."""
    return url if "?" in url else urls.home(url)[:-1] + _ENDING.sub("", urls.path(url), count=1)


def slug(url: str) -> str:
    """The last part of an address, as words."""
    last = urls.path(f"{without_ending(url.partition('?')[0])}/").rstrip("/").rpartition("/")[2]
    return " ".join(re.split(r"[-_+ ]+", unquote(last)))


def title_parts(title: str) -> list[str]:
    return [part for part in _TITLE_PARTS.split(title) if part]


def _preferred(site: Site, home: Page | None) -> dict[str, str]:
    """For each page, the address to keep among its copies: the same text at /menu, /menu/ and /menu.html."""
    copies = defaultdict(list)
    for page in site.pages:
        copies[without_ending(page.url), page.main_text.packed].append(page)

    def rank(page: Page) -> tuple[bool, bool, bool, bool, int]:
        translated = any(link.url == page.url for link in page.alternates)
        named = page.canonical == page.url and page.canonicals
        return not translated, page is not home, not named, page.url not in site.listed, site.clicks.get(page.url, 999)

    kept = [(min(group, key=rank) if len(group) > 1 else group[0], group) for group in copies.values()]
    return {page.url: best.url for best, group in kept for page in group}


class Outline:
    def __init__(self, site: Site, profile: "Profile | None" = None) -> None:
        self.site = site
        home = site.trail(site.home).page
        self.preferred = _preferred(site, home)  # for each page, the address to keep among its copies
        self.home = home and site.trail(self.preferred.get(home.url, home.url)).page
        self.profile = profile if profile and self._describes_site(profile) else None
        self._roles: dict[str, Role] = {}

    @cached_property
    def name(self) -> str:
        """The business's name; empty if the site does not give it away."""
        if self.profile and self.profile.business.name:
            return self.profile.business.name
        from agents.profile.finding.business_name import name_from

        first = [page for page in dict.fromkeys([self.home, *self._distinct[:12]]) if page]
        lines = str(first[0].lines).splitlines() if first else []
        places = {
            "site_names": [page.site_name for page in first[:1]],
            "titles": [page.title for page in first],
            "copyrights": [line for line in lines if "©" in line][:2],
        }
        return name_from(places, self.site.home, " ".join(lines))

    @cached_property
    def pages(self) -> list[Page]:
        """One for each set of copies, the most valuable first."""
        return sorted(self._distinct, key=lambda page: ROLES.index(self.role(page.url)))

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """What the links to each address call it, the commonest first."""
        links = Counter(link for page in self.site.pages[:50] for link in page.links.items())
        found = defaultdict(list)
        for (link, text), _ in links.most_common():
            if self.site.scope.holds(link) and cues.is_descriptive(text):
                url = self.site.trail(link).url
                found[self.preferred.get(url, url)].append(text)
        return dict(found)

    @cached_property
    def details(self) -> details.Details:
        return details.read(self._distinct, self.profile.business.addresses if self.profile else ())

    def role(self, url: str) -> Role:
        if url not in self._roles:
            self._roles[url] = self._role(url)
        return self._roles[url]

    def subjects(self, page: Page) -> list[str]:
        """The names of a page that are not the template's, the best first."""
        headings = [text for _, text in page.headings[:3]]
        written = [*page.main_headings[:1], *title_parts(page.title)]
        if page is not self.home:  # the home page's title is often the default for the others
            general = title_parts(self.home.title) if self.home else []
            written = [text for text in written if self.is_own(text) and text not in general]
        names = [*written, self.label(page.url), *filter(self.is_own, headings)]
        names.append(slug(page.url).capitalize())
        telling = (name for name in dict.fromkeys(names) if cues.is_descriptive(name) and "@" not in name)
        return [name for name in telling if fold(name) != fold(self.name)]

    def label(self, url: str) -> str:
        """What links most often call a page; "Click for prices" is no name."""
        return next((text for text in self.labels.get(url, []) if not cues.says(text, "instruction")), "")

    def is_own(self, text: str) -> bool:
        """Whether a heading, a paragraph or a part of a title stands on few pages, and so is not the template's."""
        return self._text_counts[text] <= max(1, len(self._distinct[:100]) // 4)

    def is_own_link(self, text: str) -> bool:
        return self._link_text_counts[text] <= max(1, len(self._distinct[:100]) // 4)

    def products_on(self, page: Page) -> list["Product"]:
        """The profile's products that were read from a page, or that link to it."""
        return self._products.get(urls.path(without_ending(page.url) + "/"), [])

    @cached_property
    def _distinct(self) -> list[Page]:
        shown = (page for page in self.site.pages if not (page.refresh_is_instant or page.is_empty))
        return [page for page in shown if self.preferred[page.url] == page.url]

    @cached_property
    def _text_counts(self) -> Counter[str]:
        def texts(page: Page) -> set[str]:
            headings = (text for _, text in page.headings[:60])
            return {*title_parts(page.title), *headings, *str(page.paragraphs).splitlines()}

        inner = (page for page in self._distinct[:100] if page is not self.home)  # which repeats the others' headings
        return Counter(text for page in inner for text in texts(page))

    @cached_property
    def _link_text_counts(self) -> Counter[str]:
        return Counter(text for page in self._distinct[:100] for text in set(page.link_texts[:200]))

    @cached_property
    def _products(self) -> dict[str, list["Product"]]:
        found = defaultdict(list)
        for product in self.profile.products if self.profile else ():
            if url := next(filter(urls.is_web, map(str, (product.link, product.source.url))), ""):
                found[urls.path(without_ending(urls.resolve(url, url) or self.site.home) + "/")].append(product)
        return found

    @cached_property
    def _priced(self) -> set[Page]:
        """The first pages that show a price. A figure on most of them, such as the basket's total, does not count."""
        openings = {page: str(page.main_text)[:2500] for page in self._distinct[:40]}
        prices = {page: set(_PRICE.findall(text)) for page, text in openings.items()}
        spread = Counter(figure for figures in prices.values() for figure in figures)
        return {page for page in prices if any(spread[figure] <= max(1, len(prices) / 2) for figure in prices[page])}

    def _role(self, url: str) -> Role:
        page = self.site.trail(url).page
        if url == self.site.home or (self.home and self.preferred.get(url) == self.home.url):
            return "home"
        address = " ".join(re.split(r"[\W_]+", unquote(urls.path(url))))
        if cues.says(address, "roles.service") or _ARCHIVE.search(url):
            return "service"
        if cues.says(" ".join([address, *self.labels.get(url, [])[:1]]), "roles.selling"):
            return "selling"
        return "selling" if page and self._sells(page) else "other"

    def _sells(self, page: Page) -> bool:
        if self.products_on(page) or any(_SOLD.search(str(block)) for block in page.json_ld):
            return True
        return page in self._priced

    def _describes_site(self, profile: "Profile") -> bool:
        """Whether the profile is this site's. An owner may audit a rival, who must not get their name and prices."""
        business, home = profile.business, self.home
        if business.site and self.site.scope.holds(urls.resolve(business.site, "/") or ""):
            return True
        shown = f"{home.title} {home.site_name} {home.main_headings} {home.other_text}" if home else ""
        return display_width(business.name) > 3 and fold(business.name) in fold(shown)


def outline_for(company_id: str, site: Site) -> Outline:
    """The outline with the company's profile. A sample company's profile is loaded only for the demo site."""
    if not site.pages or (companies.get(company_id).sample and not demo.name_of(site.home)):
        return Outline(site)
    from agents.profile import store  # slow to import

    return Outline(site, store.load(company_id))
