"""`vk wiki`."""

from vault_kit.cli._commands import Group

command = Group(__name__, help="Turn sources into linked, cited pages, and keep them in order.")
