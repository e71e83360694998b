"""Takes files and pasted text into the library, in the background. The samples are never mixed with them."""

import streamlit as st

from agents.core.settings import now
from agents.core.tables import MAX_BYTES
from agents.library import documents
from agents.library.uploads import Upload
from pages.components import live, safe, session, sidebar
from pages.components.session import t

_WAITING = "marketing.waiting_files"  # not the company's own key: these files are on their way to another


def show() -> None:
    # No `type`: a file that cannot be read is to be named with its cause, which the browser's refusal would hide.
    chooser = session.key(f"marketing.files.{st.session_state.get('marketing.uploads', 0)}")
    st.file_uploader(
        t("library.page.upload"),
        accept_multiple_files=True,
        max_upload_size=MAX_BYTES // 2**20,
        key=chooser,
        on_change=lambda: _take([(file.name, file.getvalue()) for file in st.session_state[chooser]]),
    )
    st.caption(t("library.page.formats"))
    _place_waiting_files()
    incomplete = report()
    with st.expander(t("library.page.paste"), expanded=bool(incomplete), icon=":material/content_paste:"):
        _paste(incomplete)


def report() -> str:
    """The latest upload's progress or results. Returns the name of a file that was not read whole, if any."""
    upload: Upload | None = st.session_state.get(session.key("marketing.upload"))
    if upload is None:
        return ""

    @st.fragment(run_every=live.POLL if (polling := upload.running) else None)
    def draw() -> None:
        if polling and not upload.running:
            st.rerun()
        if polling:
            with st.container(horizontal=True, vertical_alignment="center"):
                place = {"number": min(len(upload.results) + 1, upload.total), "total": upload.total}
                st.progress(
                    min(upload.fraction, 1), t("library.page.reading", name=safe.escape(upload.current), **place)
                )
                st.button(t("app.live.stop"), icon=":material/stop_circle:", on_click=upload.stop, key="stop.upload")
        if whole := [safe.say(r.message) for r in upload.results if r.status != "refused" and not r.incomplete]:
            st.success("  \n".join(whole), icon=":material/check_circle:")
        for result in upload.results:
            if result.incomplete or result.status == "refused":
                st.warning(safe.say(result.message), icon=":material/warning:")

    draw()
    return next((result.name for result in upload.results if result.incomplete), "")


def forget_results() -> None:
    if not getattr(st.session_state.get(key := session.key("marketing.upload")), "running", True):
        del st.session_state[key]


def _paste(missing: str) -> None:
    name_key, text_key = session.key(f"marketing.paste_name.{missing}"), session.key("marketing.paste_text")

    def add() -> None:
        title = st.session_state[name_key].strip().replace("/", "-") or f"{t('library.page.pasted')} {now():%Y-%m-%d}"
        if text := st.session_state[text_key]:
            taken = {document.name for document in documents.listed(session.company_id())}
            free = (
                name for n in range(len(taken) + 1) if (name := f"{title}{f' ({n + 1})' * bool(n)}.txt") not in taken
            )
            _take([(next(free), text.encode("utf-8-sig"))])
            st.session_state[text_key] = ""

    if missing:
        st.text(t("library.page.paste_offer"))
    st.text_input(t("library.page.paste_name"), missing.rpartition(".")[0], max_chars=100, key=name_key)
    st.text_area(t("library.page.paste_text"), height=160, key=text_key, persist_state="session")
    st.button(t("library.page.paste_add"), on_click=add)


def _take(files: list[tuple[str, bytes]]) -> None:
    st.session_state["marketing.uploads"] = st.session_state.get("marketing.uploads", 0) + 1  # empties the uploader
    if not documents.takes_documents(st.session_state.company):
        st.session_state[_WAITING] = [*st.session_state.get(_WAITING, []), *files]
    elif files:
        key = session.key("marketing.upload")
        st.session_state[key] = Upload(session.company_id(), files, after=st.session_state.get(key)).start(
            live.INLINE_WAIT
        )


def _place_waiting_files() -> None:
    if not (waiting := st.session_state.get(_WAITING)):
        return
    company, names = st.session_state.company, safe.escape(", ".join(name for name, _ in waiting))
    if documents.takes_documents(company) and not documents.listed(company.id):
        _take(st.session_state.pop(_WAITING))
        st.rerun()
    with st.container(border=True):
        if documents.takes_documents(company):
            st.markdown(t("library.page.add_here", names=names, company=safe.escape(company.name)))
            st.button(t("library.page.add"), type="primary", on_click=lambda: _take(st.session_state.pop(_WAITING)))
        else:
            st.markdown(t("library.page.name_company", names=names))
            sidebar.new_company_form("company_for_files")
        st.button(t("library.page.discard"), type="tertiary", on_click=st.session_state.pop, args=(_WAITING,))
