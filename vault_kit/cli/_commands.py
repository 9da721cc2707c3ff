"""What every command shares: lazy groups, and the options that go before or after any command.

A command is a module that defines `command`:

    @vk_command("tags", reports=True, example="vk tags --json")
    def command(session: Session) -> None:
        "Count the notes that carry each tag."
"""

import os
from collections.abc import Callable, Mapping
from functools import wraps
from importlib import import_module
from typing import Any, Literal

import click

from vault_kit.cli._session import Session

FORMATS = ("text", "json", "markdown")


def _setting(*names: str, field: str, **attributes: Any) -> click.Option:
    """An option that is kept on the Session instead of being passed to the command."""

    def keep(context: click.Context, _option: click.Parameter, value: object) -> None:
        if value:
            setattr(context.ensure_object(Session), field, value)

    return click.Option(names, expose_value=False, callback=keep, **attributes)


def _shared_options() -> list[click.Parameter]:
    return [
        _setting("--vault", field="vault_path", metavar="PATH", help="The vault's folder (or VK_VAULT)."),
        _setting("--today", field="today", metavar="YYYY-MM-DD", help="Act as if it were this date."),
        _setting("--quiet", "-q", field="quiet", is_flag=True, help="Print only errors on stderr."),
    ]


def _report_options(formats: tuple[str, ...]) -> list[click.Parameter]:
    return [
        _setting("--format", field="chosen_format", type=click.Choice(formats), help="Default: text."),
        _setting("--json", field="json", is_flag=True, help="Short for --format json."),
    ]


def _write_options() -> list[click.Parameter]:
    allow = "Let this run change the person's own notes that match."
    return [
        _setting("--dry-run", field="dry_run", is_flag=True, help="Print the diff and write nothing."),
        _setting("--allow", field="allow", metavar="GLOB", multiple=True, help=allow),
    ]


def vk_command(
    name: str,
    *,
    example: str,
    reports: bool = False,
    writes: bool | Literal["on request"] = False,
    formats: tuple[str, ...] = FORMATS,
    **attributes: Any,
) -> Callable[[Callable[..., None]], click.Command]:
    """Declare a command whose first argument is the Session. `example` holds one example a line.

    A command that `writes` first recovers from an interrupted change. One that writes only "on request", such
    as `lint --fix`, sets `session.writes` itself before it opens the vault.
    """

    def declare(function: Callable[..., None]) -> click.Command:
        examples = "\n".join(f"  {line}" for line in example.splitlines())

        @wraps(function)
        def run(**options: Any) -> None:
            session = click.get_current_context().ensure_object(Session)
            session.writes = writes is True
            function(session, **options)

        command: click.Command = click.command(name, epilog=f"\b\nExample:\n{examples}", **attributes)(run)
        command.params += _report_options(formats) if reports else []
        command.params += _write_options() if writes else []
        command.params += _shared_options()
        return command

    return declare


class Group(click.Group):
    """The commands of a package: its modules whose names do not start with an underscore."""

    def __init__(
        self, package: str, *, help: str, sections: Mapping[str, tuple[str, ...]] | None = None
    ) -> None:
        super().__init__(
            package.rpartition(".")[2],
            help=help,
            params=_shared_options(),
            context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        )
        self._package = package
        self._sections = sections

    def list_commands(self, ctx: click.Context) -> list[str]:
        entries = os.listdir(import_module(self._package).__path__[0])
        return sorted(entry.removesuffix(".py") for entry in entries if not entry.startswith(("_", ".")))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            command: click.Command = import_module(f"{self._package}.{cmd_name}").command
            return command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        from vault_kit.layouts.checking import nearest

        raise click.UsageError(f"No such command '{cmd_name}'; {nearest(cmd_name, names)}", ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self._sections is None:
            super().format_commands(ctx, formatter)
            return
        present = self.list_commands(ctx)
        rows = [
            (title, "  ".join(n for n in names if n in present)) for title, names in self._sections.items()
        ]
        with formatter.section("Commands"):
            formatter.write_dl([row for row in rows if row[1]])
        formatter.write_paragraph()
        formatter.write_text('Start with `vk search "some words"`. `vk COMMAND --help` has examples.')
