"""A language step: a prompt, an output schema and a built-in function. `run` chooses between the engines."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel

from agents.core.context import Context
from agents.core.output_schema import outline, parse
from agents.core.prompting import DATA_RULE, FORMAT_RULE, as_data, repair_request

Input = TypeVar("Input")
Output = TypeVar("Output", bound=BaseModel)
Engine = Literal["builtin", "connected"]


@dataclass(frozen=True)
class StepResult(Generic[Output]):
    value: Output
    engine: Engine
    problems: tuple[str, ...] = ()  # what the step's check still finds after the repair


@dataclass(frozen=True)
class LanguageStep(Generic[Input, Output]):
    prompt: str  # a role, its rules and a worked example
    schema: type[Output]
    material: Callable[[Input], object]  # what the model is shown of the input: text, or anything that JSON can hold
    builtin: Callable[[Input], Output]
    _: KW_ONLY
    background: Callable[[Input], object] | None = None  # material that seldom changes: sent first, for servers' caches
    check: Callable[[Input, Output], list[str]] | None = None  # the invariants that a model's answer breaks, in English
    streams: str = ""  # the field that the page shows as it arrives
    outlines_schema: bool = True  # False if the prompt describes the answer's form in fewer tokens

    @cached_property
    def instructions(self) -> str:
        form = [FORMAT_RULE, outline(self.schema)] if self.outlines_schema else []
        return "\n".join([self.prompt.strip(), DATA_RULE, *form])

    def room(self, context: Context, like: str = "") -> int:
        """How many characters of background and material, in the script of `like`, the model has room for."""
        return context.room(self.instructions, like)

    def run(self, given: Input, context: Context, *, language: str | None = None) -> StepResult[Output]:
        """Do the step in `language`: any language's code, the user's by default, or "" when the prompt settles it."""
        language = context.language if language is None else language
        answer = self._ask_model(given, context, language) if context.model else None
        return answer or StepResult(self.builtin(given), "builtin")

    def _ask_model(self, given: Input, context: Context, language: str) -> StepResult[Output] | None:
        from agents.core.structured import ask  # slow to import, and built-in needs none of it

        def attempt(*turns: str) -> StepResult[Output] | None:
            state = {"reply_language": language, "answer_schema": self.schema, "streams": self.streams}
            if (text := ask(self.instructions, turns, context, (), is_repair=len(turns) > 1, **state)) is None:
                return None
            value = parse(self.schema, text)
            return StepResult(value, "connected", tuple(self.check(given, value)) if self.check else ())

        question = "\n".join(as_data(part(given)) for part in (self.background, self.material) if part)
        first = attempt(question)
        if first is None or not first.problems:
            return first
        context.note("core.check.repairing", count=len(first.problems), detail="\n".join(first.problems))
        faults = repair_request(first.problems)
        repaired = attempt(question, first.value.model_dump_json(exclude_unset=True, by_alias=True), faults)
        best = repaired if repaired and len(repaired.problems) <= len(first.problems) else first
        if best.problems:
            context.note("core.check.unmended", count=len(best.problems), detail="\n".join(best.problems))
        return best
