"""`vk serve`."""

import click

from indexer.errors import MissingExtraError
from vault_kit.cli._commands import vk_command
from vault_kit.cli._session import Session


@vk_command("serve", example="vk serve --open\nVK_SERVE_TOKEN=a-long-random-secret vk serve --host 0.0.0.0")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Any but loopback needs a token.",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8327, show_default=True, help="0: any free one."
)
@click.option(
    "--token", envvar="VK_SERVE_TOKEN", default="", help="What readers must give (or VK_SERVE_TOKEN)."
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
        from vault_kit.serve.web.site import LiveSite
    except ModuleNotFoundError as error:
        raise MissingExtraError("vk serve", "serve") from error

    access = Access(host.strip("[]"), token.strip(), names, remote_images)
    with listen(access.host, port) as listener, LiveSite(session.vault) as live:
        address = address_of(listener, access)
        session.note(f"Serving {live.site.name}, read-only. Press Ctrl+C to stop.")
        if withheld := live.site.withheld:
            session.note(
                f"Left out, as links to outside the vault or into a dot folder: {len(withheld):,} files."
            )
        session.print(address)
        session.flush()
        if launch:
            click.launch(address)
        server(live, access).run([listener])
