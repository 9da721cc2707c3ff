"""The router: a few pointers and facts that every conversation starts with."""

import posixpath
import re
from urllib.parse import quote

from indexer.markdown import visible_lines
from indexer.paths import folder_of, name_of
from vault_kit.changes import inline
from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.records.store import Store

_DESCRIPTIONS = {
    "infra": "servers, ports and services",
    "tools-creds": "tools, versions, and where credentials are kept",
    "preferences": "what the user prefers",
    "general": "facts of no one project",
}


def entries(text: str) -> list[tuple[int, str]]:
    """The lines that count towards the cap: not the properties, headings, comments or blank lines."""
    return [(line.number, line.text) for line in visible_lines(text) if not line.heading_level]


def is_rule(line: str) -> bool:
    words = re.sub(r"\]\([^()]*\)", "]", line)
    return (
        re.search(r"\b(?:NEVER|ALWAYS|[Mm]ust|MUST|[Rr]ule)\b|^\W*(?:Never|Always)\b|必须|禁止", words)
        is not None
    )


def point_to(store: Store, topic_file: str) -> None:
    """Add a pointer while there is room. The index lists every topic in any case."""
    path, cap = store.config.paths.router, store.config.caps.router_lines
    if not path or store.vault.privacy.lost(topic_file, path):
        return
    text = store.changes.read(path) or "# Memory\n"
    target = re.sub(r"[ ()%]", lambda c: quote(c[0]), posixpath.relpath(topic_file, folder_of(path) or "."))
    topic = store.topics[topic_file]
    about = _DESCRIPTIONS.get(topic, f"facts about {inline(topic)}")
    line = f"- [{inline(name_of(topic_file))}]({target}) — {about}"
    gap = "" if entries(text) or text.endswith("\n\n") else "\n"
    has_room = not cap or len(f"{text}{gap}".splitlines()) < cap
    if has_room and f"({target})" not in text and not is_rule(line):
        store.changes.append(path, gap + line, header="# Memory\n")
        store.reload(path)
        if store.config.paths.session_state:
            WorkState(store.vault, store.changes).fit()  # the two share one budget
