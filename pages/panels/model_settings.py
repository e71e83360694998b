"""Chooses this browser session's engine. Nothing typed here is written anywhere."""

import streamlit as st

from agents.core.connection import PRESETS, Connection, configured
from agents.core.settings import DEFAULT_MODEL
from pages.components import safe
from pages.components.session import t


def show() -> None:
    from_file = configured()
    choices = [*(["server"] if from_file else []), "builtin", *PRESETS, "other"]
    labels = {choice: t(f"app.settings.model.choices.{choice}") for choice in choices}
    choice = st.pills(
        t("app.settings.model.engine"),
        choices,
        default=choices[0],
        required=True,
        format_func=labels.__getitem__,
        key="engine_choice",
        persist_state="session",
    )
    with safe.problems_shown():
        if choice == "builtin":
            st.markdown(t("app.settings.model.builtin"))
            _offer(None)
        elif choice == "server" and from_file:
            names = {"model": safe.escape(from_file.model), "host": safe.escape(from_file.host)}
            st.markdown(t("app.settings.model.server", **names))
            _offer(from_file)
        elif typed := _typed_connection(choice):
            _offer(typed)


def _typed_connection(provider: str) -> Connection | None:
    """Each provider has fields of its own, so that one's key is never sent to another."""
    address = st.text_input(
        t("app.settings.model.address"),
        PRESETS.get(provider, ""),
        placeholder="http://localhost:8080/v1",
        disabled=provider in ("openai", "gemini"),
        key=f"{provider}_address",
        persist_state="session",
    ).strip()
    api_key = st.text_input(
        t("app.settings.model.key"),
        type="password",
        autocomplete="off",
        key=f"{provider}_key",
        persist_state="session",
    ).strip()
    st.caption(t("app.settings.model.key_note"))

    known: list[str] = st.session_state.setdefault(
        f"{provider}_models", [DEFAULT_MODEL] if provider == "openai" else []
    )
    if st.button(t("app.settings.model.list"), icon=":material/list:"):
        from agents.core.chat_model import list_models

        with safe.problems_shown():
            with st.spinner(t("app.home.ready.checking")):
                known[:] = list_models(Connection(address, "", api_key))
            st.caption(t("app.settings.model.listed", count=len(known)))
    model, second = (
        column.selectbox(
            t(f"app.settings.model.{role}"),
            known,
            index=0 if role == "first" and provider == "openai" else None,
            placeholder=t("app.settings.model.pick"),
            accept_new_options=True,
            key=f"{provider}_{role}",
            persist_state="session",
        )
        for role, column in zip(("first", "second"), st.columns(2), strict=True)
    )
    return Connection(address, model.strip(), api_key, (second or "").strip()) if model else None


def _offer(connection: Connection | None) -> None:
    in_use = connection == st.session_state.get("connection", configured())
    with st.container(horizontal=True):
        if st.button(
            t("app.settings.model.in_use" if in_use else "app.settings.model.use"), type="primary", disabled=in_use
        ):
            st.session_state.connection = connection
            st.rerun()
        testing = connection and st.button(t("app.settings.model.test"), icon=":material/network_check:")
    if connection and testing:
        from agents.core.chat_model import try_connection

        with st.spinner(t("app.home.ready.checking")):
            try_connection(st.session_state.get("connection", connection) if in_use else connection)
        names = {"model": safe.escape(connection.model), "host": safe.escape(connection.host)}
        st.success(t("app.settings.model.works", **names), icon=":material/check_circle:")
