"""What is written for and from agents: context files, the profile, skills, handoffs and archives."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from vault_kit.changes import Changeset
from vault_kit.service.turns import Write, written
from vault_kit.settings import Config, PathsSettings
from vault_kit.snapshot import Snapshot

if TYPE_CHECKING:
    from vault_kit.agents import Agent, ContextPage, Handoff, ProfileClaim, SkillRoute
    from vault_kit.changes import Applied
    from vault_kit.devices import Announce, Synced
    from vault_kit.review import Run


def update_context(
    vault: Snapshot, agent: str | None, budget: int | None, write: Write | None
) -> tuple[list[ContextPage], Applied | None]:
    """The context files of the agent, or of those in use. Without `write`, they are only compared."""
    from vault_kit.agents import chosen_agents, context_pages, write_context_pages

    vault.config.require("context")
    agents = chosen_agents(agent) if agent else None
    vault.refresh()
    changes = Changeset(vault.root, "agents context")
    pages = context_pages(vault, changes, agents, budget)
    if not write:
        return pages, None
    write_context_pages(vault, changes, pages)
    return pages, write(changes)


def update_profile(vault: Snapshot, write: Write) -> tuple[str, list[ProfileClaim], Applied]:
    """Gives the profile's path first."""
    from vault_kit.agents import write_profile

    vault.config.require("dashboard")
    vault.refresh()
    changes = Changeset(vault.root, "agents profile")
    path, claims = write_profile(vault, changes)
    return path, claims, write(changes)


class SkillsIndex(NamedTuple):
    run: Run  # for the caller to finish
    path: str
    routes: list[SkillRoute]
    is_reviewed: bool  # or else new routes are only guesses


def update_skills(vault: Snapshot, agent: str, reviewer: str | None) -> SkillsIndex:
    from vault_kit.agents import chosen_agents, index_skills
    from vault_kit.review import Run

    names = {chosen.name for chosen in chosen_agents(agent)}
    run = Run(vault, "agents skills", reviewer)
    is_reviewed = bool(reviewer) or run.reviewer.name != "rules"
    return SkillsIndex(run, *index_skills(run, names, is_reviewed=is_reviewed), is_reviewed)


class HandedOff(NamedTuple):
    handoff: Handoff
    briefing: str | None  # for the successor, if there is one
    applied: Applied | None


def hand_off(
    vault: Snapshot,
    author: Agent,
    said: str | Path | None,
    *,
    project: Path | None,
    successor: Agent | None,
    encoding: str,
    write: Write,
) -> HandedOff | None:
    """Store a text or a file. Without one, give the author's latest handoff, if it has left any."""
    from vault_kit.agents import HANDOFF_CHARS, handed_over, latest_handoff, store_handoff
    from vault_kit.devices import lane_folder
    from vault_kit.service.input_files import read_shareable

    vault.config.require("sources")
    changes, applied, briefing = Changeset(vault.root, "agents handoff", author=author.name), None, None
    if isinstance(said, Path):
        target = f"{lane_folder(vault.config, author.name, 'handoffs')}/"
        said = read_shareable(vault, said, [target], HANDOFF_CHARS, encoding)
    if said is None:
        left = latest_handoff(vault, changes, author)
    else:
        left = store_handoff(vault, changes, author, said, project and project.expanduser(), successor)
        applied = write(changes)
    if left and successor:
        vault.refresh()
        briefing = handed_over(vault, left, author, successor)
    return HandedOff(left, briefing, applied) if left else None


class _WithoutDigests(Config):
    """For a layout that files digests in the human zone, where no hook writes. They lie by the archive."""

    @cached_property
    def paths(self) -> PathsSettings:
        paths: dict[str, Any] = {**vars(super().paths), "digests": ""}
        return PathsSettings(**paths)


def archive_conversation(
    vault: Snapshot, agent: Agent, id: str, *, transcript: str, folder: str, subagents: int
) -> None:
    """Archive one that has ended in the working directory `folder`, and count its subagents."""
    from vault_kit.agents import Exclusions, archive_ended, subagent_ledger
    from vault_kit.changes import recover, vault_lock
    from vault_kit.memory import project_of

    config = vault.config
    recover(vault.root)
    if config.paths.digests and config.zone(config.paths.digests) == "human":
        vault = Snapshot(
            vault.root, today=vault.today, config=_WithoutDigests.load(vault.root), confined=True
        )
    if config.paths.sources and (stores := agent.stores_of(transcript)):
        archive_ended(vault, agent, stores, id)
    exclusions = Exclusions(config)
    if subagents and not (exclusions.has_project(folder) or exclusions.has_conversation(id, "")):
        record = {"agent": agent.name, "conversation": id, "project": project_of(folder)}
        with vault_lock(vault.root):
            changes = Changeset(vault.root, "hook end", author=agent.name)
            subagent_ledger(vault).add(changes, {**record, "subagents": subagents})
            written(vault, changes)


def sync_devices(
    vault: Snapshot, *, push: bool | None, dry_run: bool, announce: Announce, write: Write
) -> tuple[Synced, list[str]]:
    """Fetch, merge, commit and push. Also gives the unused copies of agents' files that were removed."""
    from vault_kit.agents import clean_up
    from vault_kit.devices import Syncer

    syncer = Syncer(vault)
    if dry_run:
        syncer.preview()
    else:
        syncer.fetch()
        syncer.merge_and_commit()
    changes = Changeset(vault.root, "git sync")
    cleaned = clean_up(vault, changes)
    if cleaned and write(changes).id:
        syncer.merge_and_commit()
    if not dry_run:
        syncer.push(push, announce)
        syncer.warm_index()
    return syncer.synced, cleaned
