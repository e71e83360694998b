"""Settings: the model, and the current company."""

import streamlit as st

from pages.components import header
from pages.components.session import t
from pages.panels import company_settings, model_settings

header.title(t("app.settings.title"), t("app.settings.summary"))
with st.card(t("app.settings.model.title"), icon=":material/cloud:", border=True, height="content"):
    model_settings.show()
with st.card(t("app.settings.company.title"), icon=":material/apartment:", border=True, height="content"):
    company_settings.show()
