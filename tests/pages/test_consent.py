"""No request is made here: the page only has to say which engine a run would get."""

from streamlit.testing.v1 import AppTest

from agents.core import companies


def page():
    import streamlit as st

    from agents.core import companies
    from pages.components import header, session

    st.session_state.company = companies.named(st.session_state.name, create=True)
    header.show("orders")
    st.text(getattr(session.connection(), "host", "built-in"))


def opened(name):
    app = AppTest.from_function(page, default_timeout=60)
    app.session_state.name = name
    return app.run()


def test_a_remote_model_needs_one_agreement_for_each_company_and_host(configure):
    configure(OPENAI_BASE_URL="https://models.example/v1")
    app = opened("First")
    assert (app.text[0].value, app.button[0].label) == ("built-in", r"Allow sending to models\.example")
    assert app.button[0].click().run().text[0].value == "models.example"
    assert opened("First").text[0].value == "models.example"
    assert opened("Second").text[0].value == "built-in"
    configure(OPENAI_BASE_URL="https://other.example/v1")
    assert opened("First").text[0].value == "built-in"
    assert companies.named("First").approved_hosts == ["models.example"]


def test_a_model_on_this_machine_needs_none(configure):
    configure(OPENAI_BASE_URL="http://localhost:11434/v1")
    assert opened("First").text[0].value == "localhost"
