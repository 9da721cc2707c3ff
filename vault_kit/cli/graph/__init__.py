"""`vk graph`."""

from vault_kit.cli._commands import Group

command = Group(__name__, help="Rank, explore and export the graph of links.")
