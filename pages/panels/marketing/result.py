"""The result column: the run under way, a decline, or the draft that is open."""

from typing import cast

import streamlit as st

from agents.marketing import graph, review
from agents.marketing.check.claims import Claim
from agents.marketing.check.evidence import Evidence
from agents.marketing.graph import AGENT
from agents.marketing.state import State, Version
from agents.profile.records import Product
from pages.components import live, safe, session
from pages.components.session import language, t
from pages.panels.marketing import actions, brief, drafts, editor, preview

# The window remembers the draft, so that it is scrolled to only once.
_SCROLL = """<i id="draft-DRAFT" style="scroll-margin-top: 5rem"></i><script>
if (window.shownDraft !== "DRAFT") {
    window.shownDraft = "DRAFT";
    setTimeout(() => {
        const start = document.getElementById("draft-DRAFT");
        if (start?.getBoundingClientRect().top > innerHeight - 200) start.scrollIntoView({ behavior: "smooth" });
    }, 300);
}
</script>"""


def show() -> Version | None:
    """Returns the version that is on show."""
    run = live.current(AGENT)
    if run and run.running:
        live.follow(run)
        return None
    state = cast(State, run.state if run else {})
    written = state.get("version") if run and run.status == "done" else None
    if run and written is None and not drafts.is_chosen_since(run):
        if "suggestions" in state:
            _declined(state)
        live.outcome(run)
    version = drafts.chooser(run, written, hidden="suggestions" in state and "earlier" not in state)
    if version is None:
        if run is None:
            st.caption(t("marketing.form.empty"))
        return None
    _scroll_to(version.draft if written and written.draft == version.draft and version.number == 1 else "")
    if _email(version) and run and written and (written.draft, written.number) == (version.draft, version.number):
        live.outcome(run)
    else:
        st.caption(t(f"marketing.result.{version.writer}"))
    return version


def _scroll_to(new_draft: str) -> None:
    """On a phone a new draft begins below the form, out of sight. The container keeps what follows in its place."""
    with st.container():
        if new_draft:
            st.html(_SCROLL.replace("DRAFT", new_draft), unsafe_allow_javascript=True)


def _email(version: Version) -> bool:
    """Draw the email or its editor. Returns False if it is the editor."""
    evidence = review.evidence_for(session.company_id(), version.brief)
    if is_out_of_date := review.has_changed(version, evidence):
        version = _out_of_date(version, evidence)
    else:
        for notice in *version.selection.notices, *version.notices:
            st.info(safe.markdown(notice), icon=":material/info:")
    _warn("cut", list(version.cut))
    _warn("flagged", [claim for claim in version.claims if claim.verdict == "unsupported"])
    if editor.show(version):
        return False
    preview.show(version, evidence)
    actions.show(version, is_out_of_date=is_out_of_date)
    return True


def _out_of_date(version: Version, evidence: Evidence) -> Version:
    """Draw the warning, and return the version with only the claims that are wrong now."""
    st.warning(t("marketing.result.changed"), icon=":material/update:")
    with st.container(horizontal=True):
        st.button(
            t("marketing.result.write_again"), type="primary", on_click=brief.start_once, args=(graph.rewrite(version),)
        )
        again = graph.edit(version, version.email, "checked")
        st.button(t("marketing.result.check_again"), on_click=brief.start_once, args=(again,))
    return version.model_copy(update={"claims": tuple(review.wrong_now(version, evidence))})


def _warn(kind: str, claims: list[Claim]) -> None:
    if lines := [t(f"marketing.notices.{kind}", text=claim.text, reason=claim.reason) for claim in claims]:
        st.warning(safe.escape("\n".join(dict.fromkeys(lines))), icon=":material/fact_check:")


def _declined(state: State) -> None:
    selection = state["selection"]
    lines = [notice.text(language()) for notice in selection.notices] or [t("marketing.result.uncovered")]
    st.info(safe.escape("\n".join(lines)), icon=":material/search_off:")
    records = review.evidence_for(session.company_id(), state["brief"]).index.records
    nearest: dict[str, list[str]] = {}
    for record in map(records.get, () if selection.notices else selection.others):
        if isinstance(record, Product):
            nearest.setdefault(record.name, []).append(record.id)
    if nearest:
        st.text(t("marketing.result.nearest"))
        with st.container(horizontal=True):
            for name, ids in nearest.items():
                given: State = {"brief": state["brief"], "ticked": tuple(ids)}
                st.button(safe.escape(name), key=f"nearest.{ids[0]}", on_click=brief.start_once, args=(given,))
    if state["suggestions"] and not selection.notices:
        st.text(t("marketing.result.try"))
        with st.container(horizontal=True):
            for topic in state["suggestions"]:
                st.button(safe.escape(topic), on_click=brief.ask, args=(topic, state["brief"].recipient))
    st.page_link("pages/company.py", label=t("marketing.form.company"), icon=":material/storefront:")
