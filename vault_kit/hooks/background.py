"""Work that must not delay the agent, in a process that outlives it."""

import json
import os
import sys
from contextlib import suppress

from vault_kit.hooks.call import Call
from vault_kit.snapshot import Snapshot

_PATIENCE = 0.05  # seconds that the agent may be kept waiting for another writer


def flush_soon(vault: Snapshot, call: Call) -> None:
    """Now, unless another command is writing. The index follows in the background."""
    from vault_kit.changes import BusyError
    from vault_kit.service import flush_state

    try:
        if flush_state(vault, call.agent.name, _PATIENCE):
            start_vk(vault, "index")
    except BusyError:
        continue_call(vault, call)


def finish_call(vault: Snapshot, call: Call) -> None:
    """The background's part. A fault in the state must not cost the archive."""
    from vault_kit.hooks.scratch import Scratch
    from vault_kit.service import archive_conversation, flush_state, reinforce

    try:
        if call.hook.moment == "end":
            archive_conversation(
                vault,
                call.agent,
                call.text("session_id"),
                transcript=os.path.expanduser(call.text("transcript_path")),
                folder=call.folder,
                subagents=Scratch(vault, call).close(),
            )
        elif call.hook.moment == "prompt":
            reinforce(vault, call.payload.get("uses", ()), author=call.agent.name)
    finally:
        flush_state(vault, call.agent.name)
        vault.refresh()


def continue_call(vault: Snapshot, call: Call, **more: object) -> None:
    """Only the short fields go along: more than a pipe holds would make the hook wait for its reader."""
    payload = {field: call.text(field)[:1000] for field in ("session_id", "transcript_path")}
    data = json.dumps({**payload, **more, "cwd": call.folder[:1000]}).encode()
    start_vk(vault, "hook", call.hook.moment, "--agent", call.agent.name, "--background", stdin=data)


def start_vk(vault: Snapshot, *arguments: str, stdin: bytes = b"") -> None:
    """It shares no stream with the hook, or the agent would wait for it to close them."""
    import subprocess

    from vault_kit.system import vk_arguments

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(
        [*vk_arguments(), "--vault", str(vault.root), "--today", str(vault.today), *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )
    assert process.stdin is not None
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(stdin)
