"""The tools that write. A docstring here is what the agent is told of its tool."""

from typing import Annotated, Any, Literal

from pydantic import Field

from indexer.errors import VaultError
from vault_kit.memory import NewMemory
from vault_kit.review import RunReport
from vault_kit.serve.mcp.messages import Lines, Name, Names, Project, Text, Words, compact, reply
from vault_kit.serve.mcp.served import Served
from vault_kit.service import (
    answer_pack,
    capture,
    forget,
    ingest_sources,
    judge_contradictions,
    prepare_pack,
    remember,
    update_state,
    waiting_packs,
)
from vault_kit.snapshot import Snapshot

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
            path, applied = capture(vault, text, tags=tags, author=self._author)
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
            outcome, _ = remember(vault, new, author=self._author)
        return reply(outcome)

    def forget(self, id: Annotated[Words, Field(description="From `recall`.")], project: Project = "") -> str:
        """Remove one memory for good, from journals and generated pages too, when the person asks for that.

        For one that has only changed, use `remember` with `supersedes`.
        """
        with self._served.vault() as vault:
            found, applied = forget(vault, id, project, author=self._author)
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
        values = {"task": [task] if task else [], "decisions": decisions, "context": context}
        values |= {"actions": actions, "blockers": blockers}
        with self._served.vault(indexed=False) as vault:
            lines, _ = update_state(vault, values, project, done=done, author=self._author)
        return reply({"state": [line.shown for line in lines if line.project or not project]})

    def ingest(
        self,
        source: Annotated[
            Words, Field(description="A public web address, or a note or folder of the vault.")
        ],
        emphasis: Annotated[str, Field(max_length=1000, description="What matters most in it.")] = "",
    ) -> str:
        """File a source as evidence and queue it for the wiki. Then call `review` to compile it."""
        with self._served.vault() as vault:
            run, sources = ingest_sources(vault, [source], "agent", emphasis=emphasis)
            return _reported(vault, run.finish(), sources=sources)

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

        with self._served.vault() as vault:
            judged = judge_contradictions(vault, notes, "agent", changed=changed, limit=limit)
            findings = json_report(judged.findings(vault))["findings"]
            return _reported(vault, judged.report, cost=judged.whole_cost, findings=findings)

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
            if decisions:
                if not pack_id:
                    raise VaultError("give the pack_id that these decisions answer.")
                return _reported(vault, answer_pack(vault, pack_id, {"decisions": list(decisions)}).finish())
            if (pack := prepare_pack(vault, pack_id or None)) is None:
                return reply({"pending": []})
            if len(text := compact(pack.as_json())) > LONGEST_PACK:
                raise VaultError(f"the pack is too large for a reply. Run `vk review prepare {pack.id}`.")
            return text


def _reported(vault: Snapshot, report: RunReport, **more: object) -> str:
    packs = waiting_packs(vault)
    step = f"call `review` with pack_id {packs[0].id}" if packs else None
    return reply({**report.summary(), **more, "pending": packs, "next": step})
