"""`vk setup`."""

from vault_kit.cli._commands import Group

command = Group(__name__, help="Connect vault-kit to Obsidian, to your agents and to a timer.")
