"""What every refactoring shares: which files it reads, which it may edit, and what it has to leave."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from indexer.edit import Edit, Replace
from indexer.errors import UnreadableError, VaultError
from indexer.files import Positions, is_conflict_copy, is_node, kind_of
from indexer.markdown import Note, parse_note
from indexer.messages import counted
from vault_kit.changes import Changeset
from vault_kit.snapshot import Snapshot, second_names

Span = tuple[int, int, str]  # a stretch of a text, and what takes its place


class Refactored(NamedTuple):
    uses: int  # how many links, tags or properties were rewritten or, for the trash, will break
    warnings: list[str]


class Rewriter:
    """Reads and edits files by their paths before the refactoring. The vault must be freshly refreshed."""

    def __init__(self, vault: Snapshot, changeset: Changeset) -> None:
        if vault.cache.unreadable:
            path, reason = min(vault.cache.unreadable.items())
            raise VaultError(
                f"cannot read {path or 'the vault'} ({reason}), so links there could break. "
                "Nothing was changed; try again when it can be read."
            )
        self.vault, self.changeset = vault, changeset
        self.homes: Mapping[str, str] = {}  # where the changeset has the files that it has moved
        self.retitled: dict[str, str] = {}  # the earlier text of files in which a heading may have changed
        touched = set(changeset.changed_paths())
        self.pending = {path for path in touched if changeset.exists(path)}  # ahead of the catalog
        self.paths = (set(vault.graph.paths()) - touched) | self.pending
        self.warnings = [
            f"{path} was not checked for links: {problem.message}"
            for path, problem in vault.catalog.problems()
            if problem.kind == "unreadable-file"
        ]
        if unread := sum(map(is_node, vault.graph.unread)):
            self.warnings.append(
                f"links in the {counted(unread, 'note')} under `exclude` are not read, and stay as they are"
            )

    @cached_property
    def symlinks(self) -> Mapping[str, str]:
        """The vault's symbolic links to its own files, whose text is edited once, in the file itself."""
        return second_names(str(self.vault.root), self.vault.catalog, self.vault.catalog.paths())

    def home(self, path: str) -> str:
        return self.homes.get(path, path)

    def read(self, path: str) -> str:
        return self.changeset.read(self.home(path)) or ""

    def texts(self, suspects: Iterable[str]) -> Iterator[tuple[str, str]]:
        """The current text of these files, and of every note that is newer than the catalog or not in it."""
        # A conflict copy is not in the index, but may yet be the version to keep.
        changed = self.pending.union(filter(is_conflict_copy, self.paths))
        unknown = (path for path in changed if kind_of(path).is_editable)
        wanted = {path for path in suspects if kind_of(path).is_editable or is_base(path)} & self.paths
        for path in sorted(wanted.union(unknown) - self.symlinks.keys() - self.vault.graph.unread):
            try:
                text = self.read(path)
            except UnreadableError as error:
                if (warning := f"{error}; it was not checked for links") not in self.warnings:
                    self.warnings.append(warning)
            else:
                yield path, text

    def notes(self, suspects: Iterable[str]) -> Iterator[tuple[Note, str]]:
        """As `texts`, parsed, perhaps without their links. A Canvas's text is not its note's."""
        suspects = set(suspects)
        known = {note.path: note for note in self.vault.catalog.notes(suspects, links=False)}
        for path, text in self.texts(suspects):
            try:
                note = known.get(path)
                yield note if note and note.text == text else parse_note(path, text), text
            except UnreadableError:
                continue

    def warn(self, path: str, line: int, message: str) -> None:
        if (warning := f"{self.home(path)}:{line} {message}") not in self.warnings[-50:]:
            self.warnings.append(warning)

    def may_edit(self, path: str, uses: Iterable[tuple[int, str]]) -> bool:
        """If the file is evidence, a warning names each of the `uses`, by its line and text."""
        zone = self.vault.config.zone
        if "evidence" not in (zone(path), zone(self.home(path))):
            return True
        for line, text in uses:
            self.warn(path, line, f"is evidence, which is never rewritten, so {text} stays as it is")
        return False

    def edit(self, path: str, edits: Sequence[Edit], text: str = "") -> None:
        text = text or self.read(path)
        lines = text.split("\n")
        for at in (edit.line for edit in edits if isinstance(edit, Replace)):
            underline = "".join(lines[at : at + 1]).strip()
            if lines[at - 1].lstrip(" ").startswith("#") or (underline and not underline.strip("=-")):
                self.retitled.setdefault(path, text)
        self.changeset.edit(self.home(path), *edits, is_own=True)

    def replace(self, path: str, text: str, spans: Iterable[Span]) -> int:
        """Edit the file that reads as `text`, unless it is evidence. Gives how many spans changed."""
        positions = Positions(text)
        changing = sorted({span for span in spans if text[span[0] : span[1]] != span[2]})
        edits = [Replace(*positions.at(start), text[start:end], new) for start, end, new in changing]
        if not (edits and self.may_edit(path, [(edit.line, f"'{edit.old}'") for edit in edits])):
            return 0
        self.edit(path, edits, text)
        return len(edits)


def is_base(path: str) -> bool:
    return path.lower().endswith(".base")


def spliced(text: str, spans: Iterable[Span]) -> str:
    for start, end, new in sorted(set(spans), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
