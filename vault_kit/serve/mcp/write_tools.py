"""The tools that write. A docstring here is what the agent is told of its tool."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from indexer.errors import VaultError
from vault_kit.memory import NewMemory, Recalled, project_named, scope_here, state, uses_in
from vault_kit.review import Run, answer, prepare, waiting
from vault_kit.serve.mcp.messages import Lines, Name, Names, Project, Text, Words, compact, reply
from vault_kit.serve.mcp.served import Served
from vault_kit.service import require_own_memory, writes

LONGEST_PACK = 80_000  # characters: a pack cannot be cut, and this is within what clients accept
Kind = Literal[
    "fact", "decision", "learning", "pattern", "gotcha", "failed_approach", "convention", "external_ref"
]


class WriteTools:
    def __init__(self, served: Served, agent: str) -> None:
        self._served, self._agent, self._author = served, agent, agent or "mcp"

    def capture(self, text: Text, tags: Names = ()) -> str:
        """Put a thought, an idea or a to-do in the inbox, to be sorted later. For a fact, use `remember`."""
        with self._served.vault(indexed=False) as vault:
            path, applied = writes.capture(vault, text, tags=tags, author=self._author)
        return reply({"path": path, "redactions": applied.redactions})

    def remember(
        self,
        text: Annotated[Text, Field(description="One statement that will be clear months from now.")],
        kind: Annotated[Kind, Field(description="A preference is a fact.")] = "fact",
        project: Project = "",
        sources: Annotated[Names, Field(description="Notes or web addresses that it comes from.")] = (),
        supersedes: Annotated[Name, Field(description="The id, from `recall`, of what it replaces.")] = "",
    ) -> str:
        """Store one lasting fact, decision, lesson or preference, for every agent on every device.

        A repeat is skipped, a new value supersedes the old, and a conflict is reported. Never store a secret.
        """
        new = NewMemory(
            text,
            kind="" if kind == "fact" else kind,
            project=project,
            sources=sources,
            supersedes=supersedes,
            agent=self._agent,
        )
        with self._served.vault() as vault:
            outcome, _ = writes.remember(vault, new, author=self._author)
        return reply(outcome)

    def forget(self, id: Annotated[Words, Field(description="From `recall`.")], project: Project = "") -> str:
        """Remove one memory for good, from journals and generated pages too, when the person asks for that.

        For one that has only changed, use `remember` with `supersedes`.
        """
        with self._served.vault() as vault:
            found, applied = writes.forget(vault, id, scope_here(project, vault.root), author=self._author)
        return reply({"forgotten": found.memories, "remaining": found.remaining, "change": applied.id})

    def state(
        self,
        project: Project = "",
        task: Annotated[str, Field(max_length=20_000, description="Replaces the current task.")] = "",
        decisions: Lines = (),
        context: Annotated[Lines, Field(description="Preferences, corrections and deadlines.")] = (),
        actions: Annotated[Lines, Field(description="What is still to do.")] = (),
        blockers: Lines = (),
        done: Annotated[Lines, Field(description="Words of each line that is finished with.")] = (),
    ) -> str:
        """Note work in progress, so that it survives compaction and reaches the next agent.

        Call it before you reply, whenever the person gives a preference, decision, deadline or correction.
        """
        project = project_named(project)
        values = {"task": [task] if task else [], "decisions": decisions, "context": context}
        values |= {"actions": actions, "blockers": blockers}
        with self._served.vault(indexed=False) as vault:
            writes.update_state(vault, values, project, done=done, author=self._author)
            lines = [line for line in state.entries(vault, project) if line.project or not project]
        return reply({"state": [state.shown(line) for line in lines]})

    def ingest(
        self,
        source: Annotated[
            Words, Field(description="A public web address, or a note or folder of the vault.")
        ],
        emphasis: Annotated[str, Field(max_length=1000, description="What matters most in it.")] = "",
    ) -> str:
        """File a source as evidence and queue it for the wiki. Then call `review` to compile it."""
        with self._served.vault() as vault:
            run, sources = writes.ingest(vault, source, "agent", emphasis=emphasis)
            return _finished(run, sources=sources)

    def contradictions(
        self,
        notes: Annotated[Names, Field(description="Notes or folders; none for the whole vault.")] = (),
        changed: Annotated[bool, Field(description="Only pages with words that nobody has judged.")] = False,
        limit: Annotated[int, Field(ge=0, le=50, description="Pages to queue; 0 only gives the cost.")] = 5,
    ) -> str:
        """Queue pages for you to judge for contradictions, then call `review`. Also gives those known.

        `cost` is that of all the pages still to judge: tell the person before you go through many.
        """
        from lint import json_report
        from vault_kit.contradictions import PageReview, findings_in

        with self._served.vault() as vault:
            require_own_memory(vault)
            run = Run(vault, "contradictions", "agent")
            judging = PageReview(run, notes, changed=changed)
            judging.review(limit)
            findings = json_report(findings_in(vault, notes))["findings"]
            return _finished(run, cost=judging.cost(), findings=findings)

    def review(
        self,
        pack_id: Annotated[Name, Field(description="Leave it empty for the oldest pack that waits.")] = "",
        decisions: Annotated[
            tuple[dict[str, Any], ...], Field(description="As the pack's `answer_schema` describes them.")
        ] = (),
    ) -> str:
        """Judge what waits for review: sources to compile, candidate memories, suspected contradictions.

        Call it without `decisions` to get a pack, with its instructions, evidence and answer schema. Then
        again with its id and a decision for each candidate. Quotes are checked against the evidence: if
        one fails, nothing is written and you are told what to correct.
        """
        with self._served.vault() as vault:
            require_own_memory(vault)
            if decisions:
                if not pack_id:
                    raise VaultError("give the pack_id that these decisions answer.")
                return _finished(answer(vault, pack_id, {"decisions": list(decisions)}))
            if not pack_id and not waiting(vault.root):
                return reply({"pending": []})
            pack = prepare(vault, pack_id or None)
            if len(text := compact(pack.as_json())) > LONGEST_PACK:
                raise VaultError(f"the pack is too large for a reply. Run `vk review prepare {pack.id}`.")
            return text

    def record_uses(self, found: list[Recalled]) -> None:
        """No tool, but what follows `recall`: a memory that is never used expires."""
        if uses_in(found):
            # The answer matters more than the count, as in a vault that is read-only.
            with suppress(ToolError), self._served.vault() as vault:
                writes.reinforce(vault, found, author=self._author)


def _finished(run: Run, **more: object) -> str:
    summary = run.finish().summary()
    packs = waiting(run.vault.root)
    step = f"call `review` with pack_id {packs[0].id}" if packs else None
    return reply({**summary, **more, "pending": packs, "next": step})
