"""When each note was made and last changed, as ISO text in local time, and results in those orders."""

import datetime
import os
import re
from collections.abc import Iterable

from indexer.language import date_in_name, fold, parse_date
from indexer.markdown import NoteInfo
from indexer.paths import name_of
from indexer.search.corpus import Corpus, Sort


def modified_times(corpus: Corpus) -> dict[str, str]:
    times = corpus.catalog.modified_times
    return corpus.kept("modified", lambda: {path: _local(moment) for path, moment in times().items()})


def created_times(corpus: Corpus) -> dict[str, str]:
    infos = corpus.catalog.infos
    return corpus.kept("created", lambda: {p: _created(corpus, i) for p, i in infos(corpus.ids).items()})


def in_order(corpus: Corpus, paths: Iterable[str], sort: Sort) -> list[str]:
    """By name, with numbers in their order, or the newest first. Files without a time come last."""
    by_name = sorted(paths, key=lambda path: (re.sub(r"\d+", _padded, fold(name_of(path))), path))
    if sort == "name":
        return by_name
    times = created_times(corpus) if sort == "created" else modified_times(corpus)
    return sorted(by_name, key=lambda path: times.get(path, ""), reverse=True)


def _created(corpus: Corpus, info: NoteInfo) -> str:
    """What the note says comes first, since a copy, a sync or a clone resets the file's own time."""
    properties = {key.lower(): value for key, value in info.properties.items()}
    stated = [(properties.get(key), parse_date) for key in ("created", "date")]
    for written, read in (*stated, (name_of(info.path), date_in_name)):
        if isinstance(written, str) and (day := read(written)):
            clock = re.search(r"[T ](\d\d:\d\d(?::\d\d)?)", written)
            return f"{day.isoformat()}T{clock[1] if clock else '00:00:00'}"
    try:
        born = getattr(os.stat(corpus.file_of(info.path)), "st_birthtime", info.modified)
    except OSError:
        born = info.modified
    return _local(min(born, info.modified))


def _local(moment: float) -> str:
    return datetime.datetime.fromtimestamp(max(moment, 86400)).isoformat()


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(20)
