"""What hooks add to an agent's context. It is worded as fact: a command could be taken for an injection."""

from typing import Literal

from indexer.paths import is_inside, is_note
from indexer.search.folding import fold
from vault_kit.agents.hooks import background
from vault_kit.agents.hooks.call import Call
from vault_kit.confined import ConfinedVault
from vault_kit.layouts.tables.memory import MemorySettings
from vault_kit.memory.projects import project_of

_FEW_FILES, _FEW_BYTES = 40, 150_000  # what can be indexed while the agent waits
_BYTES_A_TOKEN = 4
_FRAME = 400  # bytes kept for headings
_BEHIND = "The index is being updated, so memories may be missing here. `vk memory brief` has them all."


def opening(vault: ConfinedVault, call: Call, *, restore: bool) -> str:
    """The brief for the project; after a compaction, behind the whole of the state."""
    from vault_kit.memory.brief import BUDGET, brief

    if not vault.config.paths.memory:
        return ""
    vault.require_own_memory()
    project, state = project_of(call.folder), restored(vault, call) if restore else ""
    index = _prepare_index(vault)
    room = (call.hooks.context_chars - _FRAME - len(state.encode())) // _BYTES_A_TOKEN
    text = brief(vault, budget=min(max(room, 1), BUDGET), project=project, indexed=index != "none").text
    sections = [part for part in text.split("\n\n") if not (state and part.startswith("## In progress\n"))]
    body = "\n\n".join(filter(None, ["" if index == "current" else _BEHIND, *sections]))
    title = f"# vault-kit brief for {project}\nNotes kept in the vault at {vault.root}, by every agent."
    return "\n\n".join(filter(None, [state, body and f"{title}\n\n{body}"]))


def restored(vault: ConfinedVault, call: Call) -> str:
    from vault_kit.memory import state

    if not vault.config.paths.session_state:
        return ""
    vault.require_own_memory()
    lines = state.render(vault, project_of(call.folder))
    return lines and f"# vault-kit: the state of the work before compaction\n{lines}"


def recalled(vault: ConfinedVault, call: Call) -> str:
    prompt = call.text("prompt")
    if len(prompt) > 4000:  # the person's own words stand before or after what they pasted
        prompt = f"{prompt[:2000]}\n{prompt[-1999:]}"
    if not (vault.config.paths.memory and _may_have_trigger(vault, prompt)):
        return ""
    from vault_kit.memory.recall import lines, triggers

    if not triggers(vault, prompt) or _prepare_index(vault) == "none":
        return ""
    found = lines(vault.recall(prompt, 5, project_of(call.folder)))
    return "\n".join(["# vault-kit: memories that may bear on this prompt", *found]) if found else ""


def _may_have_trigger(vault: ConfinedVault, prompt: str) -> bool:
    """Most prompts have none, and are spared the import of recall."""
    folded, triggers = fold(prompt), vault.config.get(MemorySettings).triggers
    return any(all(word in folded for word in fold(trigger).split()) for trigger in triggers)


def _prepare_index(vault: ConfinedVault) -> Literal["current", "behind", "none"]:
    """How it stands with the index of memory. It is updated now only if memory has changed, and by little."""
    stale = vault.cache.stale_paths()
    notes = [path for path in stale or () if is_note(path)]
    is_behind = any(_holds_memory(vault, path) for path in notes)
    if is_behind and _is_little(vault, notes):
        vault.refresh()
        return "current"
    if stale is None or notes:
        background.start_vk(vault, "index")
    return "none" if stale is None else "behind" if is_behind else "current"


def _holds_memory(vault: ConfinedVault, path: str) -> bool:
    """The brief reads the hot tier and the inbox from their files, not from the index."""
    config = vault.config
    if path in (config.paths.session_state, config.paths.seed):
        return False
    return config.zone(path) != "human" or any(is_inside(path, f) for f in config.folders.memories.values())


def _is_little(vault: ConfinedVault, notes: list[str]) -> bool:
    files = [vault.root / path for path in notes]
    return len(files) <= _FEW_FILES and sum(f.stat().st_size for f in files if f.exists()) <= _FEW_BYTES
