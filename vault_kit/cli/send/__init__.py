"""`vk send`."""

from vault_kit.cli._commands import CommandGroup

command = CommandGroup(
    __name__, help="Publish wiki pages to Notion, tasks to Todoist and events to a calendar."
)
