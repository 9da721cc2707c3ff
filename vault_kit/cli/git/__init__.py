"""`vk git`."""

from vault_kit.cli._commands import Group

command = Group(__name__, help="Share the vault's memory between devices.")
