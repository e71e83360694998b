"""The report: the latest one, or one from the company's history."""

import json
from functools import partial
from pathlib import Path

import streamlit as st

from agents.crawler import urls
from agents.seo import audits, export
from agents.seo.checks import SEVERITIES
from agents.seo.graph import AGENT
from agents.seo.report import Report
from agents.seo.schema import Audit
from pages.components import deferred, live
from pages.components.session import company_id, key, language, t
from pages.panels.seo import conversation

TABS = ("fixes", "paste", "advice", "findings", "pages", "charts", "changes")
_COLOURS = {"error": "#d1495b", "warning": "#e08a1e", "notice": "#5b6ee1", "good": "#14a094"}


def show(latest: Report | None) -> None:
    st.html(export.TEMPLATES / "report.css")
    st.html(Path(__file__).with_name("style.css"))
    place = st.container(key="seo_report")
    stored = {audit.id: audit for audit in audits.recent(company_id())}
    chosen = _chosen(stored)
    if chosen is None and latest is None and live.current(AGENT) is None:  # as after a reload
        chosen = next((audit.id for audit in stored.values() if audit.url == conversation.address()), None)
    if report := latest if chosen is None else _loaded(chosen):
        with place:
            _draw(report)


def _chosen(stored: dict[int, Audit]) -> int | None:
    if not stored:
        return None
    return st.selectbox(
        t("seo.page.history"),
        stored,
        index=None,
        format_func=lambda audit_id: _label(stored[audit_id]),
        placeholder=t("seo.page.history_hint"),
        key=key("seo.opened"),
    )


def _loaded(chosen: int) -> Report | None:
    if st.session_state.get(key("seo.loaded"), (None,))[0] != chosen:
        st.session_state[key("seo.loaded")] = chosen, audits.load(company_id(), chosen)
    report: Report | None = st.session_state[key("seo.loaded")][1]
    return report


def _label(audit: Audit) -> str:
    pages, date = t("seo.counts.pages", count=audit.pages), export.date(audit.made_at, language())
    return t("seo.page.history_entry", date=date, score=audit.score, pages=pages, url=urls.readable(audit.url))


def _draw(report: Report) -> None:
    st.html(export.part("summary", report, language()))
    if not (report.pages or report.findings):
        return
    with st.container(horizontal=True):
        for name, write, suffix in ("as_html", export.as_html, "html"), ("as_workbook", export.as_workbook, "xlsx"):
            deferred.download_button(
                t(f"seo.report.{name}"),
                partial(write, report, language()),
                f"seo-{urls.host_and_port(report.url)[0]}-{report.made_at:%Y-%m-%d}.{suffix}",
                icon=":material/download:",
            )
    tabs = st.tabs([t(f"seo.report.{name}") for name in TABS], on_change="rerun", key=key(f"seo.tab.{language()}"))
    for name, tab in zip(TABS, tabs, strict=True):
        if tab.open:
            with tab:
                _draw_tab(name, report)


def _draw_tab(name: str, report: Report) -> None:
    if name == "pages":
        header, rows = export.page_table(report, language())
        st.dataframe([dict(zip(header, row, strict=True)) for row in rows], hide_index=True, placeholder="")
    elif name == "paste":
        _draw_fixes(report)
    elif name == "charts":
        _draw_scores(report)
        for title, bars in export.charts(report, language()).items():
            _draw_chart(title, bars)
    else:
        if name == "changes":
            _draw_scores(report)
        st.html(export.part(name, report, language()))


def _draw_fixes(report: Report) -> None:
    places = export.fixes_by_place(report, language())
    st.caption(t("seo.report.read_first" if places else "seo.report.nothing_to_paste"))
    if not places:
        return
    fixes = places[st.selectbox(t("seo.report.choose_page"), places, key=key(f"seo.place.{report.url}"))]
    if fixes[0].kind == "link":
        st.html(export.part("links", report, language(), fixes))
        return
    if preview := export.part("preview", report, language(), fixes).strip():
        st.html(preview)
    for fix in fixes:
        st.html(export.part("label", report, language(), fix))
        # A site builder has a field for the text or address alone.
        code = (report.platform and fix.kind != "language" and fix.after) or fix.code or fix.before
        st.code(code, language="html", wrap_lines=True, height=300 if code.count("\n") > 14 else "content")


def _draw_scores(report: Report) -> None:
    if len(series := audits.series(company_id(), report)) < 2:
        return
    values = [
        {"number": number, "date": export.date(audit.made_at, language()), "score": audit.score}
        for number, audit in enumerate(series)
    ]
    dates = json.dumps([value["date"] for value in values])  # two audits may be made in one minute
    encoding = {
        "x": {
            "field": "number",
            "type": "ordinal",
            "title": None,
            "axis": {"labelExpr": f"{dates}[datum.value]", "labelAngle": 0, "labelOverlap": True},
        },
        "y": {"field": "score", "type": "quantitative", "title": None, "scale": {"domain": [0, 100]}},
        "tooltip": [{"field": "score", "title": t("seo.report.score")}],
    }
    mark = {"type": "line", "color": _COLOURS["good"], "point": {"color": _COLOURS["good"], "size": 70}}
    st.markdown(f"**{t('seo.charts.score')}**")
    st.vega_lite_chart(
        {"data": {"values": values}, "mark": mark, "height": 200, "encoding": encoding}, alt=t("seo.charts.score")
    )


def _draw_chart(title: str, bars: export.Chart) -> None:
    names = {tone: t(f"seo.severity.{tone}") for tone in SEVERITIES} | {"good": t("seo.report.pages")}
    tones = [tone for tone in names if any(tone in counts for counts in bars.values())]
    values = [
        {"label": label, "tone": names[tone], "order": tones.index(tone), "count": count}
        for label, counts in bars.items()
        for tone, count in counts.items()
    ]
    colour = {
        "field": "tone",
        "scale": {"domain": [names[tone] for tone in tones], "range": [_COLOURS[tone] for tone in tones]},
        "legend": {"title": None, "orient": "bottom"} if len(tones) > 1 else None,
    }
    encoding = {
        "y": {"field": "label", "type": "nominal", "sort": list(bars), "title": None, "axis": {"labelLimit": 160}},
        "x": {"field": "count", "type": "quantitative", "title": None, "axis": {"tickMinStep": 1, "format": "d"}},
        "color": colour,
        "order": {"field": "order"},
        "tooltip": {"field": "count"},
    }
    st.markdown(f"**{title}**")
    st.vega_lite_chart(
        {"data": {"values": values}, "mark": "bar", "height": {"step": 26}, "encoding": encoding}, alt=title
    )
