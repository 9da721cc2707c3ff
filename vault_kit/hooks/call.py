"""One call of a hook: who calls, at which moment, with what; and the forms of an answer."""

import json
import os
from typing import Any, Literal, NamedTuple, get_args

from indexer.errors import VaultError
from indexer.files import file_text, readable
from vault_kit.agents import Agent, Hook, Hooks, Moment, agent_named, all_agents

HookReply = dict[str, Any]


class ToolObjection(NamedTuple):
    decision: Literal["deny", "ask"]
    reason: str


class Call(NamedTuple):
    agent: Agent
    hooks: Hooks
    hook: Hook
    payload: dict[str, Any]

    def text(self, field: str) -> str:
        value = self.payload.get(field)
        return value if isinstance(value, str) else ""

    @property
    def folder(self) -> str:
        """The agent's working directory."""
        return self.text("cwd") or os.getcwd()

    def adding(self, context: str) -> HookReply | None:
        """The answer that adds to the agent's context. Past its limit an agent would keep only a preview."""
        if not (context and self.hook.adds_context):
            return None
        # Agents count UTF-16 units or UTF-8 bytes, and bytes are never the fewer.
        data = readable(context).encode()
        if len(data) > self.hooks.context_chars:
            data = data[: self.hooks.context_chars].rpartition(b"\n")[0]
        return self.hooks.dialect.adding(self.hook, data.decode())

    def stopping(self, objection: ToolObjection) -> HookReply:
        decision, reason = objection.decision, f"vault-kit: {readable(objection.reason)}"
        if decision == "ask" and not self.hooks.can_ask:  # such an agent would run the tool regardless
            decision = "deny"
            reason += f" {self.agent.title} cannot put this to the person, so tell them, and let them do it."
        return self.hooks.dialect.stopping(self.hook, decision, reason)


def read_call(event: str, agent_name: str, stdin: bytes) -> Call:
    """`event` is a moment or the agent's own name for it. It also tells an agent that is not named."""
    try:
        payload = json.loads(file_text(stdin, "stdin", json.detect_encoding(stdin)).strip() or "{}")
    except (ValueError, RecursionError, VaultError):
        payload = None
    if not isinstance(payload, dict):
        raise VaultError("a hook reads one JSON object on stdin, and this is not one.")
    calls = [
        Call(agent, hooks, hook, hooks.dialect.fields(payload))
        for agent in ([agent_named(agent_name)] if agent_name else all_agents())
        if (hooks := agent.wiring().hooks)
        for hook in hooks.events
        if _letters(event) in (_letters(hook.moment), _letters(hook.event))
    ]
    if not calls:
        if agent_name and not agent_named(agent_name).wiring().hooks:
            raise VaultError(f"{agent_named(agent_name).title} has no hooks that can run a command.")
        owner = f" of {agent_name}" if agent_name else ""
        raise VaultError(f"'{event}' is no hook event{owner}. They are: {', '.join(get_args(Moment))}.")
    return next((call for call in calls if call.hook.event == payload.get("hook_event_name")), calls[0])


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.lower()))
