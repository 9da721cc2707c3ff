"""The two Tantivy indexes of a vault: one document for each note, and one for each passage.

They are apart because BM25 takes its statistics from a whole index. Neither stores text: the catalog has it.
"""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tantivy import Document, Index, Occur, Query, Schema, SchemaBuilder, Searcher

from indexer.errors import panics_as_damage
from indexer.search.analysis import Word, analyzer, grams_in

if TYPE_CHECKING:
    from indexer.search.documents import Prepared

NOT_ENGLISH = "?"  # among the grams of a note whose every word has them
_BULK_HEAP = 48_000_000
_SMALLEST_HEAP = 15_000_000
_AT_ONCE = 1000  # passages
_WORTH_A_SET = 150  # a set query takes half a millisecond to build
_VIEW = ".lock"  # like the lock files, a view is outside the seal
T = TypeVar("T")


def _note_schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_integer_field("note", indexed=True, fast=True)
    for field in ("name", "topics", "text"):
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    for field in ("titles", "spellings"):
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("grams", tokenizer_name="whitespace", index_option="position")
    return builder.build()


def _passage_schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_integer_field("note", indexed=True, fast=True)
    builder.add_integer_field("line", fast=True)
    builder.add_integer_field("end", fast=True)
    builder.add_text_field("heading", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("text", tokenizer_name="whitespace", index_option="position")
    return builder.build()


class TextWriter:
    """One update of both indexes, under the cache's lock. With no folder, `indexes` are made in memory."""

    def __init__(self, folder: str, *, new: bool, bulk: bool) -> None:
        self._folder = folder
        self.indexes = (
            _opened(folder, "notes", _note_schema() if new else None),
            _opened(folder, "passages", _passage_schema() if new else None),
        )
        heap = _BULK_HEAP if bulk else _SMALLEST_HEAP
        self._notes, self._passages = (index.writer(heap, num_threads=1) for index in self.indexes)
        self._open = [self._notes, self._passages]
        self._is_bulk = bulk
        self._waiting: list[tuple[int, Prepared]] = []
        self._waiting_passages = 0

    def add(self, note_id: int, prepared: "Prepared") -> None:
        """Notes are handed over many at a time, which is a third faster than in turn with other work."""
        self._waiting.append((note_id, prepared))
        self._waiting_passages += len(prepared.passages)
        if self._waiting_passages >= _AT_ONCE:
            self._hand_over()

    def _hand_over(self) -> None:
        for note_id, prepared in self._waiting:
            self._add(note_id, prepared)
        self._waiting, self._waiting_passages = [], 0

    def _add(self, note_id: int, prepared: "Prepared") -> None:
        whole = Document()
        whole.add_integer("note", note_id)
        whole.add_text("name", prepared.name)
        whole.add_text("topics", prepared.topics)
        whole.add_text("spellings", prepared.spellings)
        whole.add_text("titles", prepared.titles)
        whole.add_text("grams", prepared.grams)
        for line, end, heading, text in prepared.passages:
            whole.add_text("text", text)
            part = Document()
            part.add_integer("note", note_id)
            part.add_integer("line", line)
            part.add_integer("end", end)
            part.add_text("heading", heading)
            part.add_text("text", text)
            self._passages.add_document(part)
        self._notes.add_document(whole)

    def delete(self, note_id: int) -> None:
        self._hand_over()
        for writer in self._open:
            writer.delete_documents_by_term("note", note_id)

    def commit(self) -> None:
        self._hand_over()
        if self._is_bulk:  # each index has a segment to write, and a core to do it on
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor() as threads:
                list(threads.map(lambda writer: writer.commit(), self._open))
        else:
            for writer in self._open:
                writer.commit()
        self._release()

    def abort(self) -> None:
        for writer in self._open:
            writer.rollback()
        self._release()

    def _release(self) -> None:
        while self._open:
            self._open.pop().wait_merging_threads()
        for name in ("notes", "passages") if self._folder and os.name == "posix" else ():
            with suppress(OSError):  # some file systems have no symbolic links
                _link_view(os.path.join(self._folder, name))


def _link_view(folder: str) -> None:
    """Even to read, Tantivy opens a lock file for writing. In this view of an index, that is the null device.

    It serves a reader that may write nowhere, which the cache's seal protects from updates.
    """
    view = folder + _VIEW
    os.makedirs(view, exist_ok=True)
    names = (name for name in os.listdir(folder) if not name.endswith(".lock"))
    wanted = {name: os.path.join(os.pardir, os.path.basename(folder), name) for name in names}
    wanted[".tantivy-meta.lock"] = os.devnull
    present = set(os.listdir(view))
    for name in present - wanted.keys():
        os.remove(os.path.join(view, name))
    for name in wanted.keys() - present:
        os.symlink(wanted[name], os.path.join(view, name))


def _opened(folder: str, name: str, new_schema: Schema | None) -> Index:
    """An index that should be there is only opened: one that has been deleted must not start again empty."""
    path = os.path.join(folder, name)
    if new_schema is None:
        return Index.open(path)
    if folder:
        os.mkdir(path)
    return Index(new_schema, path if folder else None)


def _readable(folder: str) -> Index:
    try:
        return Index.open(folder)
    except ValueError as error:
        if "Lockfile" not in str(error):
            raise
        return Index.open(folder + _VIEW)


class BestRows(NamedTuple):
    total: int
    rows: list[tuple[Any, ...]]


class IndexReader:
    """One index as it was when opened, with the queries that depend on its schema."""

    def __init__(self, source: str | Index) -> None:
        """`source` is a folder, or a new index in memory."""
        if isinstance(source, str):
            index = _readable(source)
            self._has_deletions = any(name.endswith(".del") for name in os.listdir(source))
        else:
            index, self._has_deletions = source, False
            index.reload()
        self.schema: Schema = index.schema
        self.searcher: Searcher = index.searcher()

    def term(self, term: str, field: str = "text") -> Query:
        return Query.term_query(self.schema, field, term, index_option="freq")

    def containing(self, letters: str) -> Query:
        """The notes with these letters inside one of the words that have grams."""
        grams: list[Any] = grams_in(letters)
        return Query.phrase_query(self.schema, "grams", grams) if grams[1:] else self.term(letters, "grams")

    def among(self, notes: Iterable[int]) -> Query:
        """The documents of these notes, with no score."""
        wanted = list(notes)
        if len(wanted) > _WORTH_A_SET:
            return Query.const_score_query(Query.term_set_query(self.schema, "note", wanted), 0.0)
        each = [(Occur.Should, Query.term_query(self.schema, "note", note, "basic")) for note in wanted]
        return Query.const_score_query(Query.boolean_query(each), 0.0)

    def count(self, term: str, field: str = "text") -> int:
        """How many documents have the term. Tantivy's own frequency also counts deleted ones."""
        count = self.searcher.doc_freq(field, term)
        return self.best(self.term(term, field), 1, ()).total if count and self._has_deletions else count

    def best(self, query: Query, limit: int | None = None, fields: tuple[str, ...] = ("note",)) -> BestRows:
        """The best matches, or all of them, as rows of a score and the numbers in `fields`."""
        size = self.searcher.num_docs
        found: Any = self.searcher.search(query, max(1, size if limit is None else min(limit, size)))
        hits = found.hits
        addresses = [address for _, address in hits]
        columns = [self.searcher.fast_field_values(field, addresses) for field in fields]
        return BestRows(found.count, list(zip([score for score, _ in hits], *columns, strict=True)))

    def notes_matching(self, query: Query) -> set[int]:
        return {note for _, note in self.best(Query.const_score_query(query, 0.0)).rows}


class TextIndex:
    """Both indexes, for reading. A later update needs a new one."""

    FORMAT = 6  # raise it with any change to a schema, or to the terms that a text gives

    def __init__(self, source: str | TextWriter, stemmer: str) -> None:
        """`source` is their folder, or the writer that made them in memory."""
        self.analyzer = analyzer(stemmer)
        both: Sequence[str | Index] = (
            source.indexes
            if isinstance(source, TextWriter)
            else (os.path.join(source, "notes"), os.path.join(source, "passages"))
        )
        with panics_as_damage():
            self.notes, self.passages = map(IndexReader, both)
        self._kept: dict[object, Any] = {}

    def kept(self, key: object, compute: Callable[[], T]) -> T:
        """A fact about the vault that holds until the next update, worked out once."""
        if key not in self._kept:
            self._kept[key] = compute()
        value: T = self._kept[key]
        return value

    def idf(self, term: str) -> float:
        """BM25's weight for a term: high when few notes have it."""
        having = self.notes.count(term)
        return math.log(1 + (self.notes.searcher.num_docs - having + 0.5) / (having + 0.5))

    def content_words(self, words: Sequence[Word]) -> list[Word]:
        """The words without the stop words, unless that leaves none."""
        return [word for word in words if not self.analyzer.is_stop_word(word)] or list(words)

    def term_weights(self, text: str) -> dict[str, float]:
        """The IDF of each term that a search for `text` would look for."""
        wanted = (term for word in self.content_words(self.analyzer.words(text)) for term in word.sought)
        return {term: self.idf(term) for term in dict.fromkeys(wanted)}
