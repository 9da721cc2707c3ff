"""`vk memory`."""

from vault_kit.cli._commands import Group

command = Group(__name__, help="Keep, recall and tend what agents should remember.")
