"""What a stretch of a note says, with its properties and table rows worded so that each stands alone."""

from collections.abc import Iterator, Sequence

from indexer.markdown import Note, plain_text, table_cells
from vault_kit.wiki.evidence import Sentence, sentences_of

_OBSIDIANS_OWN = ("title", "tags", "cssclasses")
_THE_WIKIS_OWN = ("related", "sources", "question")
_LONGEST_VALUE = 600  # characters


def facts_of(note: Note, first: int, last: int) -> list[Sentence]:
    """The sentences of these lines. A property reads "key: value", and so does each cell of a row."""
    if first < note.body_line:
        return list(_properties(note))
    return [
        _with_columns(note, s) if s.kind == "row" else s for s in sentences_of(note, first, last) if s.text
    ]


def joined(sentences: Sequence[Sentence]) -> str:
    """Each block on a line of its own."""
    return "".join((" " if sentence.place else "\n") + sentence.text for sentence in sentences).strip()


def as_written(note: Note, sentences: Sequence[Sentence]) -> str:
    """The sentences as they stand in the file: themselves or, where they have markup, their lines."""
    text, last = joined(sentences), sentences[-1].line + sentences[-1].written.count("\n")
    return text if text in note.text else "\n".join(note.lines()[sentences[0].line - 1 : last])


def _properties(note: Note) -> Iterator[Sentence]:
    lines, starts = note.lines(), sorted(note.property_lines.values())
    ends = dict(zip(starts, [*starts[1:], note.body_line - 1], strict=False))
    unsaid = (*_OBSIDIANS_OWN, *(_THE_WIKIS_OWN if "reviewer" in note.properties else ()))
    for key, line in note.property_lines.items():
        value = note.properties.get(key)
        items = (item for item in (value if isinstance(value, list) else [value]) if item is not None)
        said = plain_text(", ".join(map(str, items))[:_LONGEST_VALUE])
        if said and key.lower() not in unsaid:
            written = "\n".join(lines[line - 1 : max(line, ends[line] - 1)])
            yield Sentence(f"{key.replace('_', ' ')}: {said}", line, "", "row", 0, written, is_claim=True)


def _with_columns(note: Note, row: Sentence) -> Sentence:
    header = max((b.line for b in note.blocks if b.kind == "header" and b.line < row.line), default=0)
    if not header:
        return row
    names, cells = (
        [plain_text(cell.replace("\\|", "|")).strip() for cell in table_cells(line)]
        for line in (note.lines()[header - 1], row.written)
    )
    pairs = (f"{name}: {cell}" if name else cell for name, cell in zip(names, cells, strict=False) if cell)
    return row._replace(text="; ".join(pairs) or row.text)
