"""The generated part of docs/commands.md, which `make docs` rewrites from the commands' own help."""

import inspect
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from vault_kit import cli
from vault_kit.cli._commands import Command, CommandGroup

MARK = "<!-- What follows is generated from the commands' help by `make docs`. -->\n"


def with_reference(page: str) -> str:
    """The page, with all below its mark written anew."""
    commands = {name: command for name, command in every_command().items() if not command.hidden}
    sections = {
        title: [name for first in firsts for name in commands if name.split()[0] == first]
        for title, firsts in cli.SECTIONS.items()
    }
    contents = ["| to | use |", "|---|---|"]
    for title, names in sections.items():
        contents.append(f"| {title} | {' · '.join(f'[{name}](#{_anchor(name)})' for name in names)} |")
    entries = (part for names in sections.values() for name in names for part in _entry(name, commands[name]))
    return (
        "\n\n".join([page.partition(MARK)[0] + MARK + "\n## The commands", "\n".join(contents), *entries])
        + "\n"
    )


def every_command(group: CommandGroup = cli.command, prefix: str = "") -> dict[str, Command]:
    """Each command of the tree, by its words, such as "graph rank"."""
    context = click.Context(group)
    found: dict[str, Command] = {}
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, CommandGroup):
            found |= every_command(command, f"{prefix}{name} ")
        elif isinstance(command, Command):
            found[prefix + name] = command
    return found


def _anchor(name: str) -> str:
    return f"vk {name}".replace(" ", "-")


def _entry(name: str, command: Command) -> Iterator[str]:
    context = click.Context(command)
    yield f"### vk {name}"
    yield f"`{' '.join(['vk', name, *command.collect_usage_pieces(context)])}`"
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        is_laid_out = paragraph.startswith("\b\n")
        yield f"```text{paragraph[1:]}\n```" if is_laid_out else _as_text(paragraph)
    if rows := command.option_rows(context, shared=False):
        cells = ([f"`{names}`", _as_text(text)] for names, text in rows)
        lines = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in cells)
        yield "\n".join(["| option | effect |", "|---|---|", *lines])
    shared = [names for names, _ in command.option_rows(context, shared=True)]
    if notable := [names for names in shared if names.startswith(("--format", "--dry-run", "--allow"))]:
        yield f"Also {', '.join(f'`{names}`' for names in notable)}."
    yield "\n".join(["```sh", *command.examples, "```"])


def _as_text(help: str) -> str:
    """Outside code spans, nothing in a help text is Markdown."""
    parts = " ".join(help.split()).split("`")
    return "`".join(
        part if n % 2 else re.sub(r"[<*]|\[(?=\[)", r"\\\g<0>", part) for n, part in enumerate(parts)
    )


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_text(with_reference(file.read_text("utf-8")), "utf-8", newline="\n")
