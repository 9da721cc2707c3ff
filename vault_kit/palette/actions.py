"""The commands that Obsidian offers: each with what it is given, where its result goes, and its work.

The plugin shows anything on stderr as an error, so "no match" and findings are ordinary results here. Free
text, file names included, arrives on stdin, where no shell reads it.
"""

import html
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, NamedTuple

from indexer.errors import VaultError
from indexer.files import is_node, readable
from indexer.messages import counted
from vault_kit.changes import ReportCommand, apply_to, inline
from vault_kit.palette import results
from vault_kit.service import (
    ask,
    capture,
    ingest_sources,
    judge_contradictions,
    links_of,
    lint_notes,
    search_notes,
    similar_notes,
    write_wiki_index,
)
from vault_kit.snapshot import Snapshot
from vault_kit.views import uri_link

Handler = Literal["open-files", "current-file-caret", "notification", "status-bar", "ignore"]
_NOTE = "{{file_path:relative}}"
_IN_A_BALLOON = 8


class Prompt(NamedTuple):
    title: str
    label: str
    button: str


class Action(NamedTuple):
    title: str
    icon: str
    stdin: str  # in the plugin's variables; with a prompt, the answer is used instead
    handler: Handler
    run: Callable[[Snapshot, str], str]
    prompt: Prompt | None = None
    event: str = ""  # what starts it; such an action is added only on request
    needs_wiki: bool = False  # so it is not offered in a vault without one

    @property
    def takes_text(self) -> bool:
        return bool(self.stdin or self.prompt)


def _search(vault: Snapshot, query: str, *, plain: bool = False) -> str:
    def lines(shared: Snapshot) -> Iterable[str]:
        found = search_notes(shared, query.strip(), limit=results.MOST_HITS, plain=plain)
        return results.hit_lines(shared, f"Search: {inline(query, 120)}", found)

    return results.show(vault, lines)


def _search_selection(vault: Snapshot, selection: str) -> str:
    return _search(vault, selection, plain=True)


def _similar(vault: Snapshot, note: str) -> str:
    def lines(shared: Snapshot) -> Iterable[str]:
        found = similar_notes(shared, note, limit=results.MOST_HITS)
        return results.hit_lines(shared, f"Notes like {uri_link(shared, shared.find(note))}", found)

    return results.show(vault, lines, about=note)


def _backlinks(vault: Snapshot, note: str) -> str:
    from vault_kit.views import inbound_markdown

    def lines(shared: Snapshot) -> Iterable[str]:
        links, link = links_of(shared, note, mentions=True), partial(uri_link, shared)
        inbound = {"Backlinks": links.backlinks, "Unlinked mentions": links.mentions}
        return [f"# Links to {link(links.path)}", *inbound_markdown(link, inbound)]

    return results.show(vault, lines, about=note)


def _tasks_due(vault: Snapshot, _: str) -> str:
    from datetime import timedelta

    from indexer.markdown import plain_text
    from vault_kit.changes import blanked, one_line
    from vault_kit.service import list_tasks
    from vault_kit.views import task_items

    def lines(shared: Snapshot) -> Iterable[str]:
        today, link = shared.today, partial(uri_link, shared)
        due = list_tasks(shared, due=f"<={today + timedelta(days=7)}")
        public = {
            path: blanked(text).split("\n") for path, text in shared.catalog.texts({t.path for t in due})
        }
        due = [task for task in due if f"[{task.status}]" in public[task.path][task.line - 1]]
        parts = {
            "Overdue": [task for task in due if task.due and task.due < today],
            "Today": [task for task in due if task.due == today],
            "The next seven days": [task for task in due if task.due and task.due > today],
        }
        yield f"# Tasks due, {today}"
        for title, tasks in parts.items():
            yield from [f"\n## {title}\n"] * bool(tasks)
            yield from task_items(tasks, link, lambda text: inline(plain_text(one_line(text))), boxes=False)
        if not due:
            yield "\nNo open task is overdue, or due in the next seven days."

    return results.show(vault, lines)


def _insert_link(vault: Snapshot, note_and_selection: str) -> str:
    """The output replaces the selection, and none leaves it as it is."""
    from vault_kit.refactor import MentionLinker

    note, _, selection = note_and_selection.partition("\n")
    words = selection.strip()
    vault.refresh()
    linker = MentionLinker(vault)
    target = linker.meant(words, note) or linker.meant(words.removesuffix("s"), note)
    return selection.replace(words, linker.link(words, target, note), 1) if target else ""


def _lint_note(vault: Snapshot, note: str) -> str:
    from lint import summary

    vault.refresh()
    findings = lint_notes(vault, [note])
    lines = [
        f"Line {finding.line}, {finding.rule}: {finding.message}" for finding in findings[:_IN_A_BALLOON]
    ]
    return _balloon(*lines, summary(findings))


def _lint_saved_note(vault: Snapshot, note: str) -> str:
    """Runs for every saved file, so it writes nothing, and a file that is gone by now is no error."""
    vault.refresh()
    if not is_node(note) or vault.catalog.info(note) is None or vault.is_hidden(note):
        return ""
    findings = lint_notes(vault, [note])
    return f"vk: {counted(len(findings), 'finding') if findings else 'no findings'}"


def _lint_vault(vault: Snapshot, _: str) -> str:
    from lint import markdown_report
    from vault_kit.service import shared_findings

    def lines(shared: Snapshot) -> Iterable[str]:
        findings = shared_findings(vault, shared, lint_notes)
        return [
            f"# Lint report, {vault.today}\n",
            *markdown_report(findings, partial(uri_link, vault), inline),
        ]

    return results.show(vault, lines, ReportCommand.PALETTE_LINT)


def _contradictions(vault: Snapshot, note: str) -> str:
    """Without a model, the note's pack waits for an agent."""
    from lint import markdown_report
    from vault_kit.review import choose_reviewer
    from vault_kit.service import shared_findings

    vault.refresh()
    path = vault.find(note)
    judged = judge_contradictions(vault, [path], "llm" if choose_reviewer().name == "llm" else "agent")
    outcome = judged.report
    remarks = [line for phase in outcome.phases for line in phase.notes if line.startswith("skipped")]
    for pack in outcome.pending[:1]:
        why = f"The model gave no answer: {pack.problem}." if pack.problem else "It is not judged yet."
        remarks.append(f"{why} Ask your agent to review what waits, or run: {pack.next_command}")

    def lines(shared: Snapshot) -> Iterable[str]:
        yield f"# Contradictions in {uri_link(vault, path)}\n"
        yield from (f"{inline(line)}\n" for line in remarks)
        is_withheld = shared.is_hidden(path)
        findings = [] if is_withheld else shared_findings(vault, shared, judged.findings)
        if findings or not remarks:
            yield from markdown_report(findings, partial(uri_link, vault), inline)

    return results.show(vault, lines)


def _rebuild_index(vault: Snapshot, _: str) -> str:
    vault.refresh()
    index = write_wiki_index(vault)
    return results.opened(index.applied, index.path)


def _open_graph(vault: Snapshot, _: str) -> str:
    import subprocess
    from pathlib import Path

    from vault_kit.system import write_atomically
    from vault_kit.views import Selection, graph_page

    vault.refresh()
    file = Path(vault.cache.folder, "graph.html")
    write_atomically(file, graph_page(Selection().network(vault), readable(vault.root.name)).encode())
    # Apart from us: the plugin waits for our pipes to close, and shows a browser's chatter as an error.
    opener = [sys.executable, "-I", "-m", "webbrowser", "-t", file.as_uri()]
    nowhere = subprocess.DEVNULL
    subprocess.Popen(opener, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
    return _balloon(f"Opening the graph in your browser: {file}")


def _ask(vault: Snapshot, question: str) -> str:

    def lines(shared: Snapshot) -> Iterable[str]:
        answer = ask(shared, question.strip(), None)
        text, citations = answer.answer, []
        for citation in answer.citations:
            citations.append(citation._replace(link=uri_link(shared, citation.path, citation.heading)))
            text = text.replace(citation.link, citations[-1].link)
        return answer._replace(answer=text, citations=citations).markdown()

    return results.show(vault, lines)


def _ingest(vault: Snapshot, note: str) -> str:
    if not vault.config.paths.wiki:
        return (
            "This vault has no wiki. Run `vk init` to add one, or `vk setup obsidian` to drop this command."
        )
    vault.refresh()
    run, ingested = ingest_sources(vault, [vault.find(note)])
    outcome = run.finish()
    lines = [f"{each.status}: {each.reason or each.page or each.source}" for each in ingested]
    waiting = [f"Waiting for a review: {pack.next_command}" for pack in outcome.pending[:1]]
    return _balloon(*lines, *(waiting or [f"Reviewer: {outcome.reviewer}."]))


def _capture(vault: Snapshot, selection: str) -> str:
    if not vault.config.paths.inbox:
        from vault_kit.service import daily, plan_edit

        vault.refresh()
        changes, report = plan_edit(vault, daily, selection)
        path, applied = str(report["path"]), apply_to(vault, changes)
    else:
        path, applied = capture(vault, selection)
    redacted = applied.redactions
    return _balloon(f"Captured in {path}" + (f"; secrets redacted: {redacted}" if redacted else ""))


def _refresh(vault: Snapshot, _: str) -> str:
    vault.refresh()
    return ""


def _balloon(*lines: str) -> str:
    """A balloon is HTML."""
    return html.escape("\n".join(lines), quote=False)


ACTIONS = {
    "search": Action(
        "Search the vault",
        "lucide-search",
        "",
        "open-files",
        _search,
        Prompt("Search the vault", "Query", "Search"),
    ),
    "search-selection": Action(
        "Search for the selection", "lucide-text-search", "{{selection}}", "open-files", _search_selection
    ),
    "similar": Action("Notes like this one", "lucide-files", _NOTE, "open-files", _similar),
    "backlinks": Action("Backlinks and unlinked mentions", "lucide-link-2", _NOTE, "open-files", _backlinks),
    "insert-link": Action(
        "Link the selection",
        "lucide-link",
        _NOTE + "\n{{selection}}",
        "current-file-caret",
        _insert_link,
    ),
    "tasks-due": Action("Tasks due", "lucide-calendar-check", "", "open-files", _tasks_due),
    "lint-note": Action("Lint this note", "lucide-check", _NOTE, "notification", _lint_note),
    "lint-vault": Action("Lint the vault", "lucide-list-checks", "", "open-files", _lint_vault),
    "contradictions": Action(
        "Check this note for contradictions", "lucide-scale", _NOTE, "open-files", _contradictions
    ),
    "index": Action("Rebuild index.md", "lucide-list-ordered", "", "open-files", _rebuild_index),
    "graph": Action("Open the graph", "lucide-git-fork", "", "notification", _open_graph),
    "ask": Action(
        "Ask the vault",
        "lucide-help-circle",
        "",
        "open-files",
        _ask,
        Prompt("Ask the vault", "Question", "Ask"),
    ),
    "ingest": Action("Ingest this note", "lucide-import", _NOTE, "notification", _ingest, needs_wiki=True),
    "capture": Action("Capture the selection", "lucide-inbox", "{{selection}}", "notification", _capture),
    "refresh": Action(
        "Refresh the search index", "lucide-refresh-cw", "", "ignore", _refresh, event="on-layout-ready"
    ),
    "lint-on-save": Action(
        "Lint on save",
        "lucide-check",
        "{{event_file_path:relative}}",
        "status-bar",
        _lint_saved_note,
        event="file-content-modified",
    ),
}


def action_named(name: str) -> Action:
    if name not in ACTIONS:
        raise VaultError(f"there is no Obsidian command '{name}'. Run `vk setup obsidian` again.")
    return ACTIONS[name]
