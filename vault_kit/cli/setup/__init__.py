"""`vk setup`."""

from vault_kit.cli._commands import CommandGroup

command = CommandGroup(__name__, help="Connect vault-kit to Obsidian, to your agents and to a timer.")
