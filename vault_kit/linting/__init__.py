"""Run lint on a Vault: gather the rules, and tell them what the application knows."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

from indexer.paths import glob_matcher, is_inside, normalise
from lint.findings import Finding
from lint.rule import Rule
from lint.runner import choose, rules_in, run
from vault_kit.layouts.tables.lint import LintSettings
from vault_kit.linting.context import VaultContext
from vault_kit.linting.levels import Levels
from vault_kit.naming import vault_path_of
from vault_kit.symlinks import second_names

if TYPE_CHECKING:
    from vault_kit.vault import Vault

_RULE_PACKAGES = ("lint.rules", "vault_kit.linting.rules", "vault_kit.wiki.rules", "vault_kit.memory.rules")


@cache
def all_rules() -> list[Rule]:
    return sorted((rule for package in _RULE_PACKAGES for rule in rules_in(package)), key=lambda r: r.name)


def lint(
    vault: "Vault",
    paths: Iterable[str] = (),
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    limit: int = 50,
) -> list[Finding]:
    return check(context_of(vault, paths, limit), select=select, ignore=ignore)


def check(context: VaultContext, *, select: Iterable[str] = (), ignore: Iterable[str] = ()) -> list[Finding]:
    """The findings, at the severity that the vault and each note give them."""
    levels = Levels(context, all_rules())
    chosen = choose(levels.rules(), select, ignore)
    return levels.applied(run((rule for rule in chosen if context.config.layout or not rule.layout), context))


def context_of(vault: "Vault", paths: Iterable[str] = (), limit: int = 50) -> VaultContext:
    hidden = {*vault.hidden_paths(), *_second_names(vault)}
    asked = _scope(vault, [paths] if isinstance(paths, str) else list(paths))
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
        workers=vault.workers,
        limit=limit,
        dismissed=lambda: _dismissed(vault),
        text_index=lambda: vault.text_index,
        is_two_way=glob_matcher(vault.config.get(LintSettings).two_way),
        reference=vault.config.formats.reference,
    )


def _dismissed(vault: "Vault") -> frozenset[str]:
    from vault_kit.contradictions import dismissed

    return dismissed(vault)


def _scope(vault: "Vault", references: list[str]) -> Callable[[str], bool]:
    if not references:
        return lambda path: True
    places = [place for reference in references if (place := _folder(vault, reference)) is not None]
    notes = {vault.find(reference) for reference in references if _folder(vault, reference) is None}
    return lambda path: path in notes or any(is_inside(path, place) for place in places)


def _folder(vault: "Vault", reference: str) -> str | None:
    """The folder that is meant, named from the working directory or from the vault's root."""
    root = str(vault.root)
    for file in (reference, str(vault.root / reference)):
        path = vault_path_of(root, file)
        if path is not None and (vault.root / path).is_dir():
            return normalise(path)
    return None


def _second_names(vault: "Vault") -> Iterable[str]:
    """A symbolic link to another note is no copy of it, and would only repeat its findings."""
    digests = vault.catalog.digests()
    counts = Counter(digests.values())
    twins = (path for path, digest in digests.items() if counts[digest] > 1)
    return second_names(str(vault.root), vault.catalog, twins)
