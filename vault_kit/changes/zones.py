"""Who may change what, and where a private file may be moved. Both are enforced here and nowhere else."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from indexer.errors import VaultError
from indexer.messages import abridged
from indexer.paths import glob_matcher, is_inside, normalise
from vault_kit.changes.changeset import Changeset, Relocation
from vault_kit.changes.draft import Act
from vault_kit.changes.errors import ZoneError
from vault_kit.changes.journal import VK_FOLDER
from vault_kit.changes.ledger import Claims
from vault_kit.settings import CONFIG_NAME, Config

if TYPE_CHECKING:
    from vault_kit.snapshot import Privacy, Private

Permission = Literal["yes", "ask", "never"]
_RULES: dict[Act, dict[str, Permission]] = {
    "add": {"machine": "yes", "evidence": "yes", "human": "ask"},
    "mirror": {"machine": "yes", "evidence": "yes", "human": "ask"},
    "cut": {"machine": "yes", "evidence": "yes", "human": "ask"},
    "edit": {"machine": "yes", "evidence": "never", "human": "ask"},
    "move": {"machine": "yes", "evidence": "ask", "human": "ask"},
    "block": {"machine": "yes", "evidence": "never", "human": "yes"},
    "output": {"machine": "yes", "evidence": "yes", "human": "yes"},
    "overwrite": {"machine": "ask", "evidence": "never", "human": "ask"},
}


def needing_permission(
    config: Config, changeset: Changeset, allow: Iterable[str], claims: Claims
) -> list[str]:
    """The changed files that need the person's permission. Raises ZoneError for one that never changes."""
    allowed = glob_matcher(allow)
    asked = []
    for act, named, location in _acts(changeset):
        path, real = normalise(named), _inside(changeset.root, location)
        if act == "setting":
            permissions = {_setting_permission(path, real)}
        else:
            _refuse_hidden(path, real)
            # Through a symbolic link a file has two paths, and the stricter one decides.
            permissions = {_RULES[act][config.zone(path)], _RULES[act][config.zone(real)] if real else "ask"}
        if "never" in permissions:
            raise ZoneError(
                f"{real or path} is evidence, which is never rewritten. Change a note that cites it.",
                [real or path],
            )
        if "ask" in permissions and not allowed(real or path):
            is_ours = real and config.zone(real) == "human" and claims.holds_file(location)
            if not is_ours:
                asked.append(real or path)
    return sorted(set(asked))


def refusal(root: str, paths: list[str]) -> ZoneError:
    import shlex

    globs = paths if len(paths) <= 3 else sorted({path.partition("/")[0] for path in paths})
    options = " ".join(f"--allow {shlex.quote(glob)}" for glob in (globs if len(globs) <= 5 else ["**"]))
    outside = [path for path in paths[:3] if not _inside(root, os.path.realpath(os.path.join(root, path)))]
    reason = f" ({outside[0]} leads outside the vault)" if outside else ""
    return ZoneError(
        f"changing {abridged(paths, 3)} needs your permission{reason}, so nothing was written. "
        f"See the changes with --dry-run, and accept them with {options}",
        paths,
    )


def _acts(changeset: Changeset) -> Iterator[tuple[Act, str, str]]:
    for move in changeset.relocations:
        yield from ((move.act, path, real) for path, real in move.leaving)
        yield from (("add", path, real) for path, real in move.arriving)
    for node, draft in changeset.drafts.items():
        if draft.changed:
            acts = draft.acts
            if node.origin is None:  # editing what this run creates is still creating it
                acts = (acts & {"output", "setting"}) or {"add"}
            yield from ((act, node.path, changeset.tree.real_path(node)) for act in sorted(acts))


def _inside(root: str, location: str) -> str | None:
    """The vault path of a real location, or None if it lies outside."""
    prefix = os.path.join(root, "")
    if not os.path.normcase(location).startswith(os.path.normcase(prefix)):
        return None
    return normalise(location[len(prefix) :].replace(os.sep, "/"))


def _is_hidden(path: str) -> bool:
    return "/." in f"/{path}"


def _refuse_hidden(*paths: str | None) -> None:
    for path in paths:
        if path and _is_hidden(path):
            raise ZoneError(f"{path} is hidden from Obsidian by its leading dot, and is left alone.", [path])


def _setting_permission(path: str, real: str | None) -> Permission:
    for spelling in (path, real or path):
        if {".git", VK_FOLDER} & set(spelling.lower().split("/")):
            raise ZoneError(f"{spelling} is not a settings file, and is left alone.", [spelling])
    return "yes" if real and (_is_hidden(real) or real == CONFIG_NAME) else "ask"


def refuse_exposure(config: Config, changeset: Changeset) -> None:
    """A move must leave each file as private as it was."""
    from vault_kit.snapshot import Privacy, Private

    names = {
        Private.IGNORED: ".gitignore",
        Private.HIDDEN: "Excluded files in Obsidian's settings",
        Private.EXCLUDED: f"`exclude` in {CONFIG_NAME}",
    }
    privacy = Privacy(changeset.root, config)
    for move in changeset.relocations:
        if move.target is not None and (exposed := _exposed(privacy, changeset.root, move)):
            old, new, lost = exposed
            is_whole = privacy.is_private(f"{normalise(move.source)}/")
            settings = " and to ".join(setting for way, setting in names.items() if way in lost)
            raise VaultError(
                f"{old} is {lost.reason} and {new} would not be, so nothing was moved. To keep it private, "
                f"add {move.target if is_whole else new} to {settings}, and move it again."
            )


def _exposed(privacy: "Privacy", root: str, move: Relocation) -> tuple[str, str, "Private"] | None:
    """The first file that would be less private: its two paths, and what it would lose."""
    from vault_kit.snapshot import Private

    pairs = zip(move.leaving, move.arriving, strict=True)
    places = {normalise(old): normalise(new) for (old, _), (new, _) in pairs}
    private = [old for old in places if privacy.of(old)]
    privacy.git.foresee(places[old] for old in private)
    rules, folder = privacy.git.rule_files(private), os.path.join(root, move.source, "")
    for old in private:
        lost = privacy.lost(old, places[old])
        if rules.get(old, "").startswith(folder):  # its .gitignore moves with it
            lost &= ~Private.IGNORED
        if lost:
            return old, places[old], lost
    return None


def refuse_human_zone(config: Config, changeset: Changeset) -> None:
    """A person's command may add its output among their notes. A hook or an MCP tool may not."""
    # Without a layout all is the human zone, but the ledgers are vault-kit's own.
    ledgers = "" if config.paths.state else config.ledger_folder
    notes = (
        p
        for p in changeset.changed_paths()
        if not (ledgers and is_inside(p, ledgers) and p.endswith(".jsonl"))
    )
    if theirs := [path for path in notes if config.zone(path) == "human"]:
        raise VaultError(
            f"{theirs[0]} is in the human zone, where hooks and MCP tools never write, so nothing was "
            f"written. `vk {changeset.command}` on the command line can do it."
        )
