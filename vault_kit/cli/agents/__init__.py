"""`vk agents`."""

from vault_kit.cli._commands import Group

command = Group(__name__, help="Archive coding agents' conversations, and brief the agents.")
