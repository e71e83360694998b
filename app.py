"""The web app: `streamlit run app.py`, or `glassdesk`."""

import streamlit as st

from pages.components import frame, server
from pages.components.session import is_guest, t


def main() -> None:
    frame.prepare()
    pages = [
        st.Page("pages/home.py", title=t("app.home.title"), icon=":material/home:", default=True),
        st.Page("pages/sentiment_router.py", title=t("sentiment.title"), icon=":material/alt_route:"),
        st.Page("pages/email_generator.py", title=t("marketing.title"), icon=":material/mail:"),
        st.Page("pages/seo_auditor.py", title=t("seo.title"), icon=":material/travel_explore:"),
        st.Page("pages/order_bot.py", title=t("orders.title"), icon=":material/ramen_dining:"),
        st.Page("pages/activity.py", title=t("app.activity.title"), icon=":material/history:"),
    ]
    if not is_guest():
        pages.append(st.Page("pages/settings.py", title=t("app.settings.title"), icon=":material/settings:"))
    frame.show(st.navigation(pages))


app = st.App(main, middleware=server.middleware(), on_script_error=frame.show_error)
