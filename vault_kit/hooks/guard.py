"""Before a tool runs: evidence is not to be written, and the person decides about their own files.

This catches an agent's mistakes. It is no sandbox: a program that a command starts can write anywhere.
"""

import os
import re
from collections.abc import Iterator

from indexer.files import kind_of
from indexer.paths import is_inside, normalise
from vault_kit.hooks.call import ToolObjection
from vault_kit.hooks.shell import Effects, effects_of
from vault_kit.settings import CONFIG_NAME, HooksSettings, ZonesSettings
from vault_kit.snapshot import Snapshot

_WRITERS = "(?i)write|edit|replace|patch|create_file"
_PATH_FIELDS = ("file_path", "notebook_path", "path")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,4096})"


def judge(vault: Snapshot, tool: str, arguments: object, folder: str) -> ToolObjection | None:
    """None leaves the call to the agent's own permissions: a hook never approves."""
    effects = _effects(tool, arguments if isinstance(arguments, dict) else {"command": arguments}, folder)
    paths = (path for file in dict.fromkeys(effects.written) for path in _vault_paths(vault, file))
    objections = [objection for path in paths if (objection := _objection(vault, path))]
    if effects.grant:
        reason = f"`vk … {effects.grant}` gives a permission that only the person can give."
        objections.append(ToolObjection("ask", reason))
    if not effects.is_complete:
        objections.append(
            ToolObjection("ask", "The command is too long or tangled to tell what it would write.")
        )
    return min(objections, key=lambda objection: objection.decision != "deny", default=None)


def _effects(tool: str, arguments: dict[str, object], folder: str) -> Effects:
    def strings(*fields: str) -> list[str]:
        return [value for field in fields if isinstance(value := arguments.get(field), str) and value]

    folder = os.path.join(folder, *strings("workdir", "dir_path")[:1])
    words = arguments.get("command")
    texts = strings("command", "cmd", "patch", "input")
    if isinstance(words, list):
        from shlex import join

        texts.append(join(map(str, words)))
    named = [name.strip() for text in texts for name in re.findall(_PATCHED, text)]
    if re.search(_WRITERS, tool):
        effects = Effects()
        named += strings(*_PATH_FIELDS)
    else:
        effects = effects_of("\n".join(texts), folder)
    effects.written += [os.path.join(folder, os.path.expanduser(name)) for name in named]
    return effects


def _vault_paths(vault: Snapshot, file: str) -> Iterator[str]:
    """Through a symbolic link a file has two paths. A folder that holds the vault is its root, ""."""
    from vault_kit.snapshot import vault_path_of

    if "\0" in file:
        return
    root, real = str(vault.root), os.path.realpath(file)
    for spelling in dict.fromkeys([real, os.path.abspath(file)]):
        if (path := vault_path_of(root, spelling)) is not None:
            yield path
    if is_inside(normalise(root.replace(os.sep, "/")).lstrip("/"), real.replace(os.sep, "/")):
        yield ""


def _objection(vault: Snapshot, path: str) -> ToolObjection | None:
    config, file = vault.config, vault.root / path
    zone = config.zone(path)
    if path.lower() == CONFIG_NAME or is_inside(path, ".vault-kit"):
        return ToolObjection(
            "ask",
            f"{path} holds the vault's zones or its undo history, which are the person's.",
        )
    if evidence := path if zone == "evidence" else os.path.isdir(file) and _evidence_in(vault, path):
        return ToolObjection(
            "deny",
            f"{evidence} is evidence, which only vk adds to and nobody changes. File a source with "
            "`vk wiki ingest`, or change a note that cites it.",
        )
    guard = config.get(HooksSettings).guard
    if zone == "human" and (guard == "all" or (guard == "notes" and kind_of(path).is_editable)):
        return ToolObjection("ask", f"{path or 'the vault'} is in the human zone: it is the person's own.")
    return None


def _evidence_in(vault: Snapshot, folder: str) -> str:
    """Moving or deleting a folder takes along what is in it."""
    globs = vault.config.get(ZonesSettings).evidence if vault.config.layout else ()
    places = (re.split(r"/?[^/]*[*?]", glob)[0] for glob in globs)
    return next((p for p in places if p and is_inside(p, folder) and os.path.exists(vault.root / p)), "")
