"""The address to which each broken or redirected link should lead."""

from collections.abc import Iterator

from agents.crawler import urls
from agents.seo.checks import Finding
from agents.seo.fixes.fix import Fix
from agents.seo.outline import Outline, slug, without_ending
from agents.seo.text import plain_words

MAX_LINKS = 100
_MAX_CANDIDATES = 2000
_ALIKE = 80  # of 100: a slip of the keys, or a word more or less


def fixes(outline: Outline, findings: list[Finding]) -> Iterator[Fix]:
    site = outline.site
    names: dict[str, str] = {}
    for link, check in list(_faulty_links(outline, findings).items())[:MAX_LINKS]:
        if check == "link-internal-redirect":
            found = site.trail(link)
            target = found.url if found.hops and found.status == 200 and not site.redirect(found.url) else ""
            if not site.scope.holds(target) or outline.role(target) == "service":  # such as a redirect to a login
                continue
        else:
            names = names or _names(outline)
            target = _likeliest(outline, link, names)
        yield Fix("link", link, target, [check] if target else [], site.show(link), target and site.show(target))


def _faulty_links(outline: Outline, findings: list[Finding]) -> dict[str, str]:
    found: dict[str, str] = {}
    for check in "link-internal-broken", "link-internal-redirect":
        for item in dict.fromkeys(item for finding in findings if finding.check == check for item in finding.items):
            if link := urls.resolve(outline.site.home, item):
                found.setdefault(link, check)
    return found


def _names(outline: Outline) -> dict[str, str]:
    """The address of each working page, by each name that it goes by."""
    names: dict[str, str] = {}
    for page in outline.pages[:_MAX_CANDIDATES]:
        for name in slug(page.url), *outline.labels.get(page.url, [])[:3], *page.main_headings[:1]:
            names.setdefault(plain_words(name), page.url)
    return {name: url for name, url in names.items() if name and outline.role(url) != "home"}


def _likeliest(outline: Outline, link: str, names: dict[str, str]) -> str:
    """The working page that a broken link most likely meant. Empty if none is close, as a wrong one hides the fault."""
    from rapidfuzz import fuzz, process

    if "?" in link:  # its query says which page is meant
        return ""
    if same := [page.url for page in outline.pages if without_ending(page.url).lower() == without_ending(link).lower()]:
        return same[0]
    if "." in slug(link) or outline.site.trail(link).status not in (404, 410):  # a file, or a page to be mended
        return ""
    asked = filter(None, map(plain_words, [slug(link), *outline.labels.get(link, [])[:2]]))
    matches = [
        match
        for name in asked
        for match in process.extract(name, list(names), scorer=fuzz.token_sort_ratio, score_cutoff=_ALIKE)
        if _has_no_swapped_word(name, match[0])
    ]
    return names[max(matches, key=lambda match: match[1])[0]] if matches else ""


def _has_no_swapped_word(one: str, other: str) -> bool:
    """Names may differ by a typo or an extra word, but "tours of Hanoi" does not replace "tours of Halong"."""
    from rapidfuzz import fuzz

    own, others = (
        " ".join(word for word in a.split() if word not in b.split()) for a, b in ((one, other), (other, one))
    )
    return not (own and others) or (fuzz.ratio(own, others) >= 75 and not any(map(str.isdigit, own + others)))
