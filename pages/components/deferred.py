"""A download button whose file is made at the click.

Streamlit deletes such a file once two runs have ended, in any session, whether or not the browser has fetched it. A
page that is still being drawn, a poll or a roomful of guests would lose the click, so the file is held for a minute.
"""

import logging
import mimetypes
import threading
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit import runtime

from pages.components import session

HOLD_SECONDS = 60
# Holding a file outside a run is intended, but Streamlit would warn of it in the terminal at every download.
logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True


def download_button(label: str, build: Callable[[], bytes], name: str, **options: Any) -> None:
    mime = mimetypes.guess_type(name)[0] or "application/octet-stream"
    slot = session.key(f"download.{name}")

    def build_and_hold() -> bytes:
        # A file's id is a digest of its bytes, type and name, so this is the one that Streamlit will store.
        files, content = runtime.get_instance().media_file_mgr, build()
        files.add(content, mime, slot, name, is_for_static_download=True)
        release = threading.Timer(HOLD_SECONDS, files.add, (b"", mime, slot))
        release.daemon = True
        release.start()
        return content

    st.download_button(label, build_and_hold, name, mime, on_click="ignore", **options)
