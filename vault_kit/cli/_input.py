"""`--encoding`, for the commands that read a file or stdin."""

import codecs

import click

from vault_kit.cli._session import Session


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
