"""Chooses this browser session's engine, and remembers it on this machine if asked to."""

import streamlit as st

from agents.core.connection import Connection, configured, lacks_key, remember
from agents.core.llm import records, remembered
from agents.core.llm.providers import PROVIDERS, recognise
from agents.core.settings import DEFAULT_MODEL, settings
from pages.components import safe
from pages.components.session import t
from pages.panels import model_trial


def show() -> None:
    default_connection = configured()
    origin = "server" if settings().names_server else "remembered"
    own = [*([origin] if default_connection else []), "builtin"]
    labels = {key: t(f"app.settings.model.choices.{key}") for key in own}
    labels |= {key: provider.name or t("app.settings.model.choices.other") for key, provider in PROVIDERS.items()}
    keyless = remembered.load() if lacks_key() else None
    keyless_provider = recognise(keyless.base_url) if keyless else ""
    if st.session_state.get("engine_choice") not in labels:
        st.session_state.engine_choice = keyless_provider or own[0]
    choice = st.pills(
        t("app.settings.model.engine"),
        list(labels),
        required=True,
        format_func=labels.__getitem__,
        key="engine_choice",
        persist_state="session",
    )
    with safe.problems_shown():
        if choice == "builtin":
            st.markdown(t("app.settings.model.builtin"))
            _show_use_and_test(None)
        elif choice == origin and default_connection:
            st.markdown(t(f"app.settings.model.{origin}", **safe.names_of(default_connection)))
            _show_use_and_test(default_connection)
        elif choice and (typed := _typed_connection(choice, keyless if choice == keyless_provider else None)):
            _show_use_and_test(typed)
    _offer_to_remember()


def _typed_connection(key: str, earlier: remembered.SavedConnection | None) -> Connection | None:
    """Each provider has fields of its own, so that one's key is never sent to another."""
    provider = PROVIDERS[key]
    st.caption(t(f"app.settings.model.hints.{key}"))
    address = provider.address
    if not provider.is_fixed:
        is_example = key in ("azure", "other")
        address = st.text_input(
            t("app.settings.model.address"),
            earlier.base_url if earlier else "" if is_example else provider.address,
            placeholder=provider.address or "http://localhost:8080/v1",
            key=f"{key}_address",
            persist_state="session",
        )
    api_key = st.text_input(
        t("app.settings.model.key"), type="password", autocomplete="off", key=f"{key}_key", persist_state="session"
    ).strip()

    first = earlier.model if earlier else DEFAULT_MODEL if key == "openai" else None
    defaults = {"first": first, "second": earlier.fallback_model or None if earlier else None}
    known: list[str] = st.session_state.setdefault(f"{key}_models", list(filter(None, defaults.values())))
    if st.button(t("app.settings.model.list"), icon=":material/list:"):
        from agents.core.llm.client import list_models

        with safe.problems_shown():
            with st.spinner(t("app.home.ready.checking")):
                known[:] = list_models(Connection(address, "", api_key))
            st.caption(t("app.settings.model.listed", count=len(known)))
    model, second = (
        column.selectbox(
            t(f"app.settings.model.{role}"),
            known,
            index=known.index(default) if default in known else None,
            placeholder=t("app.settings.model.pick"),
            accept_new_options=True,
            key=f"{key}_{role}",
            persist_state="session",
        )
        for (role, default), column in zip(defaults.items(), st.columns(2), strict=True)
    )
    return Connection(address, model.strip(), api_key, (second or "").strip()) if model else None


def _in_use() -> Connection | None:
    chosen: Connection | None = st.session_state.get("connection", configured())
    return chosen


def _show_use_and_test(connection: Connection | None) -> None:
    if is_in_use := connection == _in_use():
        connection = _in_use()  # the very object, as a successful trial must end its pause after a failure
    with st.container(horizontal=True):
        label = t("app.settings.model.in_use" if is_in_use else "app.settings.model.use")
        using = st.button(label, type="primary", disabled=is_in_use)
        testing = connection and st.button(t("app.settings.model.test"), icon=":material/network_check:")
    if connection and (testing or using):
        model_trial.run(connection, in_full=bool(testing) or records.load(connection).trial is None)
    if using:
        st.session_state.connection = connection
        st.rerun()
    if connection:
        model_trial.show(connection)


def _offer_to_remember() -> None:
    connection, saved = _in_use(), remembered.load()
    is_new = connection is not None and connection != configured()
    if not (is_new or saved):
        return
    if settings().names_server or settings().engine == "builtin":
        st.caption(t("app.settings.model.keep.overruled"))
    elif connection and is_new:
        if saved and (saved.base_url, saved.model) == (connection.base_url, connection.model) and lacks_key():
            st.info(t("app.settings.model.keep.without_key"), icon=":material/key_off:")
        else:
            where = "no_key" if not connection.api_key else "keyring" if remembered.has_keyring() else "no_keyring"
            st.caption(f"{t('app.settings.model.keep.tab_only')} {t(f'app.settings.model.keep.{where}')}")
            if st.button(t("app.settings.model.keep.save"), icon=":material/save:"):
                _remember_or_ask(connection, saved)
    if saved:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(t("app.settings.model.keep.kept", model=safe.escape(saved.model)), width="content")
            if st.button(t("app.settings.model.keep.forget"), icon=":material/delete:"):
                st.dialog(t("app.settings.model.keep.forget"))(_confirm_forgetting)(None)


def _remember_or_ask(connection: Connection, saved: remembered.SavedConnection | None) -> None:
    """Only one connection is remembered, so the user is asked before another's key is removed."""
    if saved and remembered.key_of(saved) not in ("", connection.api_key):
        st.dialog(t("app.settings.model.keep.save"))(_confirm_forgetting)(connection)
    else:
        remember(connection)
        st.rerun()


def _confirm_forgetting(successor: Connection | None) -> None:
    st.markdown(t("app.settings.model.keep.question"))
    if st.button(t("app.settings.model.keep.confirm"), type="primary"):
        remember(successor)
        st.rerun()
