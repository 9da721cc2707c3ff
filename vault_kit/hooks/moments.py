"""What each moment does. Every import that a moment does not need waits, since a hook delays its agent."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from vault_kit.agents import Moment
from vault_kit.hooks.call import Call, HookReply
from vault_kit.snapshot import Snapshot

if TYPE_CHECKING:
    from vault_kit.hooks.scratch import Scratch


def respond(vault: Snapshot, call: Call, *, in_background: bool = False) -> HookReply | None:
    try:
        if in_background:
            from vault_kit.hooks.background import finish_call

            finish_call(vault, call)
            return None
        return _MOMENTS[call.hook.moment](vault, call)
    except Exception as error:
        from vault_kit.hooks.scratch import note_failure

        with suppress(OSError):  # agents do not show what a hook prints on stderr, so `vk status` does
            note_failure(vault, call, error)
        raise


def _scratch(vault: Snapshot, call: Call) -> "Scratch":
    from vault_kit.hooks.scratch import Scratch

    return Scratch(vault, call)


def _start(vault: Snapshot, call: Call) -> HookReply | None:
    if call.hooks.briefs_late:
        _scratch(vault, call).expect_brief()
        return None
    from vault_kit.hooks.context import opening

    return call.adding(opening(vault, call, restore=call.text("source") == "compact"))


def _prompt(vault: Snapshot, call: Call) -> HookReply | None:
    from vault_kit.memory import may_match

    is_first = _scratch(vault, call).take_brief() if call.hooks.briefs_late else call.payload.get("is_first")
    was_compacted = call.hooks.compaction_mark and _scratch(vault, call).take_compaction()
    prompt = call.text("prompt")
    is_cued = vault.config.paths.memory and may_match(vault, f"{prompt[:2000]}\n{prompt[-2000:]}")
    if not (was_compacted or is_cued or is_first):
        return None
    from vault_kit.hooks.context import opening, recalled, restored

    parts = [restored(vault, call) if was_compacted else "", recalled(vault, call) if is_cued else ""]
    parts += [opening(vault, call, restore=False)] if is_first else []
    return call.adding("\n\n".join(filter(None, parts)))


def _before_tool(vault: Snapshot, call: Call) -> HookReply | None:
    from vault_kit.hooks.guard import judge

    verdict = judge(vault, call.text("tool_name"), call.payload.get("tool_input"), call.folder)
    return call.stopping(verdict) if verdict else None


def _subagent(vault: Snapshot, call: Call) -> None:
    """Claude Code also reports its own summariser, which has no type and leaves no transcript."""
    transcript = os.path.expanduser(call.text("agent_transcript_path"))
    if call.payload.get("agent_type") != "" and (not transcript or os.path.exists(transcript)):
        _scratch(vault, call).count_subagent()


def _stop(vault: Snapshot, call: Call) -> None:
    from vault_kit.hooks.background import flush_soon

    flush_soon(vault, call)


def _before_compact(vault: Snapshot, call: Call) -> None:
    if call.hooks.compaction_mark:
        _scratch(vault, call).expect_compaction()
    _stop(vault, call)


def _end(vault: Snapshot, call: Call) -> None:
    from vault_kit.hooks.background import continue_call

    if vault.config.layout:
        continue_call(vault, call)


_MOMENTS: dict[Moment, Callable[[Snapshot, Call], HookReply | None]] = {
    "start": _start,
    "prompt": _prompt,
    "before-tool": _before_tool,
    "subagent": _subagent,
    "stop": _stop,
    "before-compact": _before_compact,
    "end": _end,
}
