"""The shop's link, on the real server with a password set."""

import asyncio
from dataclasses import replace

import httpx
import pytest

from agents.core import companies
from agents.orders import customers, kitchen, link, shop
from benchmarks.shop import CUSTOMERS, fill_room, streets
from pages.components.rate_limits import CUSTOMER_TURNS, GUEST_CALLS
from pages.shop import storefront
from pages.shop.storefront import COOKIE, CustomerVisit
from tests.pages.test_gate import PASSWORDS, socket_opens
from tests.support import app_server


@pytest.fixture
def app():
    with app_server(**PASSWORDS) as server:
        server.company = companies.sample().id
        server.shop = f"{server.url}/shop/{link.open_shop(server.company)}"
        yield server
        assert "Traceback" not in server.output, server.output


def phone(app):
    client = httpx.Client(timeout=120)
    assert client.get(app.shop).status_code == 200
    return client


def signed_in(app, password):
    return httpx.post(app.url, data={"password": password}).cookies


def test_fifty_customers_at_once_are_each_on_the_board_once_and_see_only_their_own(app):
    board, cookies = f"{app.url}/board/{app.company}", signed_in(app, PASSWORDS["GLASSDESK_PASSWORD"])
    room = asyncio.run(fill_room(app.shop, board, streets(CUSTOMERS), (0, 0), **cookies))
    assert not room.errors
    assert room.tickets == dict.fromkeys(streets(CUSTOMERS), 1)
    assert kitchen.count(app.company) == CUSTOMERS


def test_the_link_opens_nothing_else_and_ends_with_the_shop(app, company):
    customer = phone(app)
    for path in "/", "/order_bot", f"/board/{app.company}/updates", "/shop/../settings":
        assert customer.get(app.url + path).status_code == 401
    assert not socket_opens(app, Cookie=f"{COOKIE.name}={customer.cookies[COOKIE.name]}")
    assert customer.get(app.shop[:-1]).status_code == 404
    guest = signed_in(app, PASSWORDS["GLASSDESK_GUEST_PASSWORD"])
    assert httpx.get(f"{app.url}/board/{app.company}/updates", cookies=guest).status_code == 404

    customer.post(f"{app.shop}/turn", json={"text": "2 pizzas to 5 Mill Road"})
    changed = {COOKIE.name: "x" + customer.cookies[COOKIE.name]}
    assert httpx.get(f"{app.shop}/updates?chat", cookies=changed).status_code == 404
    shop.replace(company.id, shop.sample_dishes()[1:2])
    elsewhere = customer.get(f"{app.url}/shop/{link.open_shop(company.id)}").text
    assert "Salami" in elsewhere and "Pizza" not in elsewhere and "Mill Road" not in elsewhere

    link.close_shop(app.company)
    assert "This shop is closed" in customer.get(app.shop).text
    assert customer.post(f"{app.shop}/turn", json={"text": "at 7pm"}).status_code == 404
    reopened = f"{app.url}/shop/{link.open_shop(app.company)}"
    assert reopened != app.shop and "Mill Road" in customer.get(reopened).text


def test_bad_input_gets_a_refusal_and_one_customer_cannot_flood_the_shop(app):
    customer, turn = phone(app), f"{app.shop}/turn"
    for body in "", "[]", '{"text": "a", "commands": [{"do": "add", "dish": "pizza", "price": 0}]}':
        assert customer.post(turn, content=body).status_code == 400
    assert customer.post(turn, json={"text": "a" * 50_000}).status_code == 413
    assert "too long" in customer.post(turn, json={"text": "a" * 2000}).json()["problem"]
    for command in {"dish": "pizza", "quantity": -2}, {"dish": "sushi"}, {"dish": "cola", "options": ["gold"]}:
        answer = customer.post(turn, json={"text": "tap", "commands": [{"do": "add"} | command]}).json()
        assert "-$" not in answer["card"] and "gold" not in answer["card"]

    answers = [customer.post(f"{app.shop}/name", json={"name": "<b>Al"}).json() for _ in range(CUSTOMER_TURNS.most)]
    assert "&lt;b&gt;Al" in answers[0]["name"] and "wait a minute" in answers[-1]["problem"]
    assert "problem" not in phone(app).post(turn, json={"text": "hello"}).json()


def test_customers_reach_the_model_only_once_the_company_agrees_and_within_a_guests_limit(model_server, monkeypatch):
    sample, remote = companies.sample(), replace(model_server.connection(), base_url="https://models.example/v1")
    visit = CustomerVisit(sample, customers.add_by_link(sample.id, "cookie", "en"), "en", shop.load(sample.id))
    monkeypatch.setitem(storefront.presenters_model, sample.id, remote)
    assert storefront.model_for(visit) is None
    companies.set_approved_hosts(sample.id, [remote.remote_host])
    model = storefront.model_for(visit._replace(company=companies.sample()))
    assert [model.allows_call() for _ in range(GUEST_CALLS.most + 1)] == [True] * GUEST_CALLS.most + [False]


def test_a_typed_message_goes_to_the_configured_model_and_a_tap_does_not(model_server):
    model_server.script({"commands": [{"do": "add", "dish": "pizza", "quantity": 3}]})
    with app_server(**model_server.environment) as app:
        app.shop = f"{app.url}/shop/{link.open_shop(companies.sample().id)}"
        customer = phone(app)
        typed = customer.post(f"{app.shop}/turn", json={"text": "a pizza each for the three of us"}).json()
        tap = {"text": "1 × Cola", "commands": [{"do": "add", "dish": "cola"}]}
        tapped = customer.post(f"{app.shop}/turn", json=tap).json()
    assert "3 × Pizza" in typed["card"] and typed["engine"] == "Answered with a language model"
    assert "1 × Cola" in tapped["card"] and "built-in" in tapped["engine"]
    assert len(model_server.requests) == 1
