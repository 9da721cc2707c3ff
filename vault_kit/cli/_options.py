"""Options that several commands have, so that each is spelled and behaves alike everywhere."""

import codecs
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from vault_kit.cli._session import Session

if TYPE_CHECKING:
    from lint.findings import Finding

FORMATS = ("text", "json", "markdown")
F = TypeVar("F", bound=Callable[..., Any])


def limit_option(default: int | None, help: str, *, least: int = 1) -> Callable[[F], F]:
    kind = click.IntRange(least, 10**9)
    return click.option(
        "--limit", "-n", type=kind, default=default, show_default=True, metavar="N", help=help
    )


def yes_option(help: str = "Go ahead without asking.") -> Callable[[F], F]:
    return click.option("--yes", "-y", is_flag=True, help=help)


class SessionOption(click.Option):
    """An option that is kept on the Session, in `field`, instead of being passed to the command."""

    def __init__(self, *names: str, field: str, **attributes: Any) -> None:
        def keep(context: click.Context, _option: click.Parameter, value: object) -> None:
            if value:
                setattr(context.ensure_object(Session), field, value)

        super().__init__(names, expose_value=False, callback=keep, **attributes)


def telling(*names: str, help: str, text: Callable[[click.Context], str]) -> click.Option:
    """A flag that prints `text` and exits. Click's own look for translations, which slows every command."""

    def tell(context: click.Context, _option: click.Parameter, value: bool) -> None:
        if value and not context.resilient_parsing:
            click.echo(text(context), color=context.color)
            context.exit()

    return click.Option(names, is_flag=True, expose_value=False, is_eager=True, help=help, callback=tell)


def everywhere() -> list[click.Parameter]:
    """These go before or after any command."""
    vault = "The vault, if you are not in it (or set VK_VAULT)."
    return [
        SessionOption("--vault", field="vault_path", metavar="PATH", help=vault),
        SessionOption(
            "--today",
            field="today",
            metavar="YYYY-MM-DD",
            help="Act as if today were this date; a time may follow.",
        ),
        SessionOption("--quiet", "-q", field="quiet", is_flag=True, help="Print only errors on stderr."),
    ]


def for_reports(formats: tuple[str, ...]) -> list[click.Parameter]:
    default = f"[default: {formats[0]}]"
    return [
        SessionOption("--format", field="chosen_format", type=click.Choice(formats), help=default),
        SessionOption("--json", field="json", is_flag=True, help="Short for --format json."),
    ]


def for_writes() -> list[click.Parameter]:
    dry_run, allow = (
        "Show what would change, and change nothing.",
        "Let this run change your own notes in this folder or pattern; '**' is all.",
    )
    return [
        SessionOption("--dry-run", field="dry_run", is_flag=True, help=dry_run),
        SessionOption("--allow", field="allow", metavar="GLOB", multiple=True, help=allow),
    ]


_GRAVEST_FIRST = ("error", "warning", "info")

fail_on_option = click.option(
    "--fail-on",
    type=click.Choice([*_GRAVEST_FIRST, "never"]),
    default="error",
    show_default=True,
    help="Exit 1 if a finding is this severe, or worse.",
)


def exit_on(session: Session, findings: Iterable["Finding"], fail_on: str) -> None:
    """Exit 1 if a finding is at or above `--fail-on`."""
    failing = () if fail_on == "never" else _GRAVEST_FIRST[: _GRAVEST_FIRST.index(fail_on) + 1]
    if any(finding.severity in failing for finding in findings):
        session.exit(1)


def _keep_encoding(context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name:
        try:
            "a".encode(name)  # base64 and the like are codecs, but not of text
        except (LookupError, ValueError):
            raise click.BadParameter(
                f"'{name}' is no encoding; examples are cp1252, gbk and utf-16."
            ) from None
        context.ensure_object(Session).encoding = codecs.lookup(name).name


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    expose_value=False,
    callback=_keep_encoding,
    help="The encoding of input that is not UTF-8, such as cp1251. Without it, that is guessed.",
)
