"""`_scale_client.py mcp|serve COMMAND…` starts a server, asks it for one search, and stops it.

It uses only the standard library, so that it adds little to what is measured.
"""

import json
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit


def ask_mcp(server: "subprocess.Popen[str]") -> None:
    assert server.stdin and server.stdout
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "vk", "version": "1"},
    }
    for message in (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "dataview"}}},
    ):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        if "id" in message:
            answer = json.loads(server.stdout.readline())
            assert not answer["result"].get("isError"), answer


def ask_site(server: "subprocess.Popen[str]") -> None:
    assert server.stdout
    connection = HTTPConnection(urlsplit(server.stdout.readline().strip()).netloc)
    for page in ("/", "/search?q=dataview"):
        connection.request("GET", page)
        answer = connection.getresponse()
        assert answer.read() and answer.status == 200, page


if __name__ == "__main__":
    kind, *command = sys.argv[1:]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        try:
            (ask_mcp if kind == "mcp" else ask_site)(server)
        finally:
            if kind == "serve":  # the MCP server ends with its input
                server.terminate()
