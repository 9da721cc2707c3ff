"""Devices on different releases share a vault, so what one leaves for another says which format it has."""

from collections.abc import Mapping

from indexer.errors import NewerFormatError

FORMAT = 1  # of queued memories and sources, handoffs, copies, archives and the retro's checkpoint


def require_known(path: str, fields: Mapping[str, object], key: str = "format") -> None:
    if isinstance(version := fields.get(key), int) and version > FORMAT:
        raise NewerFormatError(path)
