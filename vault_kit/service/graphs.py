"""The graph of links as a result to save: which notes it may hold, and its file."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from indexer.errors import VaultError
from vault_kit.service.turns import Write
from vault_kit.snapshot import Snapshot, vault_path_of

if TYPE_CHECKING:
    from graph import Network


class SelectedGraph(NamedTuple):
    network: "Network"
    is_filtered: bool
    left_out: list[str]  # a line for each reason


def select_graph(vault: Snapshot, output: str | None, **filters: Any) -> SelectedGraph:
    """`filters` are those of a `Selection`. Saved in the vault as `output`, it lacks more private notes."""
    from vault_kit.views import Selection

    selection, remarks = Selection(**filters), []
    if inside := output and _in_vault(vault, output):
        from vault_kit.snapshot import left_out, shared_with

        vault, missing = shared_with(vault, inside)
        remarks = left_out(missing)
    return SelectedGraph(selection.network(vault), selection.is_filtered, remarks)


def save_output(
    vault: Snapshot, file: str, text: str, kind: str, write: Write, *, dry_run: bool
) -> tuple[Path, bool]:
    """Write a file named from the working directory. True if it is in the vault, and so went to `write`."""
    target = Path(os.path.abspath(os.path.expanduser(file)))
    if target.is_dir():
        raise VaultError(f"{file} is a folder; give --output a file's name")
    if inside := _in_vault(vault, file):
        from vault_kit.changes import Changeset

        changeset = Changeset(vault.root, kind.replace("-", " "))
        changeset.write_generated(inside, text, kind)
        write(changeset)
    elif not dry_run:
        _write_outside(target, text.encode())
    return target, bool(inside)


def _in_vault(vault: Snapshot, file: str) -> str | None:
    target = os.path.abspath(os.path.expanduser(file))
    return vault_path_of(vault.folder, target) or vault_path_of(vault.folder, os.path.realpath(target))


def _write_outside(target: Path, data: bytes) -> None:
    from vault_kit.system import write_atomically

    if target.is_symlink() or (target.exists() and not target.is_file()):
        target.write_bytes(data)  # a link, a pipe or a device must stay what it is
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, data)
