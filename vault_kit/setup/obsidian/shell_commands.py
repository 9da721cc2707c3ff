"""Our commands in the settings of the Shell commands plugin (0.23)."""

import shlex
import sys
from pathlib import Path
from typing import Any

from indexer.files import settings_folder
from vault_kit.changes import Changeset
from vault_kit.palette import ACTIONS, Action, Prompt
from vault_kit.setup.obsidian.settings import editing, list_in
from vault_kit.system import for_powershell, vk_arguments

PLUGIN = "obsidian-shellcommands"
DATA = f"plugins/{PLUGIN}/data.json"
_OURS = "vault-kit-"  # the start of every id that we own
_VARIABLE = {"id": f"{_OURS}text", "name": "vk_text", "description": "", "default_value": None}
# The plugin does not escape variables for cmd.exe, and refuses a shell that it does not know, such as fish.
_SHELLS = {"darwin": "/bin/zsh", "linux": "/bin/bash", "win32": "PowerShell.exe"}
# What a person may adjust in the plugin's own settings, and a later run keeps.
_THEIRS = (
    "alias", "icon", "events", "debounce", "command_palette_availability", "confirm_execution",
    "execution_notification_mode", "title", "execute_button_text",
)  # fmt: skip
# With every key present, the plugin has nothing to migrate and leaves no backup file.
_NEW_FILE = {
    "settings_version": "0.23.0",
    "debug": False,
    "obsidian_command_palette_prefix": "Execute: ",
    "preview_variables_in_command_palette": True,
    "show_autocomplete_menu": True,
    "working_directory": "",
    "default_shells": {},
    "environment_variable_path_augmentations": {},
    "show_installation_warnings": True,
    "error_message_duration": 20,
    "notification_message_duration": 10,
    "execution_notification_mode": "disabled",
    "output_channel_clipboard_also_outputs_to_notification": True,
    "output_channel_notification_decorates_output": True,
    "enable_events": True,
    "approve_modals_by_pressing_enter_key": True,
    "max_visible_lines_in_shell_command_fields": False,
    "command_palette": {"re_execute_last_shell_command": {"enabled": True, "prefix": "Re-execute: "}},
    "custom_variables_notify_changes_via": {"obsidian_uri": True, "output_assignment": True},
    "builtin_variables": {},
    "custom_shells": [],
    "output_wrappers": [],
}


def install_commands(changeset: Changeset, *, events: bool, has_wiki: bool) -> list[str]:
    """Add or update our commands, and return their titles. Events that were added before stay."""
    with editing(changeset, DATA) as settings:
        if not settings:
            settings.update(_NEW_FILE)
        present = {command.get("id") for command in list_in(settings, "shell_commands", DATA)}
        chosen = {n: a for n, a in ACTIONS.items() if not a.event or events or _OURS + n in present}
        chosen = {name: action for name, action in chosen.items() if has_wiki or not action.needs_wiki}
        _merge(settings, "shell_commands", [_command(name, action) for name, action in chosen.items()])
        _merge(settings, "prompts", [_prompt(n, a.prompt) for n, a in chosen.items() if a.prompt])
        _merge(settings, "custom_variables", [_VARIABLE])
    return [action.title for action in chosen.values()]


def remove_commands(changeset: Changeset) -> None:
    with editing(changeset, DATA) as settings:
        for key in {"shell_commands", "prompts", "custom_variables"} & set(settings):
            _merge(settings, key, [])


def plugin_advice(root: Path) -> str | None:
    """What stands between the commands and the palette, if anything."""
    folder = root / settings_folder(root)
    if not (folder / "plugins" / PLUGIN / "manifest.json").exists():
        return (
            "The Shell commands plugin is not installed. In Obsidian, open Settings > Community plugins > "
            'Browse, then install and enable "Shell commands"; it will find these commands.'
        )
    enabled = folder / "community-plugins.json"
    if not enabled.is_file() or PLUGIN.encode() not in enabled.read_bytes():
        return 'Enable "Shell commands" under Settings > Community plugins.'
    return None


def _merge(settings: dict[str, Any], key: str, wanted: list[dict[str, Any]]) -> None:
    """Put our entries in their old places or at the end, drop ours that are not wanted, and keep the rest."""
    ours = {entry["id"]: entry for entry in wanted}
    merged = []
    for old in list_in(settings, key, DATA):
        if not str(old.get("id")).startswith(_OURS):
            merged.append(old)
        elif new := ours.pop(old["id"], None):
            merged.append(old | new | {name: old[name] for name in _THEIRS if name in old})
            if isinstance(platforms := old.get("platform_specific_commands"), dict):
                # The file is synced between devices, and each system has vk in another place.
                merged[-1]["platform_specific_commands"] = platforms | new["platform_specific_commands"]
    settings[key] = merged + list(ours.values())


def _command(name: str, action: Action) -> dict[str, Any]:
    quote = for_powershell if sys.platform == "win32" else shlex.join
    line = f"{quote(vk_arguments())} obsidian {name} --vault {{{{vault_path}}}}"
    on_save = action.event == "file-content-modified"
    debounce = {"executeEarly": False, "executeLate": True, "cooldownDuration": 3, "prolongCooldown": True}
    return {
        "id": _OURS + name,
        "alias": f"vault-kit: {action.title}",
        "icon": action.icon,
        "platform_specific_commands": {"default": line}
        | ({sys.platform: line} if sys.platform in _SHELLS else {}),
        "shells": _SHELLS,
        "confirm_execution": False,
        "ignore_error_codes": [],
        # Never null: the plugin would then leave the pipe open.
        "input_contents": {"stdin": f"{{{{_{_VARIABLE['name']}}}}}" if action.prompt else action.stdin},
        "output_handlers": {
            "stdout": {"handler": action.handler, "convert_ansi_code": False},
            "stderr": {"handler": "notification", "convert_ansi_code": True},
        },
        "output_wrappers": {"stdout": None, "stderr": None},
        "output_channel_order": "stdout-first",
        "output_handling_mode": "buffered",
        "execution_notification_mode": "disabled" if action.event else "if-long",
        "events": {action.event: {"enabled": True}} if action.event else {},
        "debounce": debounce if on_save else None,
        "command_palette_availability": "disabled" if action.event else "enabled",
        "preactions": [{"type": "prompt", "enabled": True, "prompt_id": _OURS + name}]
        if action.prompt
        else [],
        "variable_default_values": {},
    }


def _prompt(name: str, prompt: Prompt) -> dict[str, Any]:
    field = {
        "type": "single-line-text",
        "label": prompt.label,
        "description": "",
        "default_value": "",
        "target_variable_id": _VARIABLE["id"],
        "required": True,
    }
    return {
        "id": _OURS + name,
        "title": prompt.title,
        "description": "",
        "preview_shell_command": False,
        "execute_button_text": prompt.button,
        "fields": [field],
    }
