"""What hooks add to an agent's context. It is worded as fact: a command could be taken for an injection."""

from vault_kit.hooks.call import Call
from vault_kit.memory import Scope
from vault_kit.service import memory_backlog, read_brief, read_state, recall_for_prompt
from vault_kit.snapshot import Snapshot

_BYTES_A_TOKEN = 4
_FRAME = 400  # bytes kept for headings
_HEADING = "# vault-kit: memories that may bear on this prompt, newest first"
_BEHIND = "The index is being updated, so memories may be missing here. `vk memory brief` has them all."


def opening(vault: Snapshot, call: Call, *, restore: bool) -> str:
    """The brief for the project; after a compaction, behind the whole of the state."""
    from vault_kit.memory import BRIEF_TOKENS

    if not vault.config.paths.memory:
        return ""
    scope, state = Scope(".", call.folder), restored(vault, call) if restore else ""
    room = (call.hooks.context_chars - _FRAME - len(state.encode())) // _BYTES_A_TOKEN
    backlog = memory_backlog(vault)
    found = read_brief(vault, scope, budget=min(max(room, 1), BRIEF_TOKENS), unindexed=backlog.unindexed)
    if backlog.is_stale:
        _index_later(vault)
    state = "\n".join(line for line in state.split("\n") if line not in found.reversed)
    sections = [
        part for part in found.text.split("\n\n") if not (state and part.startswith("## In progress\n"))
    ]
    body = "\n\n".join(filter(None, ["" if backlog.is_covered else _BEHIND, *sections]))
    title = f"# vault-kit brief for {scope.project}\nNotes kept in the vault at {vault.root}, by every agent."
    return "\n\n".join(filter(None, [state, body and f"{title}\n\n{body}"]))


def restored(vault: Snapshot, call: Call) -> str:
    scope, state = Scope(".", call.folder), read_state(vault) if vault.config.paths.session_state else []
    lines = "\n".join(line.shown for line in state if scope.sees(line.project))
    return lines and f"# vault-kit: the state of the work before compaction\n{lines}"


def recalled(vault: Snapshot, call: Call) -> str:
    scope, (unindexed, _, is_stale) = Scope(".", call.folder), memory_backlog(vault)
    lines, uses = (
        ([], []) if unindexed is None else recall_for_prompt(vault, call.text("prompt"), scope, unindexed)
    )
    if is_stale:
        _index_later(vault)
    if uses:
        from vault_kit.hooks import background

        background.continue_call(vault, call, uses=uses)
    return "\n".join([_HEADING, *lines]) if lines else ""


def _index_later(vault: Snapshot) -> None:
    """A hook never indexes, which alone takes longer than it may. That starts once it has its answer."""
    from vault_kit.hooks import background

    background.start_vk(vault, "index")
