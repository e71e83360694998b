"""Activity: the current company's past runs, with charts and a replay."""

import streamlit as st

from agents.core import history
from pages.components import header, session
from pages.components.session import t
from pages.panels import replay, run_list

header.title(t("app.activity.title"), t("app.activity.summary", count=history.KEPT_RUNS))

if runs := history.recent(session.company_id()):
    run_list.totals(runs)
    listed, charted = st.tabs([t("app.activity.tabs.runs"), t("app.activity.tabs.charts")], on_change="rerun")
    if listed.open:
        with listed:
            replay.show(run_list.table(runs))
    else:
        with charted:
            run_list.charts(runs)
else:
    st.info(t("app.activity.empty"), icon=":material/history:")
    st.page_link("pages/home.py", label=t("app.home.example"), icon=":material/play_arrow:")
