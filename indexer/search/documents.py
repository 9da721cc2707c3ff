"""What of a note is indexed: the whole of it, and its passages."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from indexer.language import MONTHS, date_in_name, fold, parse_date
from indexer.markdown import Note, Section, plain_text
from indexer.paths import name_of
from indexer.search.analysis import analyzer, blank_separators, chunks, is_foreign, spellings_in
from indexer.search.index import NOT_ENGLISH
from indexer.search.own_text import as_written
from indexer.workers import Steps, finished

PASSAGE_SIZE = 900  # characters; a longer section is cut between lines into even parts
_INSIDE_A_WORD = (re.compile(r"\]\][^\W_]"), re.compile(r"\*\*(?<=[^\W_]..)[^\W_]"))


class Prepared(NamedTuple):
    """A note's terms, with spaces between, for each field."""

    name: str  # file name, title and aliases
    topics: str  # headings and tags
    titles: str  # the names' words, as they are spelled
    spellings: str
    grams: str
    passages: list[tuple[int, int, str, str]]  # the first and last line, the headings and the text


def prepare(note: Note, stemmer: str) -> Prepared:
    """Do the text work for one note. Pure, so that it can run in a worker process."""
    return finished(preparing(note, stemmer))


def preparing(note: Note, stemmer: str) -> Steps[Prepared]:
    """As `prepare`, for one of many."""
    analysis, note = analyzer(stemmer), as_written(note)
    lines = note.lines()
    places = list(cut_passages(note, lines))
    yield
    names = " ".join(names_of(note))
    name = analysis.joined(chunks(names))
    above = "\n".join(lines[: note.body_line - 1])
    written = _property_words(note) if note.properties else [above]  # invalid YAML is still text
    facts = analysis.joined(chunks(" ".join([*written, *_date_words(note)])))
    topics = " ".join(
        map(analysis.labels.__getitem__, [*(heading.text for heading in note.headings), *note.tags])
    )
    yield
    seen: list[bytes] = []
    passages = []
    cut = blank_separators(note.text).split(b"\n")
    for section, line, end in places:
        pieces = b" ".join(cut[line - 1 : end]).split()
        seen += pieces
        heading = " ".join(map(analysis.labels.__getitem__, (*section.trail, section.heading)))
        passages.append((line, end, heading, analysis.joined(pieces)))
    # The first passage speaks for the properties too, so that every word is in some passage.
    _, end, heading, text = passages[0]
    passages[0] = 1, end, heading, f"{name} {facts} {text}"
    foreign, seen = is_foreign(seen), seen + chunks(above) + chunks(name_of(note.path))
    if foreign:  # English is served well by its stemmer, and grams would double the time to index it
        grams = f"{NOT_ENGLISH} {analysis.grams(seen)}"
    else:
        grams = "" if note.text.isascii() else analysis.grams(filterfalse(bytes.isascii, seen))
    # A phrase may ask for "[[bee]]s" as it is read.
    if any(markup.search(note.text) for markup in _INSIDE_A_WORD):
        split = (line for line in lines if any(markup.search(line) for markup in _INSIDE_A_WORD))
        seen += chunks(plain_text("\n".join(split)))
    return Prepared(
        name, topics, " ".join(spellings_in(fold(names))), analysis.spellings(seen), grams, passages
    )


def names_of(note: Note) -> list[str]:
    """The file's name, the title and the aliases, once each."""
    return list({name.lower(): name for name in (name_of(note.path), note.title, *note.aliases)}.values())


def cut_passages(note: Note, lines: list[str]) -> Iterator[tuple[Section, int, int]]:
    """Each section with its first and last line; a long one comes in several parts."""
    for section in note.sections():
        own = lines[section.line - 1 : section.end]
        total = len("".join(own))
        start, size = section.line, 0
        if total > PASSAGE_SIZE:
            share = total / -(-total // PASSAGE_SIZE)
            for number, length in enumerate(map(len, own), section.line):
                if length and size >= share / 2 and size + length / 2 > share:
                    yield section, start, number - 1
                    start, size = number, 0
                size += length
        yield section, start, max(start, section.end)


def _property_words(note: Note) -> Iterator[str]:
    """Keys and values. Obsidian's own keys are in most notes, and would spoil a search for "tags"."""
    for key, value in note.properties.items():
        if key.lower() not in ("title", "aliases", "tags", "cssclasses"):
            yield key
        if key.lower() not in ("title", "aliases"):  # these are among the names
            yield from _scalars(value)


def _scalars(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _scalars(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _date_words(note: Note) -> list[str]:
    """The note's date as people say it, so that "May 2023" finds the note of 2023-05-08."""
    stated = note.properties.get
    date = parse_date(stated("date")) or date_in_name(name_of(note.path)) or parse_date(stated("created"))
    return [str(date.day), MONTHS[date.month - 1], str(date.year)] if date else []
