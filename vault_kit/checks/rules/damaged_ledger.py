import json
from collections.abc import Iterator

from indexer.errors import UnreadableError
from indexer.files import is_conflict_copy
from indexer.messages import counted
from indexer.paths import folder_of, is_inside
from lint.findings import Fault
from lint.rule import rule
from vault_kit.checks.context import VaultContext


@rule("damaged-ledger", "files", "warning")
def damaged_ledger(context: VaultContext) -> Iterator[Fault]:
    """One of vault-kit's own record files has lines that cannot be read, so what they held is forgotten.

    These files, called ledgers, hold such things as the findings that you dismissed. Each line is one JSON
    object. Repair it, or restore the file from git or a backup. The record of when memories were used has a
    rule of its own, `damaged-hits`.
    """
    from indexer.cache import read_bytes
    from indexer.files import decode

    state = context.config.ledger_folder
    for path in context.catalog.paths():
        is_ledger = path.endswith(".jsonl") and is_inside(path, state) and not is_conflict_copy(path)
        if not is_ledger or folder_of(path) == f"{state}/hits" or not context.is_wanted(path):
            continue
        try:
            lines = decode(read_bytes(context.vault.cache.file_of(path))).text.split("\n")
        except (OSError, UnreadableError) as error:
            context.observer.warn(f"cannot check {path}: {error}")
            continue
        # An unended last line may still be arriving.
        if bad := [n for n, line in enumerate(lines[:-1], 1) if line.strip() and not _is_record(line)]:
            yield Fault(path, bad[0], 1, f"{counted(len(bad), 'line')} cannot be read, starting here")


def _is_record(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False
