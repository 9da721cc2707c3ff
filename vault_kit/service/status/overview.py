"""Notes, links, the cache and health."""

from collections import Counter

from indexer.cache import stamp_files
from indexer.messages import counted
from vault_kit.changes import interrupted_change
from vault_kit.checks import lint
from vault_kit.service.status import Section
from vault_kit.settings import CONFIG_NAME
from vault_kit.snapshot import Snapshot

_HEALTH_RULES = ("broken-link", "orphan", "invalid-frontmatter", "unreadable-file")


def section(vault: Snapshot) -> Section:
    notes, files = len(vault.catalog.note_paths()), len(set(vault.catalog.paths()) - {CONFIG_NAME})
    links = sum(1 for _ in vault.graph.all_edges())
    counts = Counter(part.rule for f in lint(vault, select=_HEALTH_RULES) for part in f.parts or [f])
    broken, orphans, invalid, unreadable = (counts[rule] for rule in _HEALTH_RULES)
    size = sum(size for size, _, _ in stamp_files(vault.cache.folder).values())
    interrupted = interrupted_change(vault.root)
    notices = [interrupted.notice()] if interrupted else []
    if invalid:
        notices.append(f"{counted(invalid, 'note')} with invalid properties: `vk lint --select files`")
    if unreadable:
        notices.append(f"{counted(unreadable, 'file')} cannot be read: `vk lint --select files`")
    if not notes:
        notices.append("There are no notes here. Check --vault, or start a vault with `vk init`.")
    data = {
        "vault": str(vault.root),
        "layout": vault.config.layout,
        "notes": notes,
        "attachments": files - notes,
        "links": links,
        "broken_links": broken,
        "orphans": orphans,
        "invalid_frontmatter": invalid,
        "unreadable": unreadable,
        "cache": {"path": vault.cache.folder, "bytes": size},
        "interrupted_change": interrupted is not None,
    }
    rows = {
        "Vault": str(vault.root),
        "Layout": vault.config.layout or "none (`vk init` adds the wiki and memory)",
        "Notes": f"{notes:,}, and {counted(files - notes, 'attachment')}",
        "Links": f"{links:,}, of which {broken:,} broken" + " (`vk lint --select links`)" * bool(broken),
        "Orphans": f"{orphans:,}",
        "Cache": f"up to date, {size / 1e6:.1f} MB in {vault.cache.folder}",
    }
    return Section(0, data, rows, notices)
