"""One run of the command line: its options, its vault, and how it talks to the person."""

import datetime
import os
import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

import click

from indexer.errors import VaultError
from indexer.files import file_text, readable
from vault_kit.cli._terminal import Terminal, tell, write_or_drop

if TYPE_CHECKING:
    from vault_kit.changes import Applied, Changeset
    from vault_kit.snapshot import Snapshot
    from vault_kit.vault import Vault

NO_MATCH = 1
PENDING_REVIEW = 3
_LONGEST_INPUT = 8 << 20  # bytes; no command takes over 2,000,000 characters
Lines = Callable[[], Iterable[str]]


class Session:
    vault_path: str | None = None
    today: str | None = None
    quiet = False
    json = False
    chosen_format = "text"
    encoding = ""
    writes = False
    dry_run = False
    allow: tuple[str, ...] = ()

    @property
    def format(self) -> str:
        return "json" if self.json else self.chosen_format

    @cached_property
    def observer(self) -> Terminal:
        return Terminal(self.quiet)

    @cached_property
    def vault(self) -> "Vault":
        from vault_kit.settings import find_vault
        from vault_kit.vault import Vault

        observer = self.observer
        root = find_vault(self.vault_path)
        if self.writes and not self.dry_run:  # so that the command plans on whole files, its settings too
            from vault_kit.changes import recover

            for warning in recover(os.path.expanduser(root)):
                observer.warn(warning)
        return Vault(root, today=self.today, workers=True, observer=observer)

    @property
    def snapshot(self) -> "Snapshot":
        """What features and operations take. Unlike `vault`, it does not refresh by itself."""
        return self.vault.snapshot

    def refreshed(self, role: str = "") -> "Snapshot":
        """The snapshot, up to date. A vault whose layout lacks `role` is refused before it is indexed."""
        if role:
            self.snapshot.config.require(role)
        self.snapshot.refresh()
        return self.snapshot

    def confined(self, *, workers: bool) -> "Snapshot":
        """The snapshot for a hook: see `Snapshot`. It prints nothing, and is the caller's to close."""
        from vault_kit.settings import find_vault
        from vault_kit.snapshot import Snapshot

        return Snapshot(find_vault(self.vault_path), today=self.today, workers=workers, confined=True)

    def has_damaged_cache(self) -> bool:
        """For a failure with no known cause. A damaged cache is discarded, for the next run to rebuild."""
        return "vault" in vars(self) and self.snapshot.cache.discard_if_damaged()

    @property
    def interactive(self) -> bool:
        """Whether a person is there to answer a prompt."""
        return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()

    @property
    def colour(self) -> bool:
        return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def style(self, text: str, **style: Any) -> str:
        return click.style(text, **style) if self.colour else text

    def text_argument(self, words: Iterable[str]) -> str:
        """A command's free text: its words, or stdin when they are just `-`."""
        text = " ".join(words)
        if text == "-":
            data = sys.stdin.buffer.read(_LONGEST_INPUT + 1)
            if len(data) > _LONGEST_INPUT:
                raise VaultError(
                    f"stdin is past the limit of {_LONGEST_INPUT >> 20} MB. Give less at a time."
                )
            text = file_text(data, "stdin", self.encoding)
        return readable(text)

    def day(self, text: str) -> datetime.date:
        """The value of a DAY option: YYYY-MM-DD, today or yesterday."""
        if (back := {"today": 0, "yesterday": 1}.get(text.lower())) is not None:
            return self.snapshot.today - datetime.timedelta(days=back)
        try:
            return datetime.date.fromisoformat(text)
        except ValueError:
            raise VaultError(f"'{text}' is not a day; write YYYY-MM-DD, today or yesterday") from None

    def report(self, data: object, text: Lines, markdown: Lines | None = None) -> None:
        """Print a result in the chosen format. `data` may hold dataclasses, named tuples and dates."""
        if self.format == "json":
            from vault_kit.system import dumps

            self.print(dumps(data, indent=2))
        else:
            lines = markdown if markdown and self.format == "markdown" else text
            for line in lines():
                self.print(line)

    def write(self, changeset: "Changeset", *, report: bool = False) -> "Applied":
        """Apply a changeset as the options say. With `report`, the outcome is the command's own result."""
        from vault_kit.cli._writing import write

        return write(self, changeset, report=report)

    def print(self, line: str = "") -> None:
        """A closed pipe ends a command that only reads. One that writes has to finish its work."""
        if self.writes:
            write_or_drop(sys.stdout, f"{line}\n")
        else:
            sys.stdout.write(f"{line}\n")

    def flush(self) -> None:
        sys.stdout.flush()

    def note(self, message: str) -> None:
        """A remark beside the result: it goes to stderr, and `--quiet` drops it."""
        if not self.quiet:
            tell(message)

    def exit(self, code: int) -> NoReturn:
        raise click.exceptions.Exit(code)
