"""A profile of the person, made of statements in the vault, each linked to where it stands."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from indexer.language import normalised
from indexer.markdown import is_address, split_note
from indexer.paths import name_of
from vault_kit.agents.copies import Copier
from vault_kit.agents.known import all_agents
from vault_kit.agents.records import string
from vault_kit.changes import Changeset, inline
from vault_kit.devices import lane_notes, page_path
from vault_kit.memory import (
    Forgotten,
    Memory,
    Outdated,
    Store,
    cue_pattern,
    follow_new_pages,
    source_link,
    statements,
)
from vault_kit.snapshot import Snapshot, left_out

NAME = "User Profile.md"
EXPLICIT, ESTABLISHED, OBSERVED = 3, 2, 1
BASES = {EXPLICIT: "stated in a file", ESTABLISHED: "established memory", OBSERVED: "recent memory"}
SECTIONS = ("About", "Preferences", "Working rules", "Projects")
_PER_SECTION = 25
_LINKS = 3
_PROFILE_FILES = ("user.md", "profile.md")
_PREFERENCE = re.compile(cue_pattern("preference"), re.IGNORECASE)
_RULE = re.compile(cue_pattern("user_rule", "correction"), re.IGNORECASE)
_ABOUT = re.compile(cue_pattern("about_the_person"), re.IGNORECASE)
_UNFILLED = re.compile(r"(?:^|[:：])[\s*_]*(?:\(.*\)[\s*_]*)?$")  # a template's "Name:" or "(optional)"


class ProfileClaim(NamedTuple):
    text: str
    section: str
    weight: int
    evidence: list[str]  # vault paths; the first is where it stands


def claims(vault: Snapshot, changeset: Changeset, *targets: str, min_stage: int = 1) -> list[ProfileClaim]:
    """Those that may be written to the targets: by section, then by weight and by how many places say it."""
    merged: dict[str, ProfileClaim] = {}
    store = Store(vault, changeset)
    outdated, forgotten = Outdated(store), Forgotten(vault, changeset)
    found = [claim for claim in _explicit(vault, changeset) if not outdated.holds(claim.text)]
    found = [claim for claim in found if not forgotten.covers(claim.text)]
    found += _remembered(store, min_stage, targets)
    withheld = vault.privacy.withheld({path for claim in found for path in claim.evidence}, *targets)
    unsaid = {claim.evidence[0] for claim in found} & withheld.keys()
    changeset.warnings += left_out({path: withheld[path] for path in unsaid})
    found = [claim for claim in found if claim.evidence[0] not in unsaid]
    for claim in sorted(found, key=lambda claim: -claim.weight):
        first = merged.setdefault(normalised(claim.text), claim._replace(evidence=[]))
        first.evidence.extend(path for path in claim.evidence if path not in (*first.evidence, *withheld))
    ranked = sorted(merged.values(), key=lambda claim: (-claim.weight, -len(claim.evidence)))
    return [c for section in SECTIONS for c in [c for c in ranked if c.section == section][:_PER_SECTION]]


def _path(vault: Snapshot) -> str:
    return page_path(vault.config, f"{vault.config.require('dashboard')}/{NAME}")


def write_profile(vault: Snapshot, changeset: Changeset) -> tuple[str, list[ProfileClaim]]:
    """From fresh copies of agents' rule files. Gives its path and its claims."""
    path = _path(vault)
    Copier(vault, changeset).copy_rules()
    found = claims(vault, changeset, path)
    changeset.write_generated(path, profile_page(found), "user-profile")
    follow_new_pages(vault, changeset)
    return path, found


def profile_page(found: list[ProfileClaim]) -> str:
    text = "# User profile\n\nWhat the vault says of you, strongest evidence first.\n\n"
    text += "`vk agents profile` rewrites this page: to correct a line, change what it links to.\n"
    for section in SECTIONS:
        if lines := [f"{line(c, _LINKS)} ({BASES[c.weight]})" for c in found if c.section == section]:
            text += f"\n## {section}\n\n" + "\n".join(lines) + "\n"
    return text if found else f"{text}\nNothing is known yet.\n"


def line(claim: ProfileClaim, links: int) -> str:
    def link(path: str) -> str:
        """A note is often named after its text, which need not be read twice."""
        name = name_of(path)
        return source_link(path, "memory" if " " in name and name[:30] in claim.text else name)

    return f"- {inline(claim.text, 240)} — {', '.join(map(link, claim.evidence[:links]))}"


def _explicit(vault: Snapshot, changeset: Changeset) -> Iterator[ProfileClaim]:
    """From every device's copies of rule and profile files, and of what Claude Code notes about its user."""
    config = vault.config
    paths = changeset.files(config.require("agent_knowledge"))
    for agent in all_agents():
        paths += [p for p in lane_notes(config, changeset, agent.name, "evidence") if " memory " in p]
    for path in paths:
        note = split_note(changeset.read(path) or "") if path.endswith(".md") else None
        if note is None or note.properties.get("type") != "agent-copy":
            continue
        kind, about = note.properties.get("kind"), note.properties.get("about")
        is_profile = about == "user" or string(note.properties.get("origin")).lower().endswith(_PROFILE_FILES)
        if kind == "rules" or about in ("user", "feedback"):
            for text in statements(note.body):
                section = _section(text) or ("About" if is_profile else "")
                if section and not _UNFILLED.search(text):
                    yield ProfileClaim(text, section, EXPLICIT, [path])


def _remembered(store: Store, min_stage: int, targets: Sequence[str]) -> Iterator[ProfileClaim]:
    """A memory that a newer one may reverse stands only after that one, and both have their dates."""
    vault, pairs = store.vault, store.conflicts()
    withheld = vault.privacy.withheld({memory.path for pair in pairs for memory in pair}, *targets)
    for memory in sorted(store.live(), key=lambda memory: memory.stated, reverse=True):
        stage = store.standing(memory).stage
        earlier = [older for newer, older in pairs if newer is memory and older.path not in withheld]
        section = next(filter(None, map(_section_of, (memory, *earlier))), "")
        if section and stage >= min_stage and all(older is not memory for _, older in pairs):
            text = f"{memory.project}: {memory.text}" if memory.project else memory.text
            text += f" ({memory.stated})" if earlier else ""
            text += "".join(f"; earlier: {older.text} ({older.stated})" for older in earlier)
            sources = (
                vault.graph.resolver.resolve(n, memory.path) for n in memory.sources if not is_address(n)
            )
            weight = ESTABLISHED if stage >= 3 and memory.status != "tentative" else OBSERVED
            yield ProfileClaim(text, section, weight, [memory.path, *filter(None, sources)])


def _section_of(memory: Memory) -> str:
    if section := _section(memory.text):
        return section
    if memory.lesson in ("user_rule", "correction"):
        return "Working rules"
    if memory.get("topic") == "preferences":
        return "Preferences"
    return "Projects" if memory.kind == "decision" and memory.project else ""


def _section(text: str) -> str:
    tests = {"Preferences": _PREFERENCE, "Working rules": _RULE, "About": _ABOUT}
    return next((section for section, pattern in tests.items() if pattern.search(text)), "")
