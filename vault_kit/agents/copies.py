"""Copy agents' own Markdown into the vault, where memories can cite it, and clear away what none cites."""

import datetime
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from indexer.edit import render_properties
from indexer.errors import UnreadableError
from indexer.files import digest_of
from indexer.language import parse_date, split_words
from indexer.markdown import split_note
from vault_kit.agents.agent import Agent, AgentNote, Distilled
from vault_kit.agents.archive.days import project_name
from vault_kit.agents.known import all_agents
from vault_kit.agents.markup import as_markdown, as_property
from vault_kit.agents.privacy import Exclusions, cleaned, portable
from vault_kit.agents.records import read_note, string, table
from vault_kit.changes import Changeset, Ledger, blanked, blockquote, inline, legal_name, without_private
from vault_kit.devices import SHARED_AGENT, knowledge_folder, lane_folder, lane_notes
from vault_kit.memory import SHARED_FORMAT, identity
from vault_kit.settings import GitSettings, Lane, environment_setting, is_contributor
from vault_kit.snapshot import Snapshot, left_out, vault_path_of

KEPT_DAYS = 30  # time enough for a review to cite a copy
_EVIDENCE_LINES = 60
_OWN_BLOCK = r"(?s)<!-- vault-kit:begin .*?<!-- vault-kit:end [\w-]+ -->"


class Copier:
    def __init__(self, vault: Snapshot, changeset: Changeset) -> None:
        self._vault = vault
        self._changeset = changeset
        self._exclusions = Exclusions(vault.config)
        self._ledger = Ledger(vault.root, vault.config, "copies")
        self._made = {record.get("path"): record.get("digest") for record in self._ledger.read(changeset)}

    def copy_notes(self, agent: Agent) -> int:
        """Its memories, plans, journals and distilled memories. Returns how many copies changed."""
        copied = 0
        try:
            for note in agent.notes():
                copied += self._note(agent, note)
            strongest: dict[str, Distilled] = {}
            for memory in agent.distilled():
                if (id := identity(memory.text)) not in strongest and (lines := _evidence(memory)):
                    strongest[id] = memory
                    copied += self._distilled(agent, memory, id, lines)
        except (OSError, UnreadableError) as error:
            self._vault.observer.warn(
                f"skipped some of {agent.title}'s memories for now: {portable(str(error))}"
            )
        return copied

    def copy_rules(self) -> int:
        """Every agent's rule and profile files. The copy of a file that is gone goes to the trash."""
        config, changeset, copied = self._vault.config, self._changeset, 0
        present = set()
        for agent, file, name in self._rule_files():
            if text := re.sub(_OWN_BLOCK, "", split_note(read_note(file)).body).strip():
                # Never the file's own name: an agent would obey a CLAUDE.md here, and links would go to it.
                path = f"{knowledge_folder(config, agent)}/{legal_name(f'{agent} {name}')}.md"
                properties = {"kind": "rules", "agent": agent, "origin": _hint(file)}
                copied += self._copy(file, path, properties, _body(text), is_cleaned_up=False)
                present.add(path)
        for agent in (*(agent.name for agent in all_agents()), SHARED_AGENT):
            for path in changeset.files(knowledge_folder(config, agent)):
                origin = string(changeset.properties(path).get("origin")) if path.endswith(".md") else ""
                if path not in present and origin.startswith("~/") and not Path(origin).expanduser().exists():
                    changeset.trash(path)
        return copied

    def _rule_files(self) -> Iterator[tuple[str, Path, str]]:
        roots = [Path(root) for root in environment_setting("device.project_roots") or ()]
        for agent in all_agents():
            for file in agent.rule_files():
                top = agent.home() if file.is_relative_to(agent.home()) else file.parent.parent
                yield agent.name, file, file.relative_to(top).as_posix()
            for root in roots if agent.is_installed() else ():
                if not self._exclusions.has_project(str(root)):
                    yield from (
                        (agent.name, root / name, f"{root.name} {name}") for name in agent.project_rules
                    )
        for file in map(Path, environment_setting("device.knowledge_files") or ()):
            yield SHARED_AGENT, file, f"{file.parent.name} {file.name}"

    def _note(self, agent: Agent, note: AgentNote) -> bool:
        parsed = split_note(without_private(note.text))  # its heading may lie in a private passage
        if not parsed.body.strip() or self._exclusions.has_project(note.project):
            return False
        given, body = parsed.properties, _body(parsed.body)
        # A state file is overwritten at each compaction, so each of its texts gets a copy of its own.
        mark = digest_of((body if note.kind == "state" else _hint(note.file)).encode())[:6]
        folder = lane_folder(
            self._vault.config, agent.name, "daily" if note.kind == "journal" else "evidence"
        )
        name = legal_name(f"{agent.name} {note.kind} {note.file.stem[:60]}")
        properties = {
            "title": as_property(cleaned(string(given.get("name")) or parsed.heading or note.file.stem)),
            "kind": note.kind,
            "agent": agent.name,
            "project": as_property(project_name(note.project)),
            "date": parse_date(note.file.name[:10]) if note.kind == "journal" else None,
            "summary": as_property(cleaned(string(given.get("description"))), 300),
            "about": as_property(string(given.get("type") or table(given.get("metadata")).get("type"))),
            "origin": _hint(note.file),
        }
        return self._copy(note.file, f"{folder}/{name} {mark}.md", properties, body)

    def _distilled(self, agent: Agent, memory: Distilled, id: str, lines: str) -> bool:
        folder = lane_folder(self._vault.config, agent.name, "evidence")
        properties = {
            "kind": "distilled",
            "agent": agent.name,
            "stage": f"S{memory.stage}",
            "origin": f"{_hint(memory.file)}:{memory.first_line}-{memory.last_line}",
        }
        body = f"{inline(cleaned(memory.text), 1000)}\n\n## Evidence\n\n{blockquote(cleaned(lines))}\n"
        return self._copy(memory.file, f"{folder}/{agent.name} distilled {id}.md", properties, body)

    def _copy(
        self, source: Path, path: str, properties: Mapping[str, object], body: str, is_cleaned_up: bool = True
    ) -> bool:
        """The ledger keeps a copy from coming back after it was cleaned up, and its date from moving."""
        inside = vault_path_of(self._vault.folder, str(source.resolve()))  # an agent may keep files there
        if inside and (withheld := self._vault.privacy.withheld([inside], path)):
            self._changeset.warnings += left_out(withheld)
            return False
        stated = {"type": "agent-copy", **{key: value for key, value in properties.items() if value}}
        digest = digest_of(f"{stated}{body}".encode())[:16]
        if self._made.get(path) == digest and (is_cleaned_up or self._changeset.exists(path)):
            return False
        top = render_properties({**stated, "copied": self._vault.today, "format": SHARED_FORMAT})
        self._changeset.mirror(path, top + body)
        self._changeset.keep_as_private_as(path, source)
        self._ledger.add(self._changeset, {"path": path, "digest": digest})
        self._made[path] = digest
        return True


def clean_up(vault: Snapshot, changeset: Changeset) -> list[str]:
    """On the publisher, remove old copies that no note links to. Conversations and handoffs always stay."""
    config = vault.config
    if is_contributor():
        return []
    kinds: tuple[Lane, ...] = ("daily", "evidence")
    paths = [p for a in all_agents() for kind in kinds for p in lane_notes(config, changeset, a.name, kind)]
    if not paths:
        return []
    vault.refresh()
    if vault.cache.unreadable:  # a note that could not be read may hold the only link
        return []
    infos, limit = vault.catalog.infos(), vault.today - datetime.timedelta(KEPT_DAYS)
    pending = changeset.changed_paths()
    written = "\n".join(changeset.read(path) or "" for path in pending if path.endswith(".md"))
    unused = []
    for path in paths:
        properties = infos[path].properties if path in infos and path not in pending else {}
        copied = parse_date(properties.get("copied")) if properties.get("type") == "agent-copy" else None
        is_cited = Path(path).stem in written
        if copied and copied < limit and not is_cited and not vault.graph.backlinks(path):
            changeset.trash(path, mirror=True, purge=config.get(GitSettings).cleanup == "delete")
            unused.append(path)
    return unused


def _body(text: str) -> str:
    return as_markdown(cleaned(text).strip(), headings=True) + "\n"


def _hint(file: Path) -> str:
    return portable(str(file)).replace("\\", "/")


def _evidence(memory: Distilled) -> str:
    """The lines that a memory names or, if the file has been edited since, those that hold it now."""
    lines = blanked(read_note(memory.file)).split("\n")
    named = "\n".join(lines[memory.first_line - 1 : memory.last_line][:_EVIDENCE_LINES]).strip()
    if memory.text not in named and (moved := [line for line in lines if memory.text in line]):
        return moved[0]
    words = (word for word in split_words(memory.text.lower()) if len(word.encode()) > 2)
    return named if any(word in named.lower() for word in words) else ""
