"""A model that follows a script, in the protocols of Anthropic, OpenAI (both) and Google."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

SUBTASK, SUBREPLY = "Count the hives", "There are nine hives."
SUMMARY = "<state_snapshot>A summary of the work so far.</state_snapshot>"
_IDS = count()


class Step(NamedTuple):
    """A reply: words, or a call of `tool`. `tokens` is the size of the context that it reports."""

    text: str = ""
    tool: str = ""
    arguments: object = None
    tokens: int = 100


def call(tool, arguments):
    return Step(tool=tool, arguments=arguments)


class Model(ThreadingHTTPServer):
    """`script` holds the coming replies, and `seen` the requests that took one."""

    def __init__(self, log):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.log = f"http://127.0.0.1:{self.server_port}", log
        self.script, self.seen = [], []
        self.aside = lambda request: None  # answers what a client asks for itself, such as a title
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request):
        with self.log.open("a") as log:
            print(json.dumps(request), file=log)
        if step := self.aside(request):
            return step
        self.seen.append(request)
        return self.script.pop(0) if self.script else Step("The script has ended.")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route = self.path.partition("?")[0].replace(":", "/").rpartition("/")[2]
        if route not in _PROTOCOLS:
            return self.send_error(404)
        events = list(_PROTOCOLS[route](self.server.answer(request), f"id{next(_IDS)}"))
        is_stream = route != "generateContent"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            data = json.dumps(event)
            self.wfile.write((f"{name}data: {data}\n\n" if is_stream else data).encode())
        return None

    def log_message(self, *_):
        pass


def _messages(step, id):
    usage = {"input_tokens": step.tokens, "output_tokens": 1}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
    if step.tool:
        block = {"type": "tool_use", "id": f"toolu_{id}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    yield {"type": "message_start", "message": {**message, "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    reason = "tool_use" if step.tool else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(step, id):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step.text}]}
    if step.tool:
        space, _, name = step.tool.rpartition(".")
        item = {"call_id": f"call_{id}", "name": name, **({"namespace": space} if space else {})}
        if isinstance(step.arguments, str):
            item |= {"type": "custom_tool_call", "input": step.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(step.arguments)}
    usage = {"input_tokens": step.tokens, "output_tokens": 1, "total_tokens": step.tokens + 1}
    yield {"type": "response.created", "response": {"id": id}}
    yield {"type": "response.output_item.done", "item": {**item, "id": f"item_{id}"}}
    yield {"type": "response.completed", "response": {"id": id, "usage": usage}}


def _completions(step, id):
    function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
    calls = [{"index": 0, "id": id, "type": "function", "function": function}]
    delta = {"role": "assistant", **({"tool_calls": calls} if step.tool else {"content": step.text})}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if step.tool else "stop"}
    yield {"id": id, "choices": [choice], "usage": {"prompt_tokens": step.tokens, "completion_tokens": 1}}


def _contents(step, id):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if step.tool else {"text": step.text}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": step.tokens, "totalTokenCount": step.tokens}
    yield {"responseId": id, "candidates": [candidate], "usageMetadata": usage}


_PROTOCOLS = {
    "messages": _messages,
    "responses": _responses,
    "completions": _completions,
    "streamGenerateContent": _contents,
    "generateContent": _contents,
}
