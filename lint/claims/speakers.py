"""Which notes speak for the vault: not those that record what others said, or what once held."""

import re

from indexer.markdown import Note, page_names
from lint.claims import lexicon
from lint.context import Context

_RECORD = re.compile(r"(?i)\b(?:source|clipping|transcript|report|contradiction)s?$")
_NOTICE = re.compile(
    r"(?im)^[^\w\n]*+(?:(?<=\[!)\w++[^\w\n]*+)?(?:status[^\w\n]*+|this \w+ (?:is|was|has been) (?:now )?)?"
    r"(?:superseded|replaced by|outdated|obsolete|out of date|no longer (?:current|valid|applies))\b"
)


def may_speak(context: Context, path: str) -> bool:
    """By its role alone. Raw evidence counts as an archive."""
    roles = context.roles
    tests = (context.is_hidden, roles.is_listing, roles.is_template, roles.is_archive)
    return not any(test(path) for test in tests)


def speaking_paths(context: Context) -> set[str]:
    """Not sources and reports, by role, type or tag, nor notes whose type cannot be read."""
    return {
        path
        for path, info in context.infos.items()
        if path not in context.unparsed and may_speak(context, path)
        if not any(map(_RECORD.search, (str(info.properties.get("type")), *info.tags)))
    }


def is_retired(note: Note) -> bool:
    """Whether its properties, a tag or a notice at its top say that it no longer holds."""
    properties = {re.sub("[- ]", "_", key.lower()): value for key, value in note.properties.items()}
    if any(properties.get(key) for key in ("superseded_by", "replaced_by", "superseded", "archived")):
        return True
    if any(properties.get(key) is True for key in ("deprecated", "obsolete", "outdated")):
        return True
    labels = (label.lower() for label in (str(properties.get("status")), *note.tags))
    return any(label.startswith(lexicon.RETIRED) for label in labels) or bool(
        _NOTICE.search(note.body()[:400])
    )


def superseded_paths(context: Context) -> set[str]:
    """The notes that another says it supersedes."""
    infos = context.catalog.infos(context.catalog.may_have_property("supersedes"))
    return {
        old
        for path, info in infos.items()
        for name in page_names(info.properties.get("supersedes"))
        if (old := context.graph.resolve(name, path)) and old != path
    }
