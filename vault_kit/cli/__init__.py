"""The command line. Each command is a module, and each group a package, imported only when called."""

import gc
import os
import sys
from collections.abc import Callable
from itertools import pairwise
from typing import NoReturn

import click

from indexer.errors import DamagedCacheError, VaultError
from vault_kit import __version__
from vault_kit.cli._commands import Program
from vault_kit.cli._options import telling
from vault_kit.cli._session import Session
from vault_kit.cli._terminal import drop, speak_utf8, tell, write_or_drop

SECTIONS = {
    "Find": ("search", "ask", "show", "similar", "tags", "query", "tasks", "properties"),
    "Link": ("links", "graph"),
    "Check": ("lint", "contradictions", "status", "index"),
    "Change": ("edit", "daily", "move", "rename", "merge", "trash", "history", "undo"),
    "Connect": ("init", "setup", "serve", "mcp"),
    "Send": ("send",),
    # What follows needs a layout.
    "Wiki": ("new", "wiki"),
    "Memory": ("capture", "review", "memory"),
    "Agents": ("agents", "git", "hook"),
}
_HELP = """Search, check and grow an Obsidian vault. `vk COMMAND --help` has examples.
Start with `vk search some words`. Wiki, Memory and Agents need `vk init`."""

command = Program(__name__, help=_HELP, sections=SECTIONS)
command.params.append(
    telling(
        "--version", help="Show the version and exit.", text=lambda _: f"vault-kit, version {__version__}"
    )
)


def main(ending: Callable[[int], object] = int) -> NoReturn:
    """`ending` is told the exit code once all output is written."""
    speak_utf8()
    gc.freeze()  # no collection need walk what the imports have made
    try:
        code = run(sys.argv[1:])
    except BrokenPipeError:  # the reader has all that it wants
        code = 0
    try:
        write_or_drop(sys.stdout, "")
    except OSError as error:
        if code != 2:  # or it has been told
            tell(f"vk: cannot write the output: {error.strerror}")
        drop(sys.stdout)
        code = 2
    ending(code)
    sys.exit(code)


def run(args: list[str], session: Session | None = None) -> int:
    """Run one command, and turn what it raises into one message and an exit code."""
    session = session or Session()
    if not _is_hook(args):
        return _run_command(args, session)
    try:
        _run_command(args, session)
    except BrokenPipeError:
        raise
    except BaseException as error:  # Tantivy's panics are no Exception
        tell(f"vk: the hook failed: {error!r}")
    return 0  # to an agent, 2 means "block" and anything else shows an error


def _is_hook(args: list[str]) -> bool:
    """Whether `hook` is the first word that names a command, whatever is wrong with the options before it."""
    names = {name for section in SECTIONS.values() for name in section}
    # A value that happens to be a command's name is passed over, unless no command is left without it.
    words = [word for before, word in pairwise(["", *args]) if before not in ("--vault", "--today")]
    return next((word for word in (*words, *args) if word in names), None) == "hook"


def _run_command(args: list[str], session: Session) -> int:
    try:
        if (instruction := os.environ.get("_VK_COMPLETE")) is not None:
            from click.shell_completion import shell_complete

            return shell_complete(command, {"obj": session}, "vk", "_VK_COMPLETE", instruction)
        with command.make_context("vk", args or ["--help"], obj=session) as context:
            command.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        wrong = error.ctx if isinstance(error, click.UsageError) else None
        tell(f"vk: {error.format_message()}" + (f" See `{wrong.command_path} --help`." if wrong else ""))
    except (KeyboardInterrupt, click.Abort):
        return 130
    except BrokenPipeError:
        raise
    except VaultError as error:
        tell(f"vk: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        tell(f"vk: {where}{error.strerror or error}")
    except BaseException as error:  # Tantivy's panics are no Exception
        if isinstance(error, SystemExit) or os.environ.get("VK_DEBUG"):
            raise
        unknown = f"internal error: {error!r}. Set VK_DEBUG=1 to see where, and please report it."
        tell(f"vk: {DamagedCacheError(repr(error)) if session.has_damaged_cache() else unknown}")
    else:
        return 0
    return 2
