"""The tools that only read. A docstring here is what the agent is told of its tool."""

from collections import Counter
from typing import Annotated, Any, Literal

from pydantic import Field

from indexer.search import Sort
from vault_kit.serve.mcp.messages import (
    LONGEST,
    Limit,
    Name,
    Names,
    Note,
    Project,
    Text,
    Words,
    compact,
    reply,
)
from vault_kit.serve.mcp.served import Served
from vault_kit.service import (
    NoteAnswers,
    ask,
    links_of,
    lint_notes,
    list_tasks,
    read_brief,
    recall,
    rendered_lines,
    run_text,
    search_notes,
    show_note,
)
from vault_kit.views import answer_json, outcome_json

_PAGE = LONGEST // 2  # characters of a note's text, as JSON; the rest is for its properties and headings
_RECALLED = (
    "id", "text", "type", "stage", "status", "path", "line", "source", "evidence",
    "project", "date", "disputes",
)  # fmt: skip


def _noticed(data: dict[str, Any], notices: list[str]) -> str:
    """The reply, with what the command would warn of."""
    return reply({"notices": notices, **data} if notices else data)


class ReadTools:
    def __init__(self, served: Served, author: str = "") -> None:
        """With an `author`, a recall counts the uses of memories in that name."""
        self._served, self._author = served, author

    def search(
        self,
        query: Words,
        limit: Limit = 8,
        sort: Annotated[Sort, Field(description="By a date, the newest come first.")] = "relevance",
    ) -> str:
        """Search all notes, best first, each with its best section and a snippet. Start here.

        Plain words work best. Also: "exact phrase", -word, OR, tag:name, path:folder, file:name,
        [property:value], zone:human|machine|evidence, links-to:Note. Follow up with `read`.
        """
        with self._served.vault() as vault:
            found = search_notes(vault, query, limit=limit, sort=sort)
        fields = ("path", "title", "heading", "line", "score", "snippet", "zone")
        results = [{name: getattr(hit, name) for name in fields} for hit in found.results]
        return reply({**found._asdict(), "results": results})

    def read(
        self,
        note: Note,
        heading: Annotated[str, Field(max_length=1000, description="A heading's text, or ^block-id.")] = "",
        offset: Annotated[int, Field(ge=0, description="`next_offset` of the previous reply.")] = 0,
        raw: Annotated[bool, Field(description="Give queries as written, not their results.")] = False,
    ) -> str:
        """Read one section of a note, or the whole note, with its properties and its list of headings.

        Queries are replaced by their results. A long text comes in pages:
        while `next_offset` is not null, there is more.
        """
        with self._served.vault() as vault:
            view = show_note(vault, note, heading)
            zone = vault.config.zone(view.path)
            lines = list(enumerate(view.text.split("\n"), view.line)) if raw else rendered_lines(vault, view)
        view = view._replace(text="\n".join(text for _, text in lines))
        page = view.text[offset : offset + _PAGE]
        while len(compact(page)) > _PAGE:
            page = page[: len(page) * 9 // 10]
        end = offset + len(page)
        headings = [{"level": h.level, "text": h.text, "line": h.line} for h in view.headings]
        about = {} if offset else {"properties": view.properties, "tags": view.tags, "headings": headings}
        place = {"line": lines[view.text.count("\n", 0, offset)][0], "zone": zone}
        more = {"next_offset": end if end < len(view.text) else None}
        return reply({"path": view.path, "title": view.title, **about, **place, **more}, whole={"text": page})

    def query(
        self,
        query: Annotated[Text, Field(description="A query's text, a .base file, or a note with queries.")],
        language: Literal["auto", "dataview", "bases", "tasks"] = "auto",
        this: Annotated[str, Field(max_length=1000, description="The note that `this` means.")] = "",
        view: Name = "",
        limit: Limit = 50,
    ) -> str:
        """List notes by their properties with a Dataview, Bases or Tasks query. JavaScript is not run.

        As in: TABLE status, due FROM #project WHERE status != "done" SORT due
        """
        notices: list[str] = []
        with self._served.vault() as vault:
            named = None if language == "auto" else language
            found = run_text(vault, query, language=named, this=this, view=view, warn=notices.append)

        def cut(result: dict[str, Any]) -> dict[str, Any]:
            if "rows" in result:
                result |= {"total": len(result["rows"]), "rows": result["rows"][:limit]}
            for group in result.get("groups", ()):
                group["rows"] = len(group["rows"])
            return result

        if isinstance(found, NoteAnswers):
            queries = [cut(answer_json(each)) for each in found.answers]
            return _noticed({"path": found.path, "queries": queries}, notices)
        return _noticed(cut(outcome_json(found)), notices)

    def tasks(
        self,
        query: Annotated[str, Field(max_length=1000, description="As for `search`.")] = "",
        due: Annotated[Name, Field(description="today, <today (overdue), 2027-01, or A..B.")] = "",
        state: Literal["open", "done", "all"] = "open",
        limit: Limit = 30,
    ) -> str:
        """List the checkbox tasks of all notes, soonest due first, each with its path and line."""
        notices: list[str] = []
        with self._served.vault() as vault:
            found = list_tasks(vault, query, due=due, state=state, warn=notices.append)
        tasks = [{name: value for name, value in task._asdict().items() if value} for task in found[:limit]]
        return _noticed({"total": len(found), "tasks": tasks}, notices)

    def links(self, note: Note, limit: Limit = 30) -> str:
        """List a note's outgoing links (`target` is null if one is broken) and its backlinks, in context."""
        with self._served.vault() as vault:
            found = links_of(vault, note)
        totals = {"outgoing": len(found.outgoing), "backlinks": len(found.backlinks)}
        lists = {"outgoing": found.outgoing[:limit], "backlinks": found.backlinks[:limit]}
        return reply({"path": found.path, "totals": totals, **lists})

    def lint(
        self,
        paths: Annotated[Names, Field(description="Notes or folders; none means the whole vault.")] = (),
        select: Annotated[Names, Field(description="Only these rules, as `counts` names them.")] = (),
        limit: Limit = 30,
    ) -> str:
        """Check for broken links, orphans, bad properties, stale pages and contradictions. Changes nothing.

        Gives a count for each rule, and the gravest findings. Run it on the notes that you have written.
        """
        from lint.findings import SEVERITIES

        with self._served.vault() as vault:
            found = lint_notes(vault, paths, select=select)
        found.sort(key=lambda finding: SEVERITIES.index(finding.severity))
        fields = ("rule", "severity", "path", "line", "message", "related", "fixable")
        findings = [{name: getattr(finding, name) for name in fields} for finding in found[:limit]]
        return reply({"total": len(found), "counts": Counter(f.rule for f in found), "findings": findings})

    def ask(self, question: Words) -> str:
        """Get the passages that answer a question, each with a citation.

        Write your answer from them and cite them. If `found` is false, say that the vault does not tell.
        """
        with self._served.vault() as vault:
            return reply(ask(vault, question, "agent"))

    def brief(
        self,
        project: Project = "",
        budget: Annotated[int, Field(ge=100, le=5000, description="Tokens at most.")] = 2000,
    ) -> str:
        """Get what to know before starting: work in progress, key memories with their sources, what is due.

        Call it once at the start of a conversation, unless a vault-kit brief is in your context already.
        """
        with self._served.vault() as vault:
            return read_brief(vault, project, budget=budget).text[:LONGEST] or "Nothing is remembered yet."

    def recall(
        self, query: Words, project: Project = "", limit: Limit = 5, all_projects: bool = False
    ) -> str:
        """Look up past decisions, lessons, preferences and conversations, from any agent, with their sources.

        Call it before answering when the person refers to the past ("last time", "remember", "previous").
        It gives this project's and the general ones. Where two disagree, trust the later `date`.
        """
        by = self._author
        with self._served.vault() as vault:
            found = recall(
                vault, query, project, all_projects=all_projects, limit=limit, hit=bool(by), author=by
            )
        return reply({"results": [{name: getattr(one, name) for name in _RECALLED} for one in found.results]})
