"""`vk status`: a vault's figures and health, part by part."""

import datetime
from collections import Counter
from typing import Any, NamedTuple

from indexer.cache import stamp_files
from indexer.messages import abridged, counted
from indexer.paths import is_inside
from vault_kit.agents import all_agents, portable, recent_failure, subagent_counts
from vault_kit.changes import interrupted_change, one_line, unescape
from vault_kit.checks import last_report, lint
from vault_kit.devices import lane_folder
from vault_kit.devices.timers import all_jobs, last_run, log_of, missing_grant, stray_timers, times_in_words
from vault_kit.memory import memory_census
from vault_kit.review import waiting
from vault_kit.settings import CONFIG_NAME, LintSettings, is_contributor
from vault_kit.snapshot import Snapshot
from vault_kit.wiki import marks_of, publish_queue, select_entries, type_of


class StatusPart(NamedTuple):
    data: dict[str, Any]  # merged into the JSON
    rows: dict[str, str]  # label and text, for people
    notices: list[str]  # what needs the person's attention, each with the command to run


def status_of(vault: Snapshot) -> list[StatusPart]:
    """A part that has nothing to say of this vault is left out."""
    vault.refresh()
    parts = (_overview, _lint_report, _review, _wiki, _memory, _agents, _hooks, _timers)
    return [part for describe in parts if (part := describe(vault))]


_HEALTH_RULES = ("broken-link", "orphan", "invalid-frontmatter", "unreadable-file")


def _overview(vault: Snapshot) -> StatusPart:
    """Notes, links, the cache and health."""
    notes, attachments = len(vault.catalog.note_paths()), _attachments(vault)
    skipped = _unreadable(vault, attachments)
    links = sum(1 for _ in vault.graph.all_edges())
    counts = Counter(part.rule for f in lint(vault, select=_HEALTH_RULES) for part in f.parts or [f])
    broken, orphans, invalid, unreadable = (counts[rule] for rule in _HEALTH_RULES)
    size = sum(size for size, _, _ in stamp_files(vault.cache.folder).values())
    freshness = "read-only here, and not up to date" if vault.cache.is_in_memory else "up to date"
    interrupted = interrupted_change(vault.root)
    notices = [interrupted.notice()] if interrupted else []
    if broken:
        notices.append(f"{counted(broken, 'broken link')}: `vk lint --select links`")
    if invalid:
        notices.append(f"{counted(invalid, 'note')} with invalid properties: `vk lint --select files`")
    if unreadable:
        notices.append(f"{counted(unreadable, 'file')} cannot be read: `vk lint --select files`")
    if skipped:
        which = f"{counted(len(skipped), 'attachment')} cannot be read or searched"
        notices.append(f"{which}: {one_line(abridged(skipped, 3))}; `vk show FILE` says why")
    notices += vault.unread_notice()
    if not notes:
        notices.append("There are no notes here. Check --vault, or start a vault with `vk init`.")
    data = {
        "vault": str(vault.root),
        "layout": vault.config.layout,
        "notes": notes,
        "attachments": len(attachments),
        "links": links,
        "broken_links": broken,
        "orphans": orphans,
        "invalid_frontmatter": invalid,
        "unreadable": unreadable,
        "unreadable_attachments": skipped,
        "cache": {"path": vault.cache.folder, "bytes": size},
        "interrupted_change": interrupted is not None,
    }
    rows = {
        "Vault": str(vault.root),
        "Layout": vault.config.layout or "none (`vk init` adds the wiki and memory)",
        "Notes": f"{notes:,}, and {counted(len(attachments), 'attachment')}",
        "Links": f"{links:,}, of which {broken:,} broken" + " (`vk lint --select links`)" * bool(broken),
        "Orphans": f"{orphans:,}",
        "Cache": f"{freshness}, {size / 1e6:.1f} MB in {vault.cache.folder}",
    }
    return StatusPart(data, rows, notices)


def _attachments(vault: Snapshot) -> list[str]:
    """The files that are no notes, but for vault-kit's own: its settings and its ledgers."""
    others = set(vault.catalog.paths()) - {CONFIG_NAME, *vault.catalog.note_paths()}
    return [path for path in others if not is_inside(path, vault.config.ledger_folder)]


def _unreadable(vault: Snapshot, attachments: list[str]) -> list[str]:
    """Those that were tried, and gave no text. One that has a summary gave some, and is not loaded."""
    infos = vault.catalog.infos(path for path in attachments if not vault.is_hidden(path))
    blank = vault.catalog.notes([path for path, info in infos.items() if not info.summary], links=False)
    return sorted(note.path for note in blank if any(p.kind == "unreadable-file" for p in note.problems))


def _lint_report(vault: Snapshot) -> StatusPart | None:
    """When the vault last had a lint report saved."""
    last = last_report(vault)
    if last is None:
        never = StatusPart({"last_lint_report": None}, {"Lint report": "none yet (`vk lint --report`)"}, [])
        return never if vault.config.layout else None
    day, path = last
    age = (vault.today - day).days
    overdue = age > vault.config.get(LintSettings).report_days
    notices = [f"The last lint report is {age} days old: `vk lint --report`"] if overdue else []
    data = {"last_lint_report": {"path": path, "date": day, "overdue": overdue}}
    return StatusPart(data, {"Lint report": f"{day}, in {path}"}, notices)


def _review(vault: Snapshot) -> StatusPart:
    """The packs that wait for a review."""
    packs = waiting(vault.root)
    notices = (
        [f"{counted(len(packs), 'pack')} waiting for review: `{packs[0].next_command}`"] if packs else []
    )
    return StatusPart({"pending_reviews": len(packs)}, {}, notices)


def _wiki(vault: Snapshot) -> StatusPart | None:
    """The wiki: its pages, its index, what is stale, what waits to be published, and the last thing done."""
    config, catalog = vault.config, vault.catalog
    if not config.paths.wiki:
        return None
    pages = catalog.infos(
        p for p in catalog.note_paths() if config.is_wiki_page(p) and not vault.is_hidden(p)
    )
    types = Counter(type_of(info.properties) or "untyped" for info in pages.values())
    stale = [path for path, info in pages.items() if marks_of(vault, path, info.properties) == ("stale",)]
    queue = [page.path for page in publish_queue(vault)]
    texts = dict(catalog.texts([config.paths.wiki_index, config.paths.wiki_log]))
    index = texts.get(config.paths.wiki_index, "")
    listed = len({edge.target for edge in vault.graph.outgoing(config.paths.wiki_index)} & pages.keys())
    lines, caps = len(index.splitlines()), config.caps
    entries = select_entries(texts.get(config.paths.wiki_log, ""))
    last = max(
        (e for e in reversed(entries) if e.date <= vault.today), key=lambda entry: entry.date, default=None
    )
    data = {
        "pages": len(pages),
        "types": dict(types.most_common()),
        "index": {
            "pages": listed,
            "page_cap": caps.index_pages,
            "lines": lines,
            "line_cap": caps.index_lines,
        },
        "stale": stale,
        "publish_queue": queue,
        "last_log": last,
    }
    by_type = ", ".join(f"{count:,} {one_line(type)}" for type, count in types.most_common())
    used = (
        f"{lines} of {caps.index_lines} lines"
        if caps.index_lines
        else f"room for {caps.index_pages or 'all'}"
    )
    rows = {
        "Wiki": counted(len(pages), "page") + (f": {by_type}" if pages else ""),
        "Wiki index": f"lists {listed:,}; {used}",
        "Stale pages": f"{len(stale):,}",
        "Publish queue": counted(len(queue), "page"),
        "Last log line": f"{last.date} {last.kind} {one_line(unescape(last.subject), 80)}"
        if last
        else "none",
    }
    return StatusPart({"wiki": data}, rows, [])


def _memory(vault: Snapshot) -> StatusPart | None:
    """Memory: the size of each tier, the inbox, ages, and the last sync and dream."""
    if not vault.config.paths.memory:
        return None
    (census, notices), cap = memory_census(vault), vault.config.caps.hot_tokens

    def ago(days: int) -> str:
        day = vault.today - datetime.timedelta(days)
        return f"{counted(days, 'day')} ago" if days > 0 else f"on {day}" if days else "today"

    def ran(day: datetime.date | None) -> str:
        return ago((vault.today - day).days) if day else "never"

    newest, oldest, waited = census.newest_age_days, census.oldest_age_days, census.inbox_age_days
    ages = "" if newest is None or oldest is None else f"newest memory {ago(newest)}, oldest {ago(oldest)}; "
    by_stage = "".join(f", {count:,} at {stage}" for stage, count in census.stages.items())
    facts = f"{counted(census.facts, 'fact')} in {counted(census.topics, 'topic')}"
    rows = {
        "Hot memory": f"{census.hot_tokens:,}{f' of {cap:,}' if cap else ''} tokens",
        "Warm memory": f"{facts}, {counted(census.journals, 'journal')}",
        "Cold memory": f"{counted(census.notes, 'note')}{by_stage}; {census.archived:,} archived"
        + f"; {census.queued:,} queued" * bool(census.queued),
        "Inbox": counted(census.inbox, "line")
        + ("" if waited is None else f", the oldest from {ago(waited)}"),
        "Upkeep": f"{ages}last sync {ran(census.last_sync)}, last dream {ran(census.last_dream)}",
    }
    return StatusPart({"memory": census._asdict()}, rows, notices)


def _agents(vault: Snapshot) -> StatusPart | None:
    """The coding agents on this device, and how far their conversations are archived."""
    config = vault.config
    agents = [agent for agent in all_agents() if agent.is_installed()]
    if not config.paths.sources or not agents:
        return None
    role = "contributor" if is_contributor() else "publisher"
    data, rows = [], {"Role": role}
    for agent in agents:
        folder = vault.root / lane_folder(config, agent.name, "conversations")
        last = max((day.name for day in folder.glob("[0-9]*")), default=None)
        home = portable(str(agent.home()))
        data.append({"name": agent.name, "home": home, "archived_to": last})
        rows[agent.title] = f"{home}, " + (f"archived up to {last}" if last else "nothing archived")
    return StatusPart({"role": role, "agents": data}, rows, [])


def _hooks(vault: Snapshot) -> StatusPart | None:
    """What hooks have counted, and whether one has failed."""
    counts, failure = subagent_counts(vault), recent_failure(vault)
    if not (counts or failure):
        return None
    total = f"{sum(counts):,} in {counted(len(counts), 'conversation')}"
    data = {"subagents": sum(counts), "hook_failure": failure or None}
    return StatusPart(data, {"Subagents": total} if counts else {}, [failure] if failure else [])


def _timers(vault: Snapshot) -> StatusPart | None:
    """This vault's timers. Nobody watches one run, so a failure is told here."""
    data, rows, notices = [], {}, stray_timers()
    for file, job in all_jobs():
        if job.vault != vault.folder:
            continue
        name, last = file.name.split(".")[1], last_run(file)
        data.append({"name": name, "when": job.when, "log": log_of(file), "last_run": last})
        ran = f"last run {last.started[:16].replace('T', ' ')}" if last else "not run yet"
        rows[f"Timer: {name}"] = f"{times_in_words(job.when)}; {ran}"
        if last and last.failed:
            notices.append(f"The timer's `vk {' '.join(job.command[:2])}` failed: see {log_of(file)}")
    notices += missing_grant(vault.root) if data else []
    return StatusPart({"timers": data}, rows, notices) if data or notices else None
