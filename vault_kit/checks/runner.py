"""Run lint on a vault: gather the rules, and tell them what the application knows."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

from indexer.paths import for_system, glob_matcher, is_inside
from lint import choose_rules, gather_habits, rule_names_in, rules_in, run_rules
from lint.findings import Finding
from lint.rule import Rule
from vault_kit.checks.context import VaultContext
from vault_kit.checks.levels import Levels
from vault_kit.settings import LintSettings
from vault_kit.snapshot import second_names, vault_path_of

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_RULE_PACKAGES = ("lint.rules", "vault_kit.checks.rules", "vault_kit.wiki.rules", "vault_kit.memory.rules")


@cache
def all_rules() -> list[Rule]:
    return sorted((rule for package in _RULE_PACKAGES for rule in rules_in(package)), key=lambda r: r.name)


def lint(
    vault: "Snapshot",
    paths: Iterable[str] = (),
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    limit: int = 50,
) -> list[Finding]:
    return check(context_of(vault, paths, limit), select=select, ignore=ignore)


def check(context: VaultContext, *, select: Iterable[str] = (), ignore: Iterable[str] = ()) -> list[Finding]:
    """The findings, at the severity that the vault and each note give them."""
    select = [select] if isinstance(select, str) else list(select)
    levels = Levels(context, all_rules())
    chosen = choose_rules(levels.rules(), select, ignore)
    if not context.config.layout:
        chosen = [rule for rule in chosen if not rule.layout]
        if asleep := ", ".join(filter(_needs_layout, sorted(rule_names_in(all_rules(), select)))):
            context.observer.warn(f"not checked, as the vault has no layout: {asleep}. `vk init` adds one.")
    context.selected = frozenset(rule_names_in(all_rules(), select))
    return gather_habits(levels.applied(run_rules(chosen, context)))


def _needs_layout(name: str) -> bool:
    """Whether the rule does, or every rule of the group."""
    return all(rule.layout for rule in all_rules() if rule.is_among({name}))


def context_of(vault: "Snapshot", paths: Iterable[str] = (), limit: int = 50) -> VaultContext:
    hidden = {*vault.hidden_paths(), *_second_names(vault)}
    asked = _scope(vault, list(paths))
    return VaultContext(
        vault=vault,
        graph=vault.graph,
        roles=vault.conventions,
        derived=vault.derived,
        today=vault.today,
        observer=vault.observer,
        is_hidden=hidden.__contains__,
        is_wanted=lambda path: path not in hidden and asked(path),
        unreadable=vault.cache.unreadable,
        row_source=vault.row_source,
        workers=vault.workers,
        limit=limit,
        dismissed=lambda: _dismissed(vault),
        text_index=lambda: vault.text_index,
        has_layout=bool(vault.config.layout),
        is_two_way=glob_matcher(vault.config.get(LintSettings).two_way),
        reference=vault.config.formats.reference,
    )


def _dismissed(vault: "Snapshot") -> frozenset[str]:
    from vault_kit.checks.conflicts.verdicts import dismissed

    return dismissed(vault)


def _scope(vault: "Snapshot", references: list[str]) -> Callable[[str], bool]:
    if not references:
        return lambda path: True
    folders = {reference: _folder(vault, reference) for reference in references}
    places = [folder for folder in folders.values() if folder is not None]
    notes = {vault.find(reference) for reference, folder in folders.items() if folder is None}
    return lambda path: path in notes or any(is_inside(path, place) for place in places)


def _folder(vault: "Snapshot", reference: str) -> str | None:
    """The folder that is meant, named from the working directory or from the vault's root."""
    for file in (reference, str(vault.root / reference)):
        path = vault_path_of(vault.folder, file)
        if path is not None and (vault.root / for_system(path)).is_dir():
            return path
    return None


def _second_names(vault: "Snapshot") -> Iterable[str]:
    """The symbolic links to other notes, which would only repeat those notes' findings."""
    digests = vault.catalog.digests()
    counts = Counter(digests.values())
    twins = (path for path, digest in digests.items() if counts[digest] > 1)
    return second_names(vault.folder, vault.catalog, twins)
