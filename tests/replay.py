"""Replays model-written answers: a capable model wrote each from the request alone.

A test gets a server from the `replay` fixture, and runs a real graph on `replay("case").connection()`. The answers
are the lines of the `replays.jsonl` beside the test:

    {"case": "noodle soup", "step": "Turn", "answer": {"reply": "One beef pho."}}
    {"case": "slow page", "step": "chat", "answer": {"tool_calls": [{"name": "timing", "arguments": {}}]}}

`step` is the name of the output schema, that name and " repair" for a repair, or "chat" for a call with no schema.
A case's answers to one step are given in turn, so rewording a prompt breaks nothing. Where calls run at once, add
`"when": "some words of the material"`.

An id changes with the way that a source is read, so an answer may give "[some words]" in its place: that is the id of
the request's line with those words. If the model is no longer shown such a line, the case fails.

To add cases, write them, have a capable model answer each request that they make, and append its answers.
"""

import json
import re
import threading

from tests.model_server import ModelServer, Reply, is_repair, schema_name


class Replay(ModelServer):
    def __init__(self, file, case):
        super().__init__()
        lines = file.read_text(encoding="utf-8").split("\n") if file.exists() else []
        self.case = case
        self.unused = [kept for kept in map(json.loads, filter(None, lines)) if kept["case"] == case]
        self.steps = []  # those asked for, in order
        self.unanswered = None
        self._choosing = threading.Lock()
        self.script(self._answer)

    def _answer(self, body):
        step = (schema_name(body) or "chat") + (" repair" if is_repair(body) else "")
        shown = "\n".join(message.get("content") or "" for message in body["messages"][1:])
        with self._choosing:
            self.steps.append(step)
            for kept in self.unused:
                if kept["step"] == step and kept.get("when", "") in shown:
                    self.unused.remove(kept)
                    return _reply(_with_ids(kept["answer"], shown))
            self.unanswered = self.unanswered or step
        return Reply(status=400)


def _with_ids(answer, shown):
    if isinstance(answer, dict):
        return {name: _with_ids(value, shown) for name, value in answer.items()}
    if isinstance(answer, list):
        return [_with_ids(item, shown) for item in answer]
    words = re.fullmatch(r"\[(.+)\]", str(answer))
    line = words and re.search(rf"^\[(\w+)\] .*{re.escape(words[1])}", shown, re.MULTILINE)
    return line[1] if line else answer


def _reply(answer):
    if isinstance(answer, dict) and "tool_calls" in answer:
        return Reply(answer.get("text", ""), [(call["name"], call["arguments"]) for call in answer["tool_calls"]])
    return answer
