"""Put files in the trash, and name the links and queries that lose them."""

from collections.abc import Iterable

from graph import Resolver
from indexer.errors import VaultError
from indexer.paths import is_inside, link_key, without_md
from vault_kit.changes import Changeset
from vault_kit.refactor.queries import NameUse, Renaming, follow_in_queries
from vault_kit.refactor.rewriter import Refactored, Rewriter
from vault_kit.snapshot import Snapshot


def plan_trash(vault: Snapshot, changeset: Changeset, paths: Iterable[str]) -> Refactored:
    """`paths` are files and folders. No other file is edited."""
    rewriter, named = Rewriter(vault, changeset), set(paths)
    tops = sorted(path for path in named if not any(path[:at] in named for at in _slashes(path)))
    gone = {
        path for path in rewriter.paths if path in named or any(path[:at] in named for at in _slashes(path))
    }
    for path, real in rewriter.symlinks.items():
        if real in gone and path not in gone:
            raise VaultError(f"{path} is a symbolic link to {real}. Nothing was changed; trash both.")
    for path in tops:
        changeset.trash(path)
    rewriter.paths -= gone
    rewriter.pending -= gone
    after, count = Resolver(rewriter.paths), 0
    for key in sorted({link_key(path) for path in gone}):
        for source, link in vault.catalog.links_named(key):
            is_read = source in rewriter.paths and source not in vault.graph.generated
            if is_read and vault.graph.resolve(link.path, source) in gone:
                other = after.resolve(link.path, source)
                rewriter.warn(source, link.line, f"{link.raw} will {f'reach {other}' if other else 'break'}")
                count += 1
    follow_in_queries(rewriter, _Loss(vault, tops, gone))
    return Refactored(count, rewriter.warnings)


def _slashes(path: str) -> list[int]:
    return [at for at, character in enumerate(path) if character == "/"]


class _Loss(Renaming):
    def __init__(self, vault: Snapshot, tops: list[str], gone: set[str]) -> None:
        super().__init__([], [without_md(path).rpartition("/")[2] for path in [*tops, *gone]])
        self._vault, self._tops, self._gone = vault, tops, gone

    def doubt(self, use: NameUse) -> str:
        is_folder = use.kind == "folder" and any(is_inside(use.name, without_md(top)) for top in self._tops)
        is_note = use.kind == "note" and self._vault.graph.resolve(use.name, use.source) in self._gone
        return "names what goes to the trash" if is_folder or is_note else ""
