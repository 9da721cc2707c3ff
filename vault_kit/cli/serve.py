"""`vk serve`."""

import signal
from contextlib import suppress

import click

from indexer.extras import MissingExtraError
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session


@vk_command("serve", example="vk serve --open\nVK_SERVE_TOKEN=a-long-random-secret vk serve --host 0.0.0.0")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="The address to listen on. One that other machines can reach needs --token.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8327,
    show_default=True,
    metavar="N",
    help="The port to listen on; 0 takes any free one.",
)
@click.option(
    "--token",
    envvar="VK_SERVE_TOKEN",
    default="",
    metavar="SECRET",
    help="The password that readers must give (or set VK_SERVE_TOKEN).",
)
@click.option("--allow-host", "names", multiple=True, metavar="NAME", help="Also answer to this host name.")
@click.option("--remote-images", is_flag=True, help="Let notes load images from other sites.")
@click.option("--open", "launch", is_flag=True, help="Open the site in the browser.")
def command(
    session: Session,
    host: str,
    port: int,
    token: str,
    names: tuple[str, ...],
    remote_images: bool,
    launch: bool,
) -> None:
    """Serve the vault as a read-only site and JSON API, and print its address."""
    try:
        from vault_kit.serve.web.access import Access
        from vault_kit.serve.web.server import address_of, listen, server
        from vault_kit.snapshot import Snapshot
    except ModuleNotFoundError as error:
        raise MissingExtraError("vk serve", "serve") from error

    vault = Snapshot(
        session.snapshot.folder, today=session.today, workers=True, observer=session.observer, confined=True
    )
    access = Access(host.strip("[]"), token.strip(), names, remote_images)
    with listen(access.host, port) as listener, server(vault, access) as ready:
        address = address_of(listener, access)
        session.note(f"Serving {vault.root}, read-only. Press Ctrl+C to stop.")
        session.print(address)
        session.flush()
        if launch:
            click.launch(address)
        # uvicorn raises the signal again once it has stopped. As an exception, it lets the workers end too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            ready.run([listener])
