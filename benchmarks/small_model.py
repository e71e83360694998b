"""An order chat on a small local model, beside version 0.2.0's. `python -m benchmarks.small_model`

REAL_MODEL_URL names the server; see docs/developers/models.md. Both versions play the same chat through the command
line, with the model doing the job and no trial. The first turn is cold: the server must read the whole prompt. Later
turns find its start in the server's cache. The clock stands still, which favours 0.2.0, whose prompt has it early.
"""

import json
import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from agents.core.connection import Connection
from agents.core.llm import trial
from agents.core.llm.client import list_models
from benchmarks.harness import GLASSDESK, released

MESSAGES = (
    "two pizzas and a coke",
    "how much are the dumplings?",
    "add one fries",
    "to 14 Larkmoor Road at 7pm",
    "make it three pizzas",
)
PARTS = {"The first turn": slice(1), "The later turns": slice(1, None), "The whole chat": slice(None)}
MOST_TOKENS = 80
LEAST_RATIO = 3


class Turn(NamedTuple):
    seconds: float
    calls: int
    prompt_tokens: int
    written_tokens: int
    fell_back: bool  # to built-in, as the model's answer was of no use
    answers: list[str]


def play(checkout: Path, connection: Connection) -> list[Turn]:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {
            "PYTHONPATH": str(checkout),
            "GLASSDESK_HOME": home,
            "GLASSDESK_NOW": "2027-03-10T09:00",
            "GLASSDESK_ENGINE": "connected",
            "GLASSDESK_MODEL_JOBS": "all",
            "GLASSDESK_MODEL_TIMEOUT": "300",
            "OPENAI_BASE_URL": connection.base_url,
            "OPENAI_MODEL": connection.model,
        }
        chat = "".join(json.dumps({"customer": "Ann", "text": text}) + "\n" for text in MESSAGES)
        command = [*GLASSDESK, "order", "--json"]
        subprocess.run(command, input=chat.encode(), env=environment, cwd=home, stdout=subprocess.DEVNULL, check=True)
        with closing(sqlite3.connect(Path(home, "glassdesk.db"))) as database:
            runs = database.execute("SELECT seconds, events FROM runs WHERE agent = 'orders' ORDER BY id").fetchall()
    return [_turn(seconds, json.loads(events)) for seconds, events in runs]


def _turn(seconds: float, events: list[dict[str, Any]]) -> Turn:
    kinds = [event["kind"] for event in events]
    replies = [event for event in events if event["kind"] == "model_reply"]
    prompt, written = (sum(reply[name] for reply in replies) for name in ("input_tokens", "output_tokens"))
    answers = [" ".join(reply["detail"].split()) for reply in replies]
    return Turn(seconds, kinds.count("model_call"), prompt, written, "fallback" in kinds, answers)


def show(version: str, turns: list[Turn]) -> None:
    print(version)
    for text, turn in zip(MESSAGES, turns, strict=True):
        tokens = f"{turn.prompt_tokens} tokens of prompt, {turn.written_tokens} written"
        print(f"{turn.seconds:6.1f} s, {turn.calls} calls, {tokens}{', fell back' * turn.fell_back}: {text}")
        print(*(f"          {answer[:300]}" for answer in turn.answers), sep="\n", flush=True)


def main() -> None:
    address = os.environ["REAL_MODEL_URL"]
    connection = Connection(address, list_models(Connection(address, ""))[0])
    trial.check(connection)  # one greeting, so that neither version pays for loading the model
    show("This version", new := play(Path(__file__).resolve().parents[1], connection))
    show("Version 0.2.0", old := play(released(), connection))
    if not all(turn.answers for turn in [*new, *old]):
        raise SystemExit("The model gave no answer in a turn, so the times cannot be compared.")
    written = [turn.written_tokens for turn in new]
    print(f"Tokens written in a turn: {mean(written):.0f} on average, {max(written)} at most (target: {MOST_TOKENS})")
    for name, part in PARTS.items():
        now, before = (sum(turn.seconds for turn in turns[part]) for turns in (new, old))
        print(f"{name}: {now:.1f} s against {before:.1f} s, {before / now:.1f} times as fast (target: {LEAST_RATIO})")


if __name__ == "__main__":
    main()
