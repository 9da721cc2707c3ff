"""How slow or imperfect work is made known, without the worker knowing who listens."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class Observer:
    """Ignores everything. The command line has a subclass that prints."""

    def warn(self, message: str) -> None:
        """Something was skipped or guessed, and the run goes on."""

    def waiting(self, message: str) -> None:
        """Something slow has begun that has no steps to count."""

    def track(self, items: Iterable[T], total: int, label: str) -> Iterable[T]:
        """Yield `items`, showing how many of `total` are done."""
        return items
