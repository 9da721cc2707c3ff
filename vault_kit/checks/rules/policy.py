"""The rules about the files that agents read first."""

import re
from collections.abc import Iterator

from indexer.language import word_pattern
from indexer.markdown import Note
from indexer.paths import name_of
from lint.findings import Fault, Place
from lint.rule import rule
from vault_kit.checks.context import VaultContext

_RULE = rf"(?i)\b(?:{word_pattern('rule_words')})\b|必须|禁止|不要"
_SPARE_LINES = 3


@rule("policy-drift", "policy", "warning", layout=True)
def policy_drift(context: VaultContext) -> Iterator[Fault]:
    """A file that should only point to the policy has grown rules of its own.

    Only one agent reads CLAUDE.md or GEMINI.md, so agents drift apart. Move the rules to AGENTS.md. A rule is
    a line with a word such as "never", "always" or "must"; more than three other lines count too, as does a
    pointer that no longer names the policy.
    """
    policy = context.config.paths.policy
    for note in context.catalog.notes(context.config.paths.pointers if policy else ()):
        if (context.vault.root / note.path).resolve() == (context.vault.root / policy).resolve():
            continue  # a symbolic link cannot drift
        own = [(number, line) for number, line in _prose(note) if name_of(policy) not in line]
        rules = [number for number, line in own if re.search(_RULE, line)]
        if rules or len(own) > _SPARE_LINES:
            line = rules[0] if rules else own[0][0]
            yield Fault(
                note.path, line, 1, f"it has rules of its own; move them to {policy}", (Place(policy),)
            )
        elif name_of(policy) not in note.text:
            yield Fault(note.path, 1, 1, f"it does not point to {policy}", (Place(policy),))


def _prose(note: Note) -> Iterator[tuple[int, str]]:
    """The lines that say something, outside the blocks that vault-kit wrote."""
    prose = {
        n for b in note.blocks if b.kind in ("paragraph", "item", "row") for n in range(b.line, b.end + 1)
    }
    lines = note.lines()
    return ((number, lines[number - 1]) for number in sorted(prose - note.generated_lines()))


@rule("prompt-too-long", "policy", "warning", layout=True)
def prompt_too_long(context: VaultContext) -> Iterator[Fault]:
    """The system prompt has more lines than `caps.system_prompt_lines`.

    Every agent reads it in every conversation. Move the detail to a page, and name that page instead.
    """
    path, cap = context.config.paths.system_prompt, context.config.caps.system_prompt_lines
    lines = (context.text(path) or "").rstrip("\n").count("\n") + 1
    if cap and lines > cap:
        yield Fault(path, cap + 1, 1, f"it has {lines} lines, over the cap of {cap}", cause="cap")
