"""Observations of one page: which it is, what it says, how fast it is, and its links."""

from agents.core.locales import Phrase, phrase
from agents.crawler.page import Page
from agents.crawler.replies import Trail
from agents.crawler.site import Site
from agents.crawler.timing import Phases, medians
from agents.seo.checks.links import is_broken
from agents.seo.checks.responses import HEAVY_PAGE, SLOW_HTML_SECONDS, SLOW_SECONDS
from agents.seo.fetcher import Audited
from agents.seo.fixes import snippets
from agents.seo.fixes.platforms import platform_of, where
from agents.seo.observations import faults
from agents.seo.observations.observation import Observation, bullet, bullets, name_of, page_name, unreadable
from agents.seo.outline import Outline
from agents.seo.questions.pages import PageSearch

_PIECE = 500  # characters of a page's text in one line, so that a short context gets the first few


def of_search(name: str, found: PageSearch, outline: Outline) -> Observation:
    show = outline.site.show
    lead = phrase("seo.seen.which_page", name=name)
    if found.sure:
        lead = phrase("seo.seen.found_page", name=found.candidates[0].name, url=show(found.candidates[0].url))
    listed = {**dict(found.candidates), **{url: labels[0] for url, labels in list(outline.labels.items())[:60]}}
    listed |= {page.url: page.title for page in outline.pages[:60] if page.url not in listed}
    pages = [phrase("seo.seen.listed_page", url=show(url), name=text[:80]) for url, text in listed.items()]
    return Observation(lead, background=pages, found=found)


def of_text(page: Page) -> Observation:
    text, around = str(page.main_text)[:12_000], str(page.other_text)[:_PIECE]
    headings = " / ".join(f"h{level} {text[:80]}" for level, text in page.headings[:25] if text)
    pieces = (phrase("seo.seen.text", text=text[at : at + _PIECE]) for at in range(0, len(text), _PIECE))
    lines = [*facts(page, "title"), *facts(page, "description"), phrase("seo.seen.outline", text=headings or "—")]
    lines += [phrase("seo.seen.needs_javascript")] * page.needs_javascript
    tags = [f"lang={page.lang or '—'}", *page.rules, *(f"canonical={one.written}" for one in page.canonicals[:2])]
    tags += [f"hreflang {one.code}={one.written}" for one in page.alternates[:8]] or ["hreflang=—"]
    tags += [f"img {image.source[-40:]} alt={image.alt[:60] or '—'}" for image in page.images[:10]]
    tags += [f"{name[:30]}={value}" for name, value in list(page.open_graph.items())[:6]]
    tags += [f"ld+json={' '.join(str(block).split())[:_PIECE]}" for block in page.json_ld[:2]]
    lines.append(phrase("seo.seen.tags", text=" / ".join(tags)))
    lines += [phrase("seo.seen.surroundings", text=around), *pieces]
    return Observation(phrase("seo.seen.read", page=page_name(page.url), words=page.words), background=lines)


def of_timing(trail: Trail, samples: list[Phases], site: Site) -> Observation:
    usual, totals, page = medians(samples), [sample.first_byte for sample in samples], site.pages[0]
    files = {url: end.size for url in page.files if (end := site.trail(url).end) and end.status == 200}
    weight = site.weight(page)
    verdicts = {
        "slow": usual.first_byte > SLOW_SECONDS,
        "slow_html": usual.last_byte - usual.first_byte > SLOW_HTML_SECONDS,
        "heavy": weight > HEAVY_PAGE,
    }
    unmeasured = len(page.files) - len(files)
    lines = [phrase(f"seo.seen.{name}") for name, holds in verdicts.items() if holds] or [phrase("seo.seen.fast")]
    lines.append(phrase("seo.seen.weight", kb=round(weight / 1024), count=len(files)))
    heaviest = sorted(files, key=lambda url: -files[url])[: 3 * verdicts["heavy"]]
    lines += [phrase("seo.seen.heavy_file", url=site.show(url), kb=round(files[url] / 1024)) for url in heaviest]
    lines += [phrase("seo.seen.unmeasured_files", count=unmeasured)] * bool(unmeasured)
    lines += [
        phrase("seo.seen.phases", dns=_ms(usual.dns), connect=_ms(usual.connect), wait=_ms(usual.wait)),
        phrase("seo.seen.tls", ms=_ms(usual.tls)) if trail.url.startswith("https") else phrase("seo.seen.no_tls"),
    ]
    if trail.hops:
        seconds = sum(hop.seconds for hop in trail.hops)
        lines.append(phrase("seo.seen.redirects", count=len(trail.hops), ms=_ms(seconds)))
    times = {"ms": _ms(usual.first_byte), "total": _ms(usual.last_byte), "samples": len(samples)}
    return Observation(
        phrase("seo.seen.timed", page=page_name(trail.url), **times),
        [*map(bullet, lines), phrase("seo.limits.speed")],
        background=[phrase("seo.seen.spread", least=_ms(min(totals)), most=_ms(max(totals)))],
        signals={"more_pages"} if site.waiting else set(),
    )


def of_links(audited: Audited) -> Observation:
    site, report = audited.outline.site, audited.report
    if not site.pages:
        return unreadable(site.gaps[0])
    page = site.pages[0]
    asked = [link for link in page.links if site.trail(link).end or site.trail(link).broken]
    broken = [link for link in asked if is_broken(link, site)]
    unclear = [link for link in asked if link not in broken and not 0 < site.trail(link).status < 400]
    lines = [
        phrase(f"seo.seen.{kind}", text=page.links[link], target=site.show(link), why=site.trail(link).outcome)
        for kind, links in (("broken_link", broken), ("unclear_link", unclear))
        for link in links
    ]
    lines += [
        phrase("checks.link-internal-redirect.evidence", target=site.show(link), why=why)
        for link in asked
        if site.scope.holds(link) and link not in broken and (why := site.redirect(link))
    ]
    lines += [phrase("checks.link-uncrawlable.evidence", link=link) for link in page.uncrawlable_links]
    outside = sum(not site.scope.holds(link) for link in page.links if not site.external)
    skipped = {"outside_links": outside, "skipped_links": len(page.links) - len(asked) - outside}
    notes = [phrase(f"seo.seen.{kind}", count=count) for kind, count in skipped.items() if count]
    notes += [phrase("seo.seen.needs_javascript")] * page.needs_javascript
    targets = [faults.link_target(fix) for fix in report.fixes if fix.kind == "link" and fix.after]
    lead = phrase("seo.seen.links", url=name_of(page.url), total=len(asked), count=len(broken))
    return Observation(lead, [*bullets(lines), *bullets(targets), *notes], background=lines[10:])


def of_snippet(page: Page, outline: Outline) -> Observation:
    """A title and a description, whether or not the present ones have a fault."""
    title = next((text for text in snippets.title_choices(outline, page) if text != page.title), "")
    description = next((text for text in snippets.description_choices(outline, page) if text != page.description), "")
    written = [snippets.title_fix(page, title, []), snippets.description_fix(page, description, [])]
    others = [one for one in outline.pages if one.url != outline.preferred.get(page.url)]
    faulty = not snippets.is_sound(page) or any(
        page.title == one.title or page.description == one.description for one in others
    )
    lines: list[Phrase] = []
    for fix in written:
        lines += map(bullet, facts(page, fix.kind))
        lines.append(
            bullet(phrase(f"seo.seen.new_{fix.kind}" if fix.after else f"seo.seen.no_new_{fix.kind}", text=fix.after))
        )
    if not faulty:
        lines.append(phrase("seo.seen.optional"))
    if code := "\n".join(fix.code for fix in written if fix.after):
        lines += [phrase("seo.answers.code", code=code), where(written[0], platform_of(outline.site))]
    return Observation(phrase("seo.seen.snippet", page=page_name(page.url)), lines)


def of_comparison(own: Audited, rival: Audited) -> Observation:
    if unread := next((one.outline.site for one in (own, rival) if not one.outline.site.pages), None):
        return unreadable(unread.gaps[0])
    if own.report.score is None or rival.report.score is None:
        return unreadable(phrase("seo.seen.needs_javascript"))
    lines, background = [], []
    for name, (outline, report), (_, other) in ("own", own, rival), ("rival", rival, own):
        page, side, row = outline.site.pages[0], phrase(f"seo.seen.{name}"), report.rows[0]
        size = phrase("seo.seen.size", words=page.words, links=len(page.links), kb=row.kb)
        lines.append(phrase("seo.seen.side", side=side, ms=row.ms, tally=faults.tally(report), size=size))
        alone = [cause for cause in report.causes if cause.check in other.passed]
        lines += [phrase("seo.seen.only", side=side, title=cause.wording("title")) for cause in alone[:4]]
        for said in (*facts(page, "title"), *facts(page, "description"), *facts(page, "headings")):
            background.append(phrase("seo.seen.page_uses", url=side, uses=said))
    ours, theirs = own.report.score, rival.report.score
    verdict = phrase("seo.seen." + ("level" if ours == theirs else "ahead" if ours > theirs else "behind"))
    names = {"own": name_of(own.report.url), "rival": name_of(rival.report.url)}
    lead = phrase("seo.seen.scores", verdict=verdict, ours=ours, theirs=theirs, **names)
    return Observation(lead, list(map(bullet, lines)), background=background)


def facts(page: Page, topic: str) -> list[Phrase]:
    """What a page has for a title, a description or main headings."""
    texts = {"title": [page.title], "description": [page.description], "headings": page.main_headings[:3]}[topic]
    said = [phrase(f"seo.seen.{topic}", text=text[:300], length=len(text)) for text in texts if text]
    return said or [phrase(f"seo.seen.no_{topic}")]


def _ms(seconds: float) -> float:
    return round(seconds * 1000, 1 if seconds < 0.01 else None)
