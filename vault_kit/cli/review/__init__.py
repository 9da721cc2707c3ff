"""`vk review`."""

from vault_kit.cli._commands import Group

command = Group(__name__, help="Read the packs that wait for a judgement, and hand in the decisions.")
