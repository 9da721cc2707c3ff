"""Three layers decide what a reviewer sees. They never decide what is archived as evidence."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from vault_kit.memory.wording import vocabulary as said
from vault_kit.memory.wording.evidence import Evidence
from vault_kit.memory.wording.routes import has, signal_of
from vault_kit.memory.wording.secrets import without_bare_secrets
from vault_kit.settings import MemorySettings

LONGEST = 2000  # characters; a longer statement is pasted material
_SHORTEST = 10  # bytes


class Sifted(NamedTuple):
    passes: bool
    layer: Literal["always drop", "always keep", "routine", "none"]
    reason: str
    words: str = ""  # what matched


def sift(evidence: Evidence, settings: MemorySettings) -> Sifted:
    text, builtin = evidence.text[:LONGEST].replace("’", "'"), settings.builtin_filters

    def first(patterns: Iterable[str], *more: str) -> str:
        matches = (
            re.search(pattern, text, re.IGNORECASE) for pattern in (*patterns, *(more if builtin else ()))
        )
        return next((match[0] for match in matches if match and match[0]), "")

    if evidence.speaker == "tool":
        return Sifted(False, "always drop", "tool_noise")
    if text and not (evidence.body or without_bare_secrets(text)):
        return Sifted(False, "always drop", "only_a_secret")
    if words := first(settings.always_drop):
        return Sifted(False, "always drop", "configured", words)
    for reason, pattern in said.NOISE:
        if words := first((), pattern):
            return Sifted(False, "always drop", reason, words)
    if words := first(settings.always_keep):
        return Sifted(True, "always keep", "configured", words)
    if evidence.curated:
        return Sifted(True, "always keep", "curated")
    if not evidence.speaker and evidence.heading == "Decision" and len(evidence.text) <= LONGEST:
        return Sifted(True, "always keep", "decision")
    if len(evidence.text) > LONGEST or len(text.encode()) < _SHORTEST:
        return Sifted(False, "always drop", "no_future_value")
    if builtin and (signal := signal_of(text)):
        return Sifted(True, "always keep", signal, first((), dict(said.SIGNALS)[signal]))
    valuable = first(settings.valuable, said.VALUABLE, said.LEARNING, said.PREFERENCE)
    if words := first(settings.routine, said.ROUTINE):
        return Sifted(
            bool(valuable), "routine", "valuable" if valuable else "routine_status", valuable or words
        )
    # The person may say what matters in any words, so only their questions and requests stop here.
    is_said = evidence.speaker == "user" and not (text.endswith(("?", "？")) or has(said.REQUEST, text))
    if builtin and evidence.speaker and not (is_said or valuable or _is_informative(text)):
        return Sifted(False, "none", "no_future_value")  # most of a conversation is neither noise nor news
    return Sifted(True, "none", "for the reviewer")


def _is_informative(text: str) -> bool:
    return any(has(pattern, text) for pattern in (said.HOW_TO, said.PATTERN, said.INFRA, said.CREDENTIAL))
