"""What the user asks for: a topic, a recipient, details of their own, a purpose and a language."""

import streamlit as st

from agents.core.context import Context
from agents.core.encoder_files import download
from agents.core.locales import LANGUAGES, translate, wording
from agents.core.runs import Run
from agents.marketing import suggested_topics
from agents.marketing.graph import AGENT
from agents.marketing.state import MAX_DETAILS, MAX_TOPIC, PURPOSES, Brief, State
from agents.profile import store
from pages.components import clicks, live, safe, session
from pages.components.session import t

_FIELDS = "topic", "recipient", "details", "language", "purpose"


def show(*, start_example: bool) -> None:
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
    else:
        st.page_link("pages/company.py", label=t("marketing.form.company"), icon=":material/storefront:")
    submitted = _form()
    if st.session_state.pop(_key("asked"), False) or submitted:
        topic, recipient, details, language, purpose = (st.session_state[_key(name)] for name in _FIELDS)
        with safe.problems_shown():
            start_once({"brief": Brief(topic, recipient, details, language or "", purpose or None)})


def ask(topic: str, recipient: str = "") -> None:
    """Fill in the form and send it. For callbacks, or before the form is drawn."""
    typed = {"topic": topic, "recipient": recipient, "details": "", "purpose": "", "example": None, "asked": True}
    st.session_state.update({_key(name): value for name, value in typed.items()})


def start(given: State) -> None:
    live.start(Run(AGENT, given, session.context(Context), title=given["brief"].topic))


def start_once(given: State) -> None:
    """For a button, whose double click would make two drafts, or shorten an email twice."""
    action = session.key(f"marketing.{hash((given['brief'], given.get('change'), given.get('ticked')))}")
    run = live.current(AGENT)  # the second click may have cut the first one short before its run began
    if not (clicks.is_repeated(action) and run and run.title == given["brief"].topic):
        start(given)


def _form() -> bool:
    with st.form(_key("form"), border=False):
        for name, column in zip(("topic", "recipient"), st.columns([3, 2]), strict=True):
            label, hint = t(f"marketing.form.{name}"), t(f"marketing.form.{name}_hint")
            column.text_input(label, placeholder=hint, max_chars=MAX_TOPIC, key=_key(name), persist_state="session")
        st.text_input(
            t("marketing.form.details"),
            placeholder=t("marketing.form.details_hint"),
            max_chars=MAX_DETAILS,
            key=_key("details"),
            persist_state="session",
        )
        purpose, language, send = st.columns(3, vertical_alignment="bottom")
        purpose.selectbox(
            t("marketing.form.purpose"),
            ["", *PURPOSES],
            format_func=lambda name: t(f"marketing.purposes.{name}" if name else "marketing.form.guess"),
            key=_key("purpose"),
            persist_state="session",
        )
        names = {"": t("marketing.form.as_documents")} | {code: translate("app.language", code) for code in LANGUAGES}
        language.selectbox(
            t("marketing.form.language"),
            names,
            format_func=lambda code: names.get(code, code),
            accept_new_options=session.connection() is not None,  # a model writes in any
            key=_key("language"),
            persist_state="session",
        )
        label = t("marketing.form.write")
        return send.form_submit_button(label, type="primary", icon=":material/edit_note:", width="stretch")


def _examples() -> dict[str, tuple[str, str]]:
    """The sample's own, or else those that the company's profile is sure to serve."""
    if sample := st.session_state.company.sample:
        labels = wording("marketing.examples.labels", session.language())
        briefs = zip(*(wording(f"marketing.examples.{part}", sample) for part in ("topics", "recipients")), strict=True)
        return dict(zip(labels, briefs, strict=True))
    if not download.folder:
        return {}
    return {
        topic: (topic, "")
        for topic in suggested_topics.for_profile(store.load(session.company_id()), session.language())
    }


def _key(name: str) -> str:
    return session.key(f"marketing.{name}")
