"""The commands that Obsidian offers: each with what it is given, where its result goes, and its work.

The plugin shows anything on stderr as an error, so "no match" and findings are ordinary results here. Free
text, file names included, arrives on stdin, where no shell reads it.
"""

import html
from collections.abc import Callable
from typing import Literal, NamedTuple

from indexer.errors import VaultError
from indexer.paths import is_note
from vault_kit.changes.prose import inline
from vault_kit.obsidian import results
from vault_kit.vault import Vault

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
    run: Callable[[Vault, str], str]
    prompt: Prompt | None = None
    event: str = ""  # what starts it; such an action is added only on request


def _search(vault: Vault, query: str, *, plain: bool = False) -> str:
    found = vault.search(query.strip(), limit=results.MOST_HITS, plain=plain)
    return results.show(vault, results.hit_lines(vault, f"Search: {inline(query, 120)}", found))


def _search_selection(vault: Vault, selection: str) -> str:
    return _search(vault, selection, plain=True)


def _similar(vault: Vault, note: str) -> str:
    found = vault.similar(note, limit=results.MOST_HITS)
    return results.show(
        vault, results.hit_lines(vault, f"Notes like {vault.wikilink(vault.find(note))}", found)
    )


def _backlinks(vault: Vault, note: str) -> str:
    from vault_kit.link_report import inbound_markdown

    links = vault.links(note, mentions=True)
    lines = inbound_markdown(
        vault.wikilink, {"Backlinks": links.backlinks, "Unlinked mentions": links.mentions}
    )
    return results.show(vault, [f"# Links to {vault.wikilink(links.path)}", *lines])


def _insert_link(vault: Vault, note_and_selection: str) -> str:
    """The output replaces the selection, so the selected text is always part of it."""
    note, _, selection = note_and_selection.partition("\n")
    words = selection.strip()
    hits = vault.search(words, limit=1, plain=True, within=lambda path: path != note).results if words else []
    if not hits:
        return ""
    link = vault.wikilink(hits[0].path)
    if link != f"[[{words}]]":
        fits_inside = link.startswith("[[") and not set(words) & set("[]|\n`")
        link = f"{link[:-2]}|{words}]]" if fits_inside else f"{words} {link}"
    return selection.replace(words, link, 1)


def _lint_note(vault: Vault, note: str) -> str:
    from lint.reports.grouping import summary

    findings = vault.lint([note])
    lines = [
        f"Line {finding.line}, {finding.rule}: {finding.message}" for finding in findings[:_IN_A_BALLOON]
    ]
    return _balloon(*lines, summary(findings))


def _lint_saved_note(vault: Vault, note: str) -> str:
    """Runs for every saved file, so it writes nothing, and a file that is gone by now is no error."""
    from lint.reports.grouping import counted

    vault.refresh()
    if not is_note(note) or vault.catalog.info(note) is None or vault.is_hidden(note):
        return ""
    findings = vault.lint([note])
    return f"vk: {counted(len(findings), 'finding') if findings else 'no findings'}"


def _lint_vault(vault: Vault, _: str) -> str:
    from lint.reports.markdown import markdown_report

    lines = [f"# Lint report, {vault.today}\n", *markdown_report(vault.lint(), vault.wikilink, inline)]
    return results.show(vault, lines, results.LINT_REPORT)


def _rebuild_index(vault: Vault, _: str) -> str:
    from vault_kit.changes.changeset import Changeset
    from vault_kit.wiki.index import build_index, write_index

    vault.refresh()
    index = build_index(vault)
    changeset = Changeset(vault.root, "wiki index")
    write_index(vault, changeset, index)
    return results.opened(vault.apply(changeset), index.path)


def _refresh(vault: Vault, _: str) -> str:
    vault.refresh()
    return ""


def _balloon(*lines: str) -> str:
    """A balloon is HTML."""
    return html.escape("\n".join(lines), quote=False)


ACTIONS = {
    "search": Action(
        "Search the vault", "lucide-search", "", "open-files", _search, Prompt("Search the vault", "Query", "Search")
    ),
    "search-selection": Action(
        "Search for the selection", "lucide-text-search", "{{selection}}", "open-files", _search_selection
    ),
    "similar": Action("Notes like this one", "lucide-files", _NOTE, "open-files", _similar),
    "backlinks": Action("Backlinks and unlinked mentions", "lucide-link-2", _NOTE, "open-files", _backlinks),
    "insert-link": Action(
        "Link the selection to its best match", "lucide-link", _NOTE + "\n{{selection}}", "current-file-caret", _insert_link
    ),
    "lint-note": Action("Lint this note", "lucide-check", _NOTE, "notification", _lint_note),
    "lint-vault": Action("Lint the vault", "lucide-list-checks", "", "open-files", _lint_vault),
    "index": Action("Rebuild index.md", "lucide-list-ordered", "", "open-files", _rebuild_index),
    "refresh": Action("Refresh the search index", "lucide-refresh-cw", "", "ignore", _refresh, event="on-layout-ready"),
    "lint-on-save": Action(
        "Lint on save", "lucide-check", "{{event_file_path:relative}}", "status-bar", _lint_saved_note,
        event="file-content-modified",
    ),
}  # fmt: skip


def run(vault: Vault, name: str, text: str) -> str:
    if name not in ACTIONS:
        raise VaultError(f"there is no Obsidian command '{name}'. Run `vk setup obsidian` again.")
    return ACTIONS[name].run(vault, text)
