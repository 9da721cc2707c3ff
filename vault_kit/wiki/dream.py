"""`vk wiki dream`: the wiki's periodic consolidation."""

import shlex
from collections import Counter

from indexer.errors import VaultError
from indexer.messages import counted
from vault_kit.checks import lint
from vault_kit.review import Phase, Run
from vault_kit.wiki import citations
from vault_kit.wiki.clusters import CLUSTER, compile_clusters, compile_projects, compile_supporting
from vault_kit.wiki.compiler import grade
from vault_kit.wiki.confidence import confidence_of, is_settled
from vault_kit.wiki.intake import ORIGINAL, ingest, is_changed
from vault_kit.wiki.loader import load_tolerantly
from vault_kit.wiki.packs.conflict import settle
from vault_kit.wiki.page import WikiPage
from vault_kit.wiki.supersession import close_contradiction, merge
from vault_kit.wiki.workspace import Wiki, wiki_of, write_back

_DEEPEST = 4  # a saved answer may quote a page that quotes a source
_NAMED = 5  # errors that the report spells out


def dream_phases() -> list[Phase]:
    return [
        Phase("wiki lint", _lint),
        Phase("recompile", _recompile),
        Phase("contradictions", settle),
        Phase("duplicates", _merge_duplicates),
        Phase("confidence", _regrade),
        Phase("index", _conclude),
    ]


def _lint(run: Run) -> None:
    """Reports on the wiki as the dream found it, also on the pages that only a person may change."""
    wiki = wiki_of(run)
    pages = [path for path in wiki.infos if wiki.config.is_wiki_page(path) and not run.vault.is_hidden(path)]
    findings = lint(run.vault, pages) if pages else []
    for rule, count in Counter(finding.rule for finding in findings).most_common():
        run.count(rule, count)
    for finding in [finding for finding in findings if finding.severity == "error"][:_NAMED]:
        run.note(f"{finding.path}:{finding.line} {finding.message}")
    if findings:
        run.note(f"`vk lint {shlex.quote(wiki.config.paths.wiki)}` lists them all")


def _recompile(run: Run) -> None:
    wiki = wiki_of(run)
    rows = {path: row for path, row in wiki.register.items() if row.processed and row.type != ORIGINAL}
    known = wiki.infos.keys() - run.vault.cache.unreadable.keys()
    changed = [path for path, row in rows.items() if path in known and is_changed(wiki, path, row)]
    ingest(run, [load_tolerantly(run.vault, path) for path in changed if rows[path].type != CLUSTER])
    if any(rows[path].type == CLUSTER for path in changed):
        for compile_notes in (compile_clusters, compile_projects, compile_supporting):
            compile_notes(run, full=False)
    for _ in range(_DEEPEST):
        for path in list(wiki.directory.properties):
            _drop_lost_quotes(wiki, wiki.open(path))
        if not wiki.flush():
            break


def _drop_lost_quotes(wiki: Wiki, page: WikiPage) -> None:
    """Whatever is or is not judged again, no page goes on quoting words that its source has lost."""
    before = sum(bool(statement.quoted) for statement in page.statements())
    for source in sorted(filter(None, {wiki.source_of(page, s) for s in page.statements()})):
        if _is_readable(wiki.run, source) and not wiki.evidence(source).is_blank:
            citations.retire(wiki, page, source, lambda statement: False)
            if not citations.cited_from(wiki, page, source) and wiki.directory.has_subject(page.path):
                wiki.unlist(page, "sources", source)
    sides = sum(bool(statement.quoted) for statement in page.statements())
    if page.type != "contradiction":
        grade(wiki, page)
    elif sides < min(before, 2) and not is_settled(page.properties):
        close_contradiction(wiki, page, "changed in its source")


def _is_readable(run: Run, path: str) -> bool:
    if path not in wiki_of(run).infos or path in run.vault.cache.unreadable:
        return False
    try:
        return run.changeset.read(path) is not None
    except VaultError:  # such as the zeros that an unfinished download holds
        return False


def _merge_duplicates(run: Run) -> None:
    wiki = wiki_of(run)
    pages = [path for path in wiki.infos if wiki.directory.has_subject(path)]
    pages = [path for path in pages if not wiki.style.is_theirs(wiki.open(path))]
    for finding in lint(run.vault, pages, select=["near-duplicate"]) if len(pages) > 1 else ():
        for other in finding.related if finding.severity != "info" else ():  # those may be two things
            if other.path in pages and other.path != finding.path:
                merge(wiki, finding.path, other.path)


def _regrade(run: Run) -> None:
    """Recompute each page's confidence, which age and settled contradictions change. `updated` stays."""
    wiki = wiki_of(run)
    wiki.flush()
    for path in list(wiki.directory.properties):
        page = wiki.open(path)
        confidence = confidence_of(wiki, page)
        if (
            page.may_set("confidence")
            and page.statements()
            and confidence != page.properties.get("confidence")
        ):
            run.changeset.set_property(path, "confidence", confidence)
            run.count(f"now {confidence}")
    wiki.flush()


def _conclude(run: Run) -> None:
    wiki = wiki_of(run)
    run.now("index", write_back)
    if pages := sum(map(wiki.config.is_wiki_page, run.changeset.changed_paths())):
        wiki.log("dream", "wiki", f"{counted(pages, 'page')} touched")
