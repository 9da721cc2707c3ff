"""An HTTP server on this machine that stands in for a service, and fails on request."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

TOKEN = "stand-in-7f3a"


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    body: dict
    headers: dict
    size: int


class Refusal(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


def require(condition, message, status=400):
    if not condition:
        raise Refusal(status, message)


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Service:
    """`fault(request)` may return a status to fail with, "drop" or "late 5xx" (both after doing the work).

    Its clock moves only when the client sleeps, so waits are checked and cost nothing.
    """

    retry_after = 75

    def __init__(self):
        self.fault = lambda request: None
        self.requests, self.faults, self.refused = [], [], []
        self.clock = self.barred_until = self.too_early = 0
        service = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def serve(self):
                data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                url = urlsplit(self.path)
                query, body = dict(parse_qsl(url.query)), json.loads(data or "{}")
                reply = service.reply(Request(self.command, url.path, query, body, self.headers, len(data)))
                if reply is None:
                    self.close_connection = True
                    return
                status, body, headers = reply
                data = json.dumps(body).encode()
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(data)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = do_PATCH = do_DELETE = serve

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def sleep(self, seconds):
        self.clock += seconds

    def fail_once(self, method, ending, fault):
        def once(request):
            if request.method == method and request.path.endswith(ending):
                self.fault = lambda request: None
                return fault
            return None

        self.fault = once

    def writes(self):
        return [r for r in self.requests if r.method != "GET" and not r.path.endswith("/query")]

    def reply(self, request):
        self.requests.append(request)
        if self.clock < self.barred_until:
            self.too_early += 1
            return self.error(429, "slow down")
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return self.error(401, f"bad token: {request.headers.get('Authorization')}")
        if fault := self.fault(request):
            self.faults.append(fault)
        if isinstance(fault, int):
            self.barred_until = self.clock + self.retry_after * (fault in (429, 529))
            return self.error(fault, f"injected for {TOKEN}")
        try:
            body = self.handle(request)
        except Refusal as refusal:
            self.refused += [refusal.message] * (refusal.status == 400)
            return self.error(refusal.status, refusal.message)
        return None if fault == "drop" else self.error(504, "timed out") if fault else (200, body, {})


def paged(items, cursor, size, largest):
    require(1 <= size <= largest, "page size")
    start = int(cursor or 0)
    return items[start : start + size], str(start + size) if start + size < len(items) else None
