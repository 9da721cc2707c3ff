"""A conversation in a few of its own lines: what was asked, what was settled, and how it ended."""

import datetime
import re

from indexer.edit import render_properties
from indexer.files import digest_of
from vault_kit.agents.archive.batches import Batches
from vault_kit.agents.archive.transcript import ArchiveEntry, Header
from vault_kit.agents.markup import as_markdown, as_property
from vault_kit.changes import Claims, inline
from vault_kit.devices import lane_folder
from vault_kit.memory import Discretion, Forgotten, cue_pattern, source_link, statements
from vault_kit.review import cut
from vault_kit.settings import MemorySettings, is_contributor
from vault_kit.snapshot import Snapshot

_POINTS = 8
_SHORT = 50  # bytes
_LOOKED_AT = 2_000  # characters of a prompt; beyond them lies pasted material
_WORDING = cue_pattern("preference", "correction", "decision", "user_rule", "todo")
# Its many choices are tried only where a word can begin, which is several times faster.
_SETTLES = re.compile(rf"(?:\b(?=\w)|(?=[^\0-\u2fff]))(?:{_WORDING})", re.IGNORECASE)


class Digest:
    def __init__(self, vault: Snapshot, header: Header) -> None:
        self.header = header
        self._vault = vault
        self._transcripts: list[str] = []
        self._asked = ""
        self._points: list[str] = []
        self._outcome = ""
        self._forgotten = Forgotten(vault)
        self._time = ""  # of the last entry
        self._discretion = Discretion(vault.config.get(MemorySettings))

    def add(self, transcript: str, entries: list[ArchiveEntry]) -> None:
        self._transcripts.append(transcript)
        self._time = entries[-1].time
        for entry in entries:
            if entry.role not in ("user", "assistant") or self._discretion.withholds(entry.role, entry.text):
                continue
            if self._forgotten.covers(entry.text, datetime.date.fromisoformat(entry.day)):
                continue
            if entry.role == "assistant":
                if _tells(entry.text) or not _tells(self._outcome):
                    self._outcome = entry.text
            elif entry.role == "user" and not self._asked:
                self._asked = entry.text
            elif entry.role == "user" and len(self._points) < _POINTS:
                self._points += _settled(entry.text[:_LOOKED_AT])

    def write(self, batches: Batches, name: str, day: str, has_ended: bool) -> str:
        """Its path. It lies beside the archive, until the publisher sees the conversation end.

        It stays there if the digests' folder is less private than the archive.
        """
        if not self._transcripts:
            return ""
        config = self._vault.config
        date = datetime.date.fromisoformat(day)
        file = config.formats.name("digest", date=date, name=f"{name} digest") + ".md"
        beside = f"{lane_folder(config, self.header.agent, 'conversation-summaries')}/{file}"
        filed = f"{config.paths.digests}/{file}"
        changeset, marks = batches.changeset, batches.marks
        is_filed = bool(config.paths.digests) and not is_contributor() and changeset.exists(filed)
        if is_filed:
            if not Claims(self._vault.root, config).holds(changeset.read_bytes(filed) or b""):
                return filed  # the person has made it theirs
        elif (current := changeset.read(beside)) is None:
            if marks.digest(name):
                return ""  # or has deleted it
        elif _hash(current) != marks.digest(name) and current != self._text(beside, date):
            return beside
        path = filed if is_filed or (has_ended and config.paths.digests and not is_contributor()) else beside
        if self._vault.privacy.withheld(self._transcripts, path):
            path = beside
        if self._vault.privacy.withheld(self._transcripts, path):
            return ""
        if path == beside:
            changeset.mirror(beside, self._text(beside, date))
        else:
            if is_filed:
                changeset.rewrite(filed, self._text(filed, date))
            else:
                changeset.create(filed, self._text(filed, date), output=True)
            changeset.claim(filed)
            if not is_filed and changeset.exists(beside):
                changeset.trash(beside, mirror=True)
        marks.add_digest(changeset, name, _hash(changeset.read(path) or ""), self._time)
        return path

    def _text(self, path: str, date: datetime.date) -> str:
        header, asked = self.header, as_property(self._asked, 160)
        title = "" if self._forgotten.covers(header.title, date) else header.title
        properties: dict[str, object] = {
            "type": "session-digest",
            "summary": asked if asked.startswith(title.rstrip("…")) else title,
            "created": date,
            "agent": header.agent,
            **({"project": header.project} if header.project else {}),
            "sources": [source_link(transcript) for transcript in self._transcripts],
        }
        for schema in self._vault.config.schemas.values():
            if schema.covers(path, properties):
                properties |= schema.starting_values(title, date) | properties
        sections = {
            "Asked": _excerpt(self._asked, 100),
            "Settled": "\n".join(f"- {inline(p, 240)}" for p in dict.fromkeys(self._points[:_POINTS])),
            "Outcome": _excerpt(self._outcome, 150),
        }
        body = "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items() if text)
        return render_properties(properties) + body


def _hash(text: str) -> str:
    return digest_of(text.encode())[:16]


def _settled(prompt: str) -> list[str]:
    """Most prompts settle nothing, and are not worth parsing."""
    is_likely = any(map(_SETTLES.search, prompt.split("\n")))
    return list(filter(_SETTLES.search, statements(prompt))) if is_likely else []


def _tells(reply: str) -> bool:
    """Whether it is more than an announcement of the next step, or a parting word."""
    return len(reply[:_SHORT].encode()) >= _SHORT and not reply.endswith((":", "："))


def _excerpt(text: str, tokens: int) -> str:
    start = cut(text[:_LOOKED_AT], tokens)
    return as_markdown(start.strip() + " …" * (start != text))
