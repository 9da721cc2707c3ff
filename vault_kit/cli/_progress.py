"""Warnings and progress bars on stderr."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from indexer.observer import Observer
from vault_kit.cli._streams import tell

T = TypeVar("T")
_WORTH_A_BAR = 100  # fewer items are done before rich is imported


class Terminal(Observer):
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet

    def warn(self, message: str) -> None:
        if not self._quiet:
            tell(f"warning: {message}")

    def waiting(self, message: str) -> None:
        if not self._quiet:
            tell(f"{message}…")

    def track(self, items: Iterable[T], total: int, label: str) -> Iterable[T]:
        if self._quiet or total < _WORTH_A_BAR or not sys.stderr.isatty():
            return items
        from rich.console import Console
        from rich.progress import track

        return track(items, label, total=total, console=Console(stderr=True), transient=True)
