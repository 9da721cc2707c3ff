"""`vk hook`. The command line's entry point sees to it that this always exits 0."""

import json
import os
import sys

import click

from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session

_EXAMPLE = """echo '{"cwd": "/code/heron"}' | vk hook start --agent claude"""


@vk_command("hook", example=_EXAMPLE)
@click.argument("event")
@click.option("--agent", default="", metavar="NAME", help="The agent that calls, such as claude.")
@click.option("--background", is_flag=True, hidden=True)
def command(session: Session, event: str, agent: str, background: bool) -> None:
    """Answer an agent's hook, whose JSON is on stdin. `vk setup agents` installs these calls.

    EVENT is start, prompt, before-tool, subagent, stop, before-compact or end, or the agent's own name
    for it. It always exits 0.
    """
    stdin = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    if os.environ.get("VK_REVIEWING"):  # vk itself has started this agent, to judge a pack
        return
    from vault_kit.hooks import read_call, respond

    call = read_call(event, agent, stdin)
    with session.confined(workers=background) as vault:
        answer = respond(vault, call, in_background=background)
    if answer:
        session.print(json.dumps(answer))  # in ASCII, whatever code page a shell puts in between
