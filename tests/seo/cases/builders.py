"""What the cases of the checks are made of."""

import random
from typing import NamedTuple

from tests.seo.sites import Route, links, moved, page


class Case(NamedTuple):
    check: str
    trips: dict | str  # routes, or just the home page
    passes: dict | str
    where: str = "/"  # the paths on which the fault stands


def headed(head):
    return page(head=head)


def sent(body=None, **headers):
    return {"/": Route(body or page(), headers={name.replace("_", "-"): value for name, value in headers.items()})}


def to(route, **more):
    """The home page links to /a."""
    return {"/": page(links("/a"), title="The home page here"), "/a": route} | {f"/{k}": v for k, v in more.items()}


def robots(text, **more):
    return to(page(), **more) | {"/robots.txt": text}


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def canonical(*hrefs):
    return headed("".join(f'<link rel="canonical" href="{href}">' for href in hrefs))


def hreflang(*pairs, **options):
    tags = (f'<link rel="alternate" hreflang="{code}" href="{href}">' for code, href in map(str.split, pairs))
    return page(head="".join(tags), **options)


def hops(count):
    return to(moved("/h1"), **{f"h{n}": moved(f"/h{n + 1}") for n in range(1, count)}, **{f"h{count}": page()})


def mapped(listing, **more):
    return to(page(links("/")), **more) | {"/sitemap.xml": listing}


def text(seed, changed=0, han=False):
    chance = random.Random(seed)
    words = [chr(0x4E00 + chance.randrange(900)) if han else f"word{chance.randrange(900)} " for _ in range(300)]
    return page(f"<main>{''.join(words[changed:] + words[:changed][::-1])}</main>")


ALL, HOME, A = "User-agent: *\n", "{origin}/", "{origin}/a"
NOINDEX = headed(meta("ROBOTS", "NoIndex, follow"))
PICTURE = '<img src="/i.png" alt="">'
