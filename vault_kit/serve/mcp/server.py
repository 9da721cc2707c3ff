"""The MCP server: which tools it has, and what it says of them."""

import inspect
import json
import os
import threading
from collections.abc import Callable
from typing import Any

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from indexer.files import readable
from vault_kit.serve.mcp.edit_tools import EditTools
from vault_kit.serve.mcp.greeter import INSTRUCTIONS, SERVER_INFO, TOOLS_FILE
from vault_kit.serve.mcp.read_tools import ReadTools
from vault_kit.serve.mcp.served import Served
from vault_kit.serve.mcp.write_tools import WriteTools


class _StrictServer(MCPServer):
    """The SDK drops an argument that a tool lacks, so a misspelt one would succeed and do nothing."""

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = list(tool.input_schema.get("properties", ()))
            if tool.name == name and (unknown := [key for key in arguments if key not in known]):
                raise ToolError(
                    f"`{name}` has no argument {readable(unknown[0][:80])!r}, so nothing was done. "
                    f"It takes: {', '.join(known)}."
                )
        return await super().call_tool(name, arguments, context)


def make_server(served: Served, *, read_only: bool, agent: str = "") -> MCPServer:
    name, version = SERVER_INFO["name"], SERVER_INFO["version"]
    server = _StrictServer(name, instructions=INSTRUCTIONS, version=version, log_level="WARNING")

    def add(tool: Callable[..., str], *, reads: bool, fetches: bool = False, removes: bool = False) -> None:
        # Every write is journalled, and `vk undo` takes it back.
        hints = ToolAnnotations(read_only_hint=reads, destructive_hint=removes, open_world_hint=fetches)
        description = " ".join((inspect.getdoc(tool) or "").split())
        server.add_tool(tool, description=description, annotations=hints, structured_output=False)

    w = WriteTools(served, agent)
    r = ReadTools(served, "" if read_only else agent or "mcp")
    for tool in (r.search, r.read, r.query, r.tasks, r.links, r.lint, r.ask, r.brief):
        add(tool, reads=True)
    add(r.recall, reads=read_only)
    if not read_only:
        for writer in (w.capture, w.remember, w.state, w.contradictions, w.review):
            add(writer, reads=False)
        e = EditTools(served, agent)
        add(e.create, reads=False)
        add(e.edit, reads=False, removes=True)
        add(e.move, reads=False, removes=True)
        add(w.forget, reads=False, removes=True)
        add(w.ingest, reads=False, fetches=True)
    return server


def serve(root: str, *, today: str | None, read_only: bool, agent: str) -> None:
    """Answer on stdin and stdout until the client leaves."""
    served = Served(root, today)
    server = make_server(served, read_only=read_only, agent=agent)
    threading.Thread(target=served.keep_warm, daemon=True).start()
    try:
        server.run()
    finally:
        served.close()


def tools_json() -> str:
    """What the greeter lists, with one tool a line."""
    lists = []
    for key in ("all", "read-only"):
        tools = anyio.run(make_server(Served(os.path.dirname(TOOLS_FILE)), read_only=key != "all").list_tools)
        lines = (json.dumps(tool.model_dump(by_alias=True, exclude_none=True)) for tool in tools)
        lists.append(f'"{key}": [\n' + ",\n".join(lines) + "\n]")
    return "{" + ", ".join(lists) + "}\n"


if __name__ == "__main__":
    print(tools_json(), end="")
