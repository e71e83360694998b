"""The files that the inbox was filled from: exporting them with their results, and removing one."""

from functools import partial

import streamlit as st

from agents.sentiment import listing, store
from agents.sentiment.schema import Upload
from pages.components import deferred, safe, session
from pages.components.session import t


def show(uploads: list[Upload]) -> None:
    company, sizes = session.company_id(), listing.upload_sizes(session.company_id())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(t("sentiment.files.export"), width="content")
        for label, name in ("Excel", "inbox-glassdesk.xlsx"), ("CSV", "inbox-glassdesk.csv"):
            build = partial(listing.exported, company, name, session.language())
            deferred.download_button(label, build, name, icon=":material/download:")
    for upload in reversed(uploads):
        count = sizes.get(upload.id, 0)
        with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
            st.text(f"{upload.title} · {t('sentiment.themes.count', count=count)} · {upload.added_at:%Y-%m-%d %H:%M}")
            with st.popover(
                t("sentiment.files.remove"), type="tertiary", key=session.key(f"sentiment.ask.{upload.id}")
            ):
                st.markdown(t("sentiment.files.remove_question", title=safe.escape(upload.title), count=count))
                key, args = session.key(f"sentiment.remove.{upload.id}"), (company, upload.id)
                st.button(
                    t("sentiment.files.remove_sure"), type="primary", key=key, on_click=store.remove_upload, args=args
                )
