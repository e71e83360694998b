"""Takes a site, files or pasted text, and has the profile's graph read them. The samples are never mixed with them."""

import streamlit as st

from agents.core import companies
from agents.core.locales import Problem
from agents.core.runs import Run
from agents.core.schema import Company
from agents.core.tables import MAX_BYTES
from agents.library import documents, file_names, uploads
from agents.library.web import DEFAULT_PAGES, MAX_PAGES
from agents.profile.graph import AGENT
from agents.profile.state import File, ReadingContext, SiteAddress
from pages.components import clicks, erasing, live, safe, server, session, sidebar
from pages.components.session import key, t

_CHANGES_SHOWN = 40
_CAME_FROM = "company.came_from"  # set while a company that was made for a reading still waits for its result


def show(*, is_open: bool) -> None:
    with st.expander(t("profile.adding.title"), expanded=is_open, icon=":material/add_circle:"):
        with st.form(key("company.site"), border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input(t("profile.adding.address"), placeholder="example.com", key=key("company.address"))
            most = DEFAULT_PAGES if session.is_guest() else MAX_PAGES
            st.number_input(t("profile.adding.pages"), 1, most, DEFAULT_PAGES, 10, key=key("company.pages"), width=130)
            st.form_submit_button(t("profile.adding.read"), type="primary", on_click=_take_site)
        # No `type`: a file that cannot be read is to be named with its cause, which the browser's refusal would hide.
        chooser = key(f"company.files.{st.session_state.get('company.uploads', 0)}")
        st.file_uploader(
            t("profile.adding.files"),
            accept_multiple_files=True,
            max_upload_size=MAX_BYTES // 2**20,
            help=t("profile.adding.formats"),
            key=chooser,
            on_change=_take_files,
            args=(chooser,),
        )
        with st.expander(t("profile.adding.paste"), icon=":material/content_paste:"):
            st.text_input(t("profile.adding.paste_name"), max_chars=100, key=key("company.paste_name"))
            st.text_area(t("profile.adding.paste_text"), height=160, key=key("company.text"), persist_state="session")
            st.button(t("profile.adding.paste_add"), on_click=_take_text)


def request(*sources: File | SiteAddress) -> None:
    """For a callback: the page starts the run as it is drawn."""
    st.session_state["company.requested"] = [*st.session_state.get("company.requested", []), *sources]


def request_site(address: str, pages: int) -> None:
    if not clicks.is_repeated("read_site"):  # a second reading would report "unchanged" over the first one's news
        request(SiteAddress(address, pages))


def start_requested() -> None:
    """Start what Home or this page has asked for. A client's address typed on Home is a company of its own."""
    if address := st.session_state.pop("client_address", ""):
        with safe.problems_shown():
            _switch_to_owner_of(uploads.site_name(address))
            request(SiteAddress(address))
            st.rerun()
    run = live.current(AGENT)
    if run and not run.running and _CAME_FROM in st.session_state:
        _erase_new_company_if_empty(run)
    if (run and run.running) or not (sources := st.session_state.get("company.requested")):
        return
    if not documents.takes_documents(st.session_state.company):
        _switch_to_new_company(t("profile.adding.new_company"))
        st.rerun()
    del st.session_state["company.requested"]
    title = ", ".join(source.address if isinstance(source, SiteAddress) else source.name for source in sources)
    context = session.context(ReadingContext, local=server.loopback_only(), names_company=_is_new_company())
    if not live.start(Run(AGENT, {"sources": sources}, context, title=title)).running:
        st.rerun()


def report(run: Run | None) -> None:
    """The reading under way, or what came of the last one."""
    for refusal in st.session_state.pop("company.refusals", []):
        st.warning(safe.markdown(refusal), icon=":material/warning:")
    if run is None:
        return
    if run.running:
        live.follow(run)
        return
    results: list[uploads.Result] = run.state.get("results", [])
    if successes := [safe.markdown(result.message) for result in results if result.status != "refused"]:
        st.success("  \n".join(successes), icon=":material/check_circle:")
    for result in results:
        if result.status == "refused":
            st.warning(safe.markdown(result.message), icon=":material/warning:")
    if left_out := [f"- {safe.markdown(note)}" for result in results for note in result.left_out]:
        st.expander(t("profile.adding.left_out", count=len(left_out))).markdown("\n".join(left_out))
    if any(result.status == "replaced" for result in results) and "changes" in run.state:
        changes = run.state["changes"]
        with st.expander(t("profile.changes.title", count=len(changes)), expanded=bool(changes)):
            lines = [f"- {safe.markdown(change)}" for change in changes[:_CHANGES_SHOWN]]
            more = [t("profile.changes.more", count=len(changes) - len(lines))] * (len(changes) > len(lines))
            st.markdown("\n".join([*lines, "", *more]) if lines else t("profile.changes.none"))
    live.outcome(run)


def _take_site() -> None:
    if address := st.session_state[key("company.address")].strip():
        request_site(address, st.session_state[key("company.pages")])


def _take_files(chooser: str) -> None:
    request(*(File(file.name, file.getvalue) for file in st.session_state[chooser]))
    st.session_state["company.uploads"] = st.session_state.get("company.uploads", 0) + 1  # empties the uploader


def _take_text() -> None:
    """Pasted text has no other copy, so it never replaces a source: a title that is taken gets a number."""
    if text := st.session_state[key("company.text")].strip():
        title = st.session_state[key("company.paste_name")].strip().replace("/", "-")
        name = file_names.clean_name(f"{title or t('profile.adding.pasted')}.txt")
        taken = {document.name for document in documents.listed(session.company_id())}
        request(File(file_names.numbered(name, taken), lambda: text.encode("utf-8-sig")))
        st.session_state[key("company.text")] = st.session_state[key("company.paste_name")] = ""


def _switch_to_owner_of(site: str) -> None:
    """Open the company that has this site, or else a new one. An empty company, or a guest's, is used as it is."""
    current: Company = st.session_state.company
    if session.is_guest() or (documents.takes_documents(current) and not documents.listed(current.id)):
        return
    own = (company for company in [current, *companies.listed()] if not company.sample)
    if owner := next((one for one in own if any(doc.name == site for doc in documents.listed(one.id))), None):
        sidebar.switch_to(owner)
    else:
        _switch_to_new_company(site)


def _switch_to_new_company(name: str) -> None:
    st.session_state[_CAME_FROM] = st.session_state.company
    sidebar.switch_to(companies.named(companies.free_name(name), create=True))
    st.session_state["company.made"] = session.company_id()


def _is_new_company() -> bool:
    return st.session_state.get("company.made") == session.company_id()


def _erase_new_company_if_empty(run: Run) -> None:
    """A company that was made for a reading is erased again if nothing was read."""
    came_from, was_made = st.session_state.pop(_CAME_FROM), _is_new_company()
    del st.session_state["company.made"]
    if was_made and not documents.listed(session.company_id()):
        problem = run.problem or Problem("app.live.stopped")
        st.session_state["company.refusals"] = [one.message for one in run.state.get("results", [])] or [problem.phrase]
        erasing.erase(session.company_id())
        sidebar.switch_to(came_from)
    st.rerun()  # the sidebar may have been drawn before the company got its name
