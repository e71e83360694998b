"""What the user asks for: a topic, a recipient, details of their own and a language."""

import streamlit as st

from agents.core.context import Context
from agents.core.encoder_files import download
from agents.core.locales import LANGUAGES, translate, wording
from agents.core.runs import Run
from agents.library import documents
from agents.marketing.graph import AGENT
from agents.marketing.research import suggestions
from agents.marketing.sources import sources_of
from agents.marketing.state import MAX_DETAILS, MAX_TOPIC, Brief, State
from pages.components import live, safe, session
from pages.components.session import t
from pages.panels.marketing import uploading

_FIELDS = "topic", "recipient", "details", "language"


def show(*, start_example: bool) -> None:
    if not st.session_state.company.sample and not documents.listed(session.company_id()):
        st.info(t("library.page.empty"), icon=":material/upload_file:")
        uploading.show()
        return
    uploading.report()
    examples = _examples()
    if start_example and examples:
        ask(*next(iter(examples.values())))
    if examples:
        st.pills(
            t("marketing.form.examples"),
            examples,
            format_func=safe.escape,
            key=_key("example"),
            wrap=True,
            on_change=lambda: ask(*examples[st.session_state[_key("example")]]),
        )
    with st.form(_key("form"), border=False):
        for name, column in zip(("topic", "recipient"), st.columns([3, 2]), strict=True):
            label, hint = t(f"marketing.form.{name}"), t(f"marketing.form.{name}_hint")
            column.text_input(label, placeholder=hint, max_chars=MAX_TOPIC, key=_key(name), persist_state="session")
        details, language = st.columns([5, 2])
        details.text_input(
            t("marketing.form.details"),
            placeholder=t("marketing.form.details_hint"),
            max_chars=MAX_DETAILS,
            key=_key("details"),
            persist_state="session",
        )
        names = {"": t("marketing.form.as_documents")} | {code: translate("app.language", code) for code in LANGUAGES}
        language.selectbox(
            t("marketing.form.language"),
            names,
            format_func=names.__getitem__,
            key=_key("language"),
            persist_state="session",
        )
        submitted = st.form_submit_button(t("marketing.form.write"), type="primary", icon=":material/edit_note:")
    if st.session_state.pop(_key("asked"), False) or submitted:
        with safe.problems_shown():
            brief = Brief(*(st.session_state[_key(name)] for name in _FIELDS))
            start({"brief": brief})


def ask(topic: str, recipient: str | None = None) -> None:
    """Fill in the form and send it. For callbacks, or before the form is drawn."""
    st.session_state.update({_key("topic"): topic, _key("example"): None, _key("asked"): True})
    if recipient is not None:
        st.session_state.update({_key("recipient"): recipient, _key("details"): ""})


def start(given: State, change: str = "") -> None:
    """`change` names the revision that the run will make, if it is one."""
    st.session_state[_key("change")] = change
    live.start(Run(AGENT, given, session.context(Context), title=given["brief"].topic))


def change() -> str:
    return str(st.session_state[_key("change")])


def _examples() -> dict[str, tuple[str, str | None]]:
    """The sample's own, or else what the company's documents say most about."""
    if sample := st.session_state.company.sample:
        labels = wording("marketing.examples.labels", session.language())
        briefs = zip(*(wording(f"marketing.examples.{part}", sample) for part in ("topics", "recipients")), strict=True)
        return dict(zip(labels, briefs, strict=True))
    shelf = documents.opened(session.company_id())
    if not download.folder or len(shelf.usable) > 2000:  # a large library is studied by the first run, not by the page
        return {}
    return {topic: (topic, None) for topic in suggestions(sources_of(session.company_id()))}


def _key(name: str) -> str:
    return session.key(f"marketing.{name}")
