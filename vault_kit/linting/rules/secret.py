from collections.abc import Iterator

from indexer.model import Note
from lint.findings import Fault
from lint.rule import rule
from vault_kit.linting.context import VaultContext


@rule("secret", "policy", "warning")
def secret(context: VaultContext) -> Iterator[Fault]:
    """A note holds what looks like an API key, a token, a password or a private key.

    Every agent that searches the vault can read it, and sync copies it to every device. Revoke it, and write
    down where the new one is kept instead. The finding never repeats the value.
    """
    for path, secrets in context.facts("secrets-1", _secrets, context.notes).items():
        for line, column, kind in secrets:
            yield Fault(path, line, column, f"this looks like a secret ({kind})")


def _secrets(note: Note) -> list[tuple[int, int, str]]:
    from vault_kit.changes.redaction import find_secrets

    found, line, counted = [], 1, 0
    for kind, start, _ in find_secrets(note.text):
        line, counted = line + note.text.count("\n", counted, start), start
        found.append((line, start - note.text.rfind("\n", 0, start), kind))
    return found
