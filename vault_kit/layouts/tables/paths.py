"""`[paths]`: the folder or file that plays each role. An empty value means that the layout has none."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PathsSettings:
    wiki: str = ""
    wiki_index: str = ""
    wiki_log: str = ""
    raw: str = ""
    reports: str = ""
    state: str = ""  # ledgers: append-only JSONL, one file for each device
