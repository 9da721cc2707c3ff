"""Turn the fixes that findings carry into one changeset."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from indexer.edit import AddToList, EditError, LinkEditor, Replace, SetBlock
from indexer.errors import VaultError
from indexer.paths import glob_matcher, is_markdown
from lint.findings import Finding, Fix, Ignore, Relink, Respell, Trash
from vault_kit.changes import Changeset, Claims, ConflictError, previewed
from vault_kit.checks.levels import IGNORE_PROPERTY
from vault_kit.settings import CONFIG_NAME
from vault_kit.snapshot import Snapshot

_ROUNDS = 4  # one fix can call for another: a new `related` entry changes the index
Choose = Callable[[list[Finding]], Iterable[Fix]]
Refactor = Callable[[Changeset, Respell | Trash], object]


class Repairs(NamedTuple):
    fixed: list[Fix]
    suggested: list[Fix]  # in the person's own notes
    remaining: list[Finding]  # once the changeset is applied


def plan_fixes(
    vault: Snapshot,
    changes: Changeset,
    refactor: Refactor,
    lint: Callable[[Snapshot], list[Finding]],
    allow: Iterable[str] = (),
    choose: Choose | None = None,
) -> Repairs:
    """Add every safe fix that the zones permit, and lint the outcome again until none is left.

    `choose` is given the findings whose fix is not sure or not permitted, and gives the fixes to add.
    """
    if unreadable := vault.cache.unreadable:
        path, reason = min(unreadable.items())
        raise VaultError(
            f"nothing is fixed while {path} cannot be read ({reason}). Make it readable, or exclude it."
        )
    is_open = _permission(vault, changes, allow, refactor)
    fixed: list[Fix] = []
    tried: set[str] = set()
    for round_number in range(_ROUNDS + 1):
        with previewed(vault, changes) as state:
            remaining = lint(state)
        fixes = {repr(f.fix): f.fix for f in remaining if f.fix}
        due = [fix for key, fix in fixes.items() if key not in tried and is_open(fix)]
        if choose and not round_number:
            parts = (part for finding in remaining for part in finding.parts or [finding])
            undecided = (f for f in parts if (not is_open(f.fix) if f.fix else f.offer))
            due += choose([f for f in undecided if vault.config.zone(f.path) != "evidence"])
        if not due or round_number == _ROUNDS:
            break
        tried.update(fixes)
        fixed += _apply(vault, changes, [fix for fix in due if fix.edits or isinstance(fix.action, Relink)])
        fixed += _act(changes, due, refactor)
    barred = (fix for fix in fixes.values() if not is_open(fix) and vault.config.zone(fix.path) == "human")
    return Repairs(_once(fixed), _once(barred), remaining)


def _once(fixes: Iterable[Fix]) -> list[Fix]:
    """The same repair on several lines of a note is told once."""
    return list({(fix.path, fix.description): fix for fix in fixes}.values())


def _permission(
    vault: Snapshot, changes: Changeset, allow: Iterable[str], refactor: Refactor
) -> Callable[[Fix], bool]:
    """Which fixes to try. The door for writes still has the last word."""
    allowed, claims = glob_matcher(allow), Claims(vault.root, vault.config)

    def may_change(path: str) -> bool:
        zone = vault.config.zone(path)
        return zone == "machine" or (
            zone == "human" and (allowed(path) or claims.holds_file(str(vault.root / path)))
        )

    @cache
    def may_respell(action: Respell) -> bool:
        """It is one change, in every note that has the tag."""
        if allowed("**"):
            return True
        with suppress(VaultError):  # which the real attempt reports
            refactor(trial := Changeset(vault.root, "trial"), action)
        return all(may_change(path) for path in trial.changed_paths() if not path.startswith("."))

    def is_open(fix: Fix) -> bool:
        if _is_block(fix):
            return vault.config.zone(fix.path) != "evidence"
        return may_change(fix.path) and (not isinstance(fix.action, Respell) or may_respell(fix.action))

    return is_open


def _is_block(fix: Fix) -> bool:
    return not fix.action and all(isinstance(edit, SetBlock) for edit in fix.edits)


def _apply(vault: Snapshot, changes: Changeset, fixes: list[Fix]) -> list[Fix]:
    by_path: dict[str, list[Fix]] = {}
    for fix in fixes:
        by_path.setdefault(fix.path, []).append(fix)
    digests, done = vault.catalog.digests(by_path), []
    for path, own in by_path.items():
        try:
            if path in digests:
                changes.expect(path, digests[path])
            # Together, since each span refers to the text before any of them.
            edits = [edit for fix in own if not _is_block(fix) for edit in fix.edits]
            if edits := edits + _relinking(changes, path, own):
                # A list is made before anything is added to it.
                changes.edit(path, *sorted(edits, key=lambda edit: isinstance(edit, AddToList)))
            for block in (edit for fix in own if _is_block(fix) for edit in fix.edits):
                assert isinstance(block, SetBlock)
                changes.write_block(path, block.name, block.text)
        except ConflictError:
            vault.observer.warn(f"{path} is being edited, so it was not fixed; run this again")
        except EditError as error:
            vault.observer.warn(str(error))
        else:
            done += own
    return done


def _relinking(changes: Changeset, path: str, fixes: list[Fix]) -> list[Replace]:
    if not (links := [fix.action for fix in fixes if isinstance(fix.action, Relink)]):
        return []
    text = changes.read(path) or ""
    paths = {(link.line, link.column): link.path for link in links if link.path}
    headings = {(link.line, link.column): link.heading for link in links if link.heading}
    written = LinkEditor(path, text)
    edits = written.retarget(lambda link: paths.get((link.line, link.column)))
    return edits + written.reanchor(lambda link: headings.get((link.line, link.column)))


def _act(changes: Changeset, fixes: list[Fix], refactor: Refactor) -> list[Fix]:
    """Make the fixes that reach beyond one note's text. They come last, since they move its lines."""
    done, respelled = [], set()
    for fix in fixes:
        if isinstance(fix.action, Ignore):
            _ignore_in_settings(changes, fix.path, fix.action.rule)
        elif isinstance(fix.action, Trash):
            refactor(changes, fix.action)
        elif not isinstance(fix.action, Respell):
            continue
        elif fix.action not in respelled:
            respelled.add(fix.action)
            refactor(changes, fix.action)
        done.append(fix)
    return done


def ignoring(finding: Finding) -> Fix:
    """What turns the finding's rule off for its file: a property, where the file can have one."""
    path, description = finding.path, f"ignore {finding.rule}"
    if is_markdown(path):
        return Fix(path, description, (AddToList(IGNORE_PROPERTY, finding.rule),))
    return Fix(path, description, (), Ignore(finding.rule))


def _ignore_in_settings(changes: Changeset, path: str, rule: str) -> None:
    import tomlkit

    settings: Any = tomlkit.parse(changes.read(CONFIG_NAME) or "")
    settings.setdefault("lint", {}).setdefault("ignore", {}).setdefault(path, []).append(rule)
    changes.write_setting(CONFIG_NAME, tomlkit.dumps(settings))
