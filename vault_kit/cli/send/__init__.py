"""`vk send`."""

from vault_kit.cli._commands import Group

command = Group(__name__, help="Publish wiki pages to Notion, tasks to Todoist and events to a calendar.")
