"""Warnings about links that a change sends elsewhere, though it does not touch them."""

from graph import Resolver
from indexer.messages import counted
from indexer.paths import is_inside, link_key
from vault_kit.changes import Applied, Changeset
from vault_kit.snapshot import Snapshot


def captured_links(vault: Snapshot, changeset: Changeset) -> list[str]:
    """One for each new file that takes over links to a namesake. Call it before the changeset is applied."""
    namesakes = changeset.namesakes()
    if namesakes:
        vault.refresh()
    warnings = []
    for path in namesakes:
        others = vault.graph.files_named(link_key(path))
        before, after = Resolver(others), Resolver([*others, path])
        taken = [
            (source, link.line, target)
            for source, link in vault.catalog.links_named(link_key(path))
            if (target := before.resolve(link.path, source)) and after.resolve(link.path, source) == path
        ]
        if taken:
            source, line, target = taken[0]
            warnings.append(
                f"the new {path} takes {counted(len(taken), 'link')} from {target}, as at "
                f"{source}:{line}. To keep them, undo this and rename that file with `vk move` first."
            )
    return warnings


def links_left_astray(vault: Snapshot, undone: Applied) -> list[str]:
    """After the undo of a move: warnings about links, written since, to the names that have gone again."""
    moves = {change.path: change.source for change in undone.files if change.source}
    vault.refresh()
    paths = vault.catalog.paths()
    inside = ((path, now) for now in moves for path in paths if is_inside(path, now))
    earlier = {moves[now] + path.removeprefix(now): path for path, now in inside}
    resolver = Resolver(earlier)
    return [
        f"{source}:{link.line} {link.raw} was written after the move; that file is {earlier[meant]} again"
        for key in sorted({link_key(path) for path in earlier})
        for source, link in vault.catalog.links_named(key)
        if not vault.graph.resolve(link.path, source) and (meant := resolver.resolve(link.path, source))
    ]
