"""`vk mcp`."""

import gc
import os
from importlib.util import find_spec

import click

from indexer.extras import MissingExtraError
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session


@vk_command("mcp", example="vk mcp --vault ~/Notes\nvk mcp --vault ~/Notes --read-only")
@click.option("--read-only", is_flag=True, help="Offer no tool that writes.")
@click.option("--agent", default="", metavar="NAME", help="The agent's name, for memories and `vk history`.")
def command(session: Session, read_only: bool, agent: str) -> None:
    """Serve the vault to an agent as MCP tools, on stdin and stdout. `vk setup agents` registers it."""
    from vault_kit.serve.mcp.greeter import greeting

    root = session.snapshot.folder
    if not find_spec("mcp"):
        raise MissingExtraError("vk mcp", "serve")
    # An agent that vk itself has called as a reviewer answers on stdout, while its caller plans the write.
    read_only = read_only or bool(os.environ.get("VK_REVIEWING"))
    with greeting(read_only=read_only):
        from vault_kit.serve.mcp.server import serve

        gc.freeze()  # or each full collection walks the SDK's classes in the middle of a reply
        serve(root, today=session.today, read_only=read_only, agent=agent)
