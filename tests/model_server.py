"""A scripted server that speaks OpenAI's chat protocol on loopback, so that tests use the real client."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from agents.core.connection import Connection
from agents.core.prompting import REPAIR


@dataclass
class Reply:
    text: str = ""
    tools: list = field(default_factory=list)  # (name, arguments); arguments may be a string of broken JSON
    status: int = 200
    error: dict = field(default_factory=lambda: {"message": "scripted failure"})
    headers: dict = field(default_factory=dict)
    hang: bool = False  # never answer
    cut: bool = False  # end the stream before the answer is complete
    pause: float = 0  # seconds between pieces
    signature: str = ""  # as Gemini: on the first tool call, with every call at index 0
    usage: bool = True
    running_usage: bool = False  # the total so far in every chunk
    reasoning: str = ""  # as DeepSeek: `reasoning_content` before the answer
    finish: str = ""  # another `finish_reason`
    keep_alive: bool = False  # send comments for ever, and never an answer
    whole: bool = False  # ignore `stream`
    page: str = ""  # HTML in place of the protocol


class ModelServer(ThreadingHTTPServer):
    """Answers with the replies of `script` in turn, and repeats the last.

    A reply is a `Reply`, a string, a dict (sent as JSON), or a function from the request's body to one of those.
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []  # each request's body, with its Authorization header under "authorization"
        # What it says of itself, by path. At first it is a roomy llama.cpp.
        self.pages = {"/props": {"default_generation_settings": {"n_ctx": 32_768}, "total_slots": 4}}
        self.hung_up = threading.Event()
        self.closing = threading.Event()
        self._replies = [Reply(status=500)]
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *replies):
        self._replies = list(replies)

    def connection(self, **options):
        return Connection(**{"base_url": self.url, "model": "scripted", "api_key": "test-key"} | options)

    @property
    def environment(self):
        return {"GLASSDESK_ENGINE": "connected", "OPENAI_BASE_URL": self.url, "OPENAI_MODEL": "scripted"}

    def next_reply(self, body):
        with self._lock:
            self.requests.append(body)
            reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, dict):
            reply = json.dumps(reply, ensure_ascii=False)
        return Reply(reply) if isinstance(reply, str) else reply

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        self.hung_up.set()  # clients do so on purpose in these tests


def schema_name(body):
    """The name of the output schema that a request asks for."""
    return body.get("response_format", {}).get("json_schema", {}).get("name")


def material(body):
    """What a language step showed of its input."""
    return _data(body)[-1]


def background(body):
    return _data(body)[0]


def is_repair(body):
    return body["messages"][-1]["role"] == "user" and body["messages"][-1]["content"].startswith(REPAIR)


def _data(body):
    question = next(message["content"] for message in body["messages"] if message["role"] == "user")
    return list(map(_json_or_text, re.findall(r"<data>\n(.*?)\n</data>", question, re.DOTALL)))


def _json_or_text(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path in self.server.pages:
            return self._json(200, self.server.pages[self.path])
        if not re.search(r"(?<!/api)/v1/(\w+/)?models$", self.path):
            return self._json(404, {"error": "404 page not found"})
        self.server.requests.append({"authorization": self.headers["Authorization"]})
        return self._json(200, {"object": "list", "data": [{"id": "scripted"}, {"id": "second"}]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.next_reply(body | {"authorization": self.headers["Authorization"], "path": self.path})
        if reply.hang:
            self.server.closing.wait(120)
        elif reply.page:
            self._begin(reply.status, {"Content-Type": "text/html", **reply.headers})
            self.wfile.write(reply.page.encode())
        elif reply.status != 200:
            self._json(reply.status, {"error": reply.error}, reply.headers)
        elif self.path.endswith("/responses"):
            self._respond(reply, body["model"])
        elif reply.whole or not body.get("stream"):
            calls = [
                {"id": f"call-{index}", "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}
                for index, (name, given) in enumerate(reply.tools)
            ]
            message = {"role": "assistant", "content": reply.text, "tool_calls": calls or None}
            self._json(200, {"choices": [{"index": 0, "message": message, "finish_reason": reply.finish or "stop"}]})
        else:
            self._stream(reply, body["model"])

    def _respond(self, reply, model):
        """The Responses API's stream."""
        self._begin(200, {"Content-Type": "text/event-stream"})

        def send(kind, **event):
            self.wfile.write(f"data: {json.dumps({'type': f'response.{kind}', **event})}\n\n".encode())

        output = [{"type": "reasoning", "id": "rs", "summary": []}]
        response = {"id": f"resp-{len(self.server.requests)}", "created_at": 0, "model": model, "output": []}
        send("created", response=response)
        send("output_item.added", output_index=0, item=output[0])
        for index, (name, given) in enumerate(reply.tools, 1):
            call = {"type": "function_call", "id": f"fc-{index}", "call_id": f"call-{index}", "name": name}
            output.append(call | {"arguments": json.dumps(given)})
            send("output_item.added", output_index=index, item=call | {"arguments": ""})
            send("function_call_arguments.delta", output_index=index, item_id=call["id"], delta=json.dumps(given))
        if reply.text:
            message = {"type": "message", "id": "msg", "role": "assistant", "content": []}
            send("output_item.added", output_index=len(output), item=message)
            send("output_text.delta", output_index=len(output), content_index=0, item_id="msg", delta=reply.text)
            output.append(message | {"content": [{"type": "output_text", "text": reply.text, "annotations": []}]})
        send("completed", response=response | {"status": "completed", "output": output})

    def _stream(self, reply, model):
        self._begin(200, {"Content-Type": "text/event-stream"})
        while reply.keep_alive and not self.server.closing.wait(0.05):
            self.wfile.write(b": keep-alive\n\n")
        usage = {"prompt_tokens": 120, "completion_tokens": 30, "total_tokens": 150}

        def send(delta=None, finish=None, **more):
            choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
            chunk = {"id": "chat", "object": "chat.completion.chunk", "created": 0, "model": model, "choices": choices}
            more |= {"usage": usage} if reply.running_usage else {}
            self.wfile.write(f"data: {json.dumps(chunk | more)}\n\n".encode())
            time.sleep(reply.pause)

        send({"role": "assistant", "content": ""})
        for word in reply.reasoning.split():
            send({"reasoning_content": f"{word} "})
        for start in range(0, len(reply.text) // (2 if reply.cut else 1), 12):
            send({"content": reply.text[start : start + 12]})
        if reply.cut:
            return
        for index, (name, arguments) in enumerate(reply.tools):
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            call = {"index": index, "id": f"call-{len(self.server.requests)}-{index}", "type": "function"}
            if reply.signature:
                extra = {} if index else {"extra_content": {"google": {"thought_signature": reply.signature}}}
                send({"tool_calls": [call | extra | {"index": 0, "function": {"name": name, "arguments": text}}]})
            else:
                send({"tool_calls": [call | {"function": {"name": name, "arguments": text[:5]}}]})
                send({"tool_calls": [{"index": index, "function": {"arguments": text[5:]}}]})
        send({}, reply.finish or ("tool_calls" if reply.tools else "stop"))
        if reply.usage:
            send(usage=usage)
        self.wfile.write(b"data: [DONE]\n\n")

    def _json(self, status, body, headers=None):
        self._begin(status, {"Content-Type": "application/json", **(headers or {})})
        self.wfile.write(json.dumps(body).encode())

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
