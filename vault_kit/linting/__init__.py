"""Run lint on a Vault: gather the rules, and tell them what the application knows."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from indexer.paths import is_inside, normalise
from lint.context import Context
from lint.findings import Finding
from lint.rule import Rule
from lint.runner import choose, rules_in, run
from vault_kit.naming import vault_path_of

if TYPE_CHECKING:
    from vault_kit.vault import Vault


def all_rules() -> list[Rule]:
    return rules_in("lint.rules")


def lint(
    vault: "Vault", paths: Iterable[str] = (), *, select: Iterable[str] = (), ignore: Iterable[str] = ()
) -> list[Finding]:
    return run(choose(all_rules(), select, ignore), context_of(vault, paths))


def context_of(vault: "Vault", paths: Iterable[str] = ()) -> Context:
    hidden = vault.hidden_paths()
    asked = _scope(vault, [paths] if isinstance(paths, str) else list(paths))
    return Context(
        graph=vault.graph,
        roles=vault.conventions,
        derived=vault.derived,
        today=vault.today,
        observer=vault.observer,
        is_hidden=hidden.__contains__,
        is_wanted=lambda path: path not in hidden and asked(path),
        unreadable=vault.cache.unreadable,
    )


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
