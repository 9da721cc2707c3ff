"""Calling memory's features as the service does, for tests that need no front end."""

from contextlib import contextmanager

from vault_kit.changes.changeset import Changeset
from vault_kit.memory.records.retention import record_uses
from vault_kit.memory.retrieval.recall import uses_in
from vault_kit.service.turns import written


@contextmanager
def writing(vault, command):
    changes = Changeset(vault.root, command)
    yield changes
    written(vault, changes)


def reinforce(vault, changes, results):
    return [use.memory for use in record_uses(vault, changes, uses_in(results))]
