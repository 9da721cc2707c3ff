"""Turn the names and aliases of notes, where prose mentions them, into links."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from urllib.parse import quote

from indexer.edit import Replace, apply_edits
from indexer.errors import VaultError
from indexer.files import read_settings
from indexer.language import STOP_WORDS, singular, word_list
from indexer.markdown import NameFinder, Note, parse_note
from indexer.paths import is_markdown, name_of
from vault_kit.changes import Changeset
from vault_kit.snapshot import Snapshot

_EVERYDAY = 4  # notes that have the word, unlinked and in lower case
_USES_PER_LINK = 3
_WITHIN_SENTENCE = r"[\w,] [*_]*$"  # what stands before a word that opens no sentence


class MentionLinker:
    """Finds the one note that a name or an alias means, and writes the link to it."""

    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._linking: dict[str, int] = {}
        self._spellings: dict[tuple[str, str], tuple[int, int]] = {}
        self._is_markdown = bool(read_settings(vault.root, "app.json").get("useMarkdownLinks"))
        named: dict[str, dict[str, str]] = {}
        aliased: dict[str, dict[str, str]] = {}
        for path, info in vault.catalog.infos().items():
            if self.is_ordinary(path) and not vault.conventions.is_listing(path):
                named.setdefault(name_of(path).lower(), {})[path] = name_of(path)
                for alias in info.aliases:
                    aliased.setdefault(alias.lower(), {})[path] = alias
        self.owners = aliased | named  # each with its own spelling of the name

    def is_ordinary(self, path: str) -> bool:
        vault = self._vault
        is_written = path not in vault.graph.generated and not vault.conventions.is_template(path)
        return is_markdown(path) and is_written and not vault.is_hidden(path)

    def meant(self, words: str, source: str) -> str | None:
        owners = list(self.owners.get(words.lower(), ()))
        fits = len(owners) == 1 and owners != [source] and not set(owners[0] + words) & set("#|[]^")
        return owners[0] if fits and not self._vault.privacy.lost(owners[0], source) else None

    def is_everyday(self, word: str, target: str) -> bool:
        """Whether it is an ordinary word of this vault: "never" is, even beside a note on the song Never."""
        name = self.owners[word.lower()][target]
        if (word == name and not word.islower()) or (uses := self._word_counts[word.lower()]) < _EVERYDAY:
            return False
        if not name.islower():
            return True
        if target not in self._linking:  # where all names are in lower case, only links tell a subject
            self._linking[target] = len({edge.source for edge in self._vault.graph.backlinks(target)})
        return uses > _USES_PER_LINK * self._linking[target]

    def has_another_sense(self, word: str, target: str) -> bool:
        """Whether a word in lower case is not what the note is about, going by the note's own text.

        The page on a company writes "Block", so "block" is something else. And a note that is about a common
        noun uses it, which a start page called Home does not. An alias in lower case is taken at its word.
        """
        if (
            not (word.isalpha() and word.islower())
            or word in self._vault.catalog.infos([target])[target].aliases
        ):
            return False
        if (word, target) not in self._spellings:
            self._spellings[word, target] = self._count_spellings(word, target)
        plain, capitalised = self._spellings[word, target]
        return capitalised > plain or (not plain and singular(word) in _common_nouns())

    def _count_spellings(self, word: str, path: str) -> tuple[int, int]:
        """How often the note's prose has the word in lower case, and with a capital within a sentence."""
        [note] = self._vault.catalog.notes([path])
        lines, plain, capitalised = note.lines(), 0, 0
        forms = {word, word.removesuffix("s"), f"{word}s"}
        for line, column, found in NameFinder(forms).linkable(note):
            if found.islower():
                plain += 1
            elif re.search(_WITHIN_SENTENCE, lines[line - 1][max(column - 8, 0) : column - 1]):
                capitalised += 1
        return plain, capitalised

    @cached_property
    def _word_counts(self) -> Counter[str]:
        return Counter(word for _, text in self._vault.catalog.texts() for word in set(text.split()))

    def link(self, words: str, target: str, source: str, *, in_table: bool = False) -> str:
        """A link to `target` that shows `words`, in the vault's style of link."""
        name = self._vault.graph.resolver.link_text(target, source)
        if self._is_markdown:
            return f"[{words}]({quote(name.removesuffix('.md'))}.md)"
        bar = "\\|" if in_table else "|"
        return f"[[{words}]]" if name == words else f"[[{name}{bar}{words}]]"


def plan_links(vault: Snapshot, changes: Changeset, within: str = "", to: str = "") -> int:
    """Link each note's first mention of another that it has no link to yet, and give the number of links."""
    linker, roles = MentionLinker(vault), vault.conventions
    if within and not is_markdown(within):
        raise VaultError(f"{within} is not a note, and only notes are edited")
    finder, count = NameFinder(linker.owners), 0
    paths = [within] if within else list(filter(linker.is_ordinary, vault.catalog.note_paths()))
    paths = [path for path in paths if within or not (roles.is_evidence(path) or roles.is_listing(path))]
    if to:
        names = [name for name, owners in linker.owners.items() if to in owners]
        paths = [
            path for path, text in vault.catalog.texts(paths) if any(map(text.lower().__contains__, names))
        ]
    digests = vault.catalog.digests(paths)
    for note in vault.catalog.notes(paths):
        edits = [] if note.is_drawing else list(_edits(vault, linker, finder, note, to))
        if not edits:
            continue
        if len(parse_note(note.path, apply_edits(note.text, edits)).links) != len(note.links) + len(edits):
            changes.warnings.append(f"skipped: {note.path}, where a new link would not read as one")
            continue
        changes.expect(note.path, digests[note.path])
        try:
            changes.edit(note.path, *edits)
            count += len(edits)
        except VaultError as error:
            changes.warnings.append(f"skipped: {error}")
    return count


def _edits(
    vault: Snapshot, linker: MentionLinker, finder: NameFinder, note: Note, to: str
) -> Iterator[Replace]:
    linked = {vault.graph.resolve(link.path, note.path) for link in note.links if link.kind != "property"}
    rows, lines = {block.line for block in note.blocks if block.kind == "row"}, note.lines()
    for line, column, words in finder.linkable(note):
        target = linker.meant(words, note.path)
        if not target or target in linked or target != (to or target):
            continue
        name = linker.owners[words.lower()][target]
        is_embed = lines[line - 1].endswith("!", 0, column - 1)
        if is_embed or not _is_a_name(words, name):
            continue
        if to or not (linker.is_everyday(words, target) or linker.has_another_sense(words, target)):
            linked.add(target)
            yield Replace(line, column, words, linker.link(words, target, note.path, in_table=line in rows))


@cache
def _common_nouns() -> frozenset[str]:
    return frozenset(map(singular, word_list("nouns")))


def _is_a_name(words: str, name: str) -> bool:
    """Numbers, single letters and the commonest words name nothing, and "rag" is not "RAG"."""
    if sum(map(str.isalpha, words)) < 2:
        return False
    return words == name if name.isupper() else words.lower() not in STOP_WORDS
