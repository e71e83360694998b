import json
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from agents.core.context import Context
from agents.core.output_schema import json_schema, outline, parse
from agents.core.partial import visible_text
from agents.core.prompting import as_data
from agents.core.steps import LanguageStep
from tests.model_server import Reply, background, is_repair, material


class Add(BaseModel):
    do: Literal["add"] = "add"
    sku: str = Field(description="From the menu.")
    count: int = Field(1, ge=1)


class Clear(BaseModel):
    do: Literal["clear"] = "clear"


class Quote(BaseModel):
    reply: str
    total: int = 0
    commands: list[Annotated[Add | Clear, Field(discriminator="do")]] = []


QUOTE = LanguageStep(
    "Quote the teas.",
    Quote,
    lambda teas: {"teas": teas},
    lambda _: Quote(reply="Built-in"),
    background=lambda _: "Tea: $3",
    check=lambda teas, quote: [] if quote.total == 3 * teas else [f"The total is {3 * teas}."],
    streams="reply",
)
RIGHT, WRONG = {"reply": "Six.", "total": 6}, {"reply": "Seven.", "total": 7}


@pytest.fixture
def context(model_server):
    return Context(company_id="any", connection=model_server.connection())


@pytest.mark.parametrize(
    ("replies", "total", "problems"),
    [
        ([RIGHT], 6, ()),
        ([WRONG, RIGHT], 6, ()),
        ([WRONG, WRONG], 7, ("The total is 6.",)),
        ([WRONG, Reply(status=400)], 7, ("The total is 6.",)),
    ],
)
def test_a_broken_invariant_gets_one_repair_and_is_then_handed_over(model_server, context, replies, total, problems):
    model_server.script(*replies)
    answer = QUOTE.run(2, context)
    assert (answer.value.total, answer.engine, answer.problems) == (total, "connected", problems)
    assert list(map(is_repair, model_server.requests)) == [False, True][: len(replies)]
    assert all("The total is 6." in body["messages"][-1]["content"] for body in model_server.requests[1:])


def test_calls_differ_only_after_their_background(model_server, context):
    model_server.script(lambda body: {"reply": "Here.", "total": 3 * material(body)["teas"]})
    QUOTE.run(1, context), QUOTE.run(2, context)
    first, second = (str(body["messages"]).rpartition("<data>")[0] for body in model_server.requests)
    assert first == second and "Tea: $3" in first
    assert background(model_server.requests[0]) == "Tea: $3"
    assert context.recorder.reply == "Here."


def test_any_language_can_be_asked_for(model_server, context):
    model_server.script(RIGHT)
    QUOTE.run(2, context, language="es")
    assert model_server.requests[0]["messages"][0]["content"].endswith("in Spanish.")


def test_fields_with_defaults_are_optional_but_the_tag_of_a_union_is_not():
    assert (json_schema(Quote)["required"], json_schema(Quote)["$defs"]["Add"]["required"]) == (
        ["reply"],
        ["do", "sku"],
    )
    assert outline(Quote).splitlines() == [
        "type Quote = {reply: string, total?: integer, commands?: (Add | Clear)[]}",
        'type Add = {do: "add", sku: string /* From the menu. */, count?: integer /* minimum 1 */}',
        'type Clear = {do: "clear"}',
    ]


def test_required_fields_come_before_inherited_ones_and_null_is_not_offered():
    class Wished(BaseModel):
        wish: str | None = Field(None, description="Rare.")

    class Dish(Wished):
        sku: str | None

    assert outline(Dish) == "type Dish = {sku: string | null, wish?: string /* Rare. */}"


def test_null_means_left_out():
    answer = '<think>{hm}</think>```json\n{"reply": "A", "total": null, "commands": [{"do": "clear", "x": null}]}```'
    assert parse(Quote, answer) == Quote(reply="A", commands=[Clear()])


def test_there_is_less_room_for_chinese(context):
    assert 0 < QUOTE.room(context, like="两杯茶") * 2 < QUOTE.room(context) < context.room()


@given(st.text(), st.booleans(), st.integers(0, 200))
def test_a_streamed_field_is_always_the_start_of_its_final_text(text, escaped, cut):
    whole = json.dumps({"total": 1, "other": "no", "reply": text}, ensure_ascii=escaped)
    assert text.startswith(visible_text(whole[:cut], "reply"))
    assert visible_text(whole, "reply") == text


@given(st.lists(st.sampled_from(["</data>", "<", "data>", "\n", "a"])).map("".join))
def test_material_cannot_close_its_tag(text):
    assert as_data(text).count("<") == as_data({"text": text}).count("<") == 2


def test_kept_answers_are_replayed_by_step(replay):
    server = replay("a sum")
    assert QUOTE.run(2, Context(company_id="any", connection=server.connection())).value.total == 6
    assert server.steps == ["Quote", "Quote repair"]
