"""How commands are declared and found.

A command is a module that defines `command`:

    @vk_command("tags", reports=True, example="vk tags --json")
    def command(session: Session) -> None:
        "Count the notes that carry each tag."
"""

import os
import re
from collections.abc import Callable, Mapping
from functools import wraps
from importlib import import_module
from itertools import islice
from typing import Any, Literal

import click

from vault_kit.cli import _options
from vault_kit.cli._options import FORMATS, SessionOption
from vault_kit.cli._session import Session
from vault_kit.cli._terminal import telling_guesses

_CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
_HELP = _options.telling("-h", "--help", help="Show this message and exit.", text=click.Context.get_help)
_RANGE = r"(; |  \[|^\[)(\d+<=)?x[<>]=\d+\]$"  # click's "[1<=x<=9]"; a number out of range is told its limits


class Command(click.Command):
    """Its help lists its own options apart from those that many commands share, and ends with examples."""

    examples: tuple[str, ...] = ()
    negations = False

    def get_help_option(self, ctx: click.Context) -> click.Option:
        return _HELP

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click would take the text "- buy frames", or a query's `-draft`, for a run of short options."""
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        known = {name for option in options for name in option.opts}
        valued = {name for option in options if not option.is_flag for name in option.opts}

        def is_text(arg: str) -> bool:
            is_option = arg in known or arg.startswith("--") or (arg[:2] in valued and arg[2:].isdecimal())
            is_negation = self.negations and not is_option
            return is_negation or not re.match(r"-[^\s=]+(=|$)", arg)

        chosen: list[str] = []
        words: list[str] = []
        remaining = iter(args)
        for arg in remaining:
            if arg == "--":
                words += remaining
            elif is_text(arg):
                words.append(arg)
            else:
                chosen += [arg, *islice(remaining, arg in valued)]
        if not any(word.startswith("-") and word != "-" for word in words):
            return super().parse_args(ctx, args)
        if chosen and chosen[-1] in valued and args[-1] == chosen[-1]:
            return super().parse_args(ctx, chosen)  # so that click reports the missing value
        return super().parse_args(ctx, [*chosen, "--", *words])

    def option_rows(self, ctx: click.Context, *, shared: bool) -> list[tuple[str, str]]:
        options = [option for option in self.params if isinstance(option, click.Option)]
        rows = filter(
            None, (o.get_help_record(ctx) for o in options if isinstance(o, SessionOption) == shared)
        )
        return [(names, re.sub(_RANGE, lambda end: "]" * (end[1] == "; "), text)) for names, text in rows]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, shared in (("Options", False), ("Shared options", True)):
            if rows := self.option_rows(ctx, shared=shared):
                with formatter.section(title):
                    formatter.write_dl(rows, col_max=24)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples" if len(self.examples) > 1 else "Example"):
            formatter.write("".join(f"  {line}\n" for line in self.examples))


def vk_command(
    name: str,
    *,
    example: str,
    reports: bool = False,
    writes: bool | Literal["on request"] = False,
    formats: tuple[str, ...] = FORMATS,
    negations: bool = False,
    **attributes: Any,
) -> Callable[[Callable[..., None]], click.Command]:
    """Declare a command whose first argument is the Session. `example` holds one example a line.

    A command that `writes` first recovers from an interrupted change. One that writes only "on request", such
    as `lint --fix`, sets `session.writes` itself before it opens the vault. With `negations`, a word such
    as `-draft` is part of the text, and no unknown option.
    """

    def declare(function: Callable[..., None]) -> click.Command:
        @wraps(function)
        def run(**options: Any) -> None:
            session = click.get_current_context().ensure_object(Session)
            session.writes = writes is True
            with telling_guesses(session.observer.warn_once):
                function(session, **options)

        command: Command = click.command(name, cls=Command, **attributes)(run)
        command.examples = tuple(example.splitlines())
        command.negations = negations
        command.params += _options.for_reports(formats) if reports else []
        command.params += _options.for_writes() if writes else []
        command.params += _options.everywhere()
        return command

    return declare


class CommandGroup(click.Group):
    """The commands of a package: its members, and its modules whose names do not start with an underscore."""

    def __init__(self, package: str, *, help: str) -> None:
        name = package.rpartition(".")[2]
        super().__init__(name, help=help, params=_options.everywhere(), context_settings=_CONTEXT)
        self._package = package

    def get_help_option(self, ctx: click.Context) -> click.Option:
        return _HELP

    def member(self, command: click.Command) -> click.Command:
        """A decorator, for a small command that is written in the package's `__init__.py`."""
        self.add_command(command)
        return command

    def list_commands(self, ctx: click.Context) -> list[str]:
        entries = (entry for entry in os.listdir(self._folder()) if not entry.startswith(("_", ".")))
        return sorted([*self.commands, *(entry.removesuffix(".py") for entry in entries)])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        if cmd_name in self.list_commands(ctx):
            command: click.Command = import_module(f"{self._package}.{cmd_name}").command
            return command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        raise click.UsageError(f"No such command '{cmd_name}'{self.advice(ctx, cmd_name)}", ctx)

    def advice(self, ctx: click.Context, unknown: str) -> str:
        from vault_kit.settings import nearest

        near = nearest(unknown, self.list_commands(ctx))
        return f"; {near}" if near.startswith("did you mean") else "."

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(self.command_rows(ctx))
        click.Command.format_options(self, ctx, formatter)

    def command_rows(self, ctx: click.Context) -> list[tuple[str, str]]:
        commands = ((name, self.get_command(ctx, name)) for name in self.list_commands(ctx))
        return [(name, command.get_short_help_str(limit=200)) for name, command in commands if command]

    def _folder(self) -> str:
        return import_module(self._package).__path__[0]


class Program(CommandGroup):
    """The top group. Its help names every command on one screen, by section."""

    def __init__(self, package: str, *, help: str, sections: Mapping[str, tuple[str, ...]]) -> None:
        super().__init__(package, help=help)
        self.sections = sections

    def command_rows(self, ctx: click.Context) -> list[tuple[str, str]]:
        return [
            (title, ", ".join(self._entry(ctx, name) for name in names))
            for title, names in self.sections.items()
        ]

    def advice(self, ctx: click.Context, unknown: str) -> str:
        groups = [name for name in self.list_commands(ctx) if unknown in self._subcommands(ctx, name)]
        if groups:
            return f"; did you mean {' or '.join(f'`vk {group} {unknown}`' for group in groups)}?"
        return super().advice(ctx, unknown)

    def _entry(self, ctx: click.Context, name: str) -> str:
        return f"{name} {'|'.join(self._subcommands(ctx, name))}".rstrip()

    def _subcommands(self, ctx: click.Context, name: str) -> list[str]:
        """Only a package is imported, and none of its modules."""
        is_package = os.path.isdir(os.path.join(self._folder(), name))
        group = self.get_command(ctx, name) if is_package else None
        return group.list_commands(ctx) if isinstance(group, CommandGroup) else []
