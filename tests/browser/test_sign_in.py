from playwright.sync_api import expect

from agents.core import companies
from agents.core.database import reading
from agents.core.schema import Company


def guests():
    with reading() as session:
        return session.query(Company).count() - len(companies.listed())


def test_a_guest_outlives_a_restart_and_a_new_password_and_can_sign_out(start_app, page):
    def enter(password):
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Enter").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()

    companies.listed()
    app = start_app(GLASSDESK_PASSWORD="stage", GLASSDESK_GUEST_PASSWORD="audience")
    page.goto(app.url)
    enter("audience")
    app.restart()
    page.reload()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()

    app.restart(GLASSDESK_GUEST_PASSWORD="friends")
    enter("friends")  # the page has asked by itself
    assert guests() == 1
    copied = page.context.cookies()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Password")).to_be_visible()

    app.restart()
    page.context.add_cookies(copied)
    assert page.goto(app.url).status == 401
