"""Which vault is meant, when the command line does not say."""

import os
import sys

from indexer.errors import VaultError
from indexer.files import read_json, settings_folder
from vault_kit.settings.config import CONFIG_NAME
from vault_kit.settings.environment import environment_setting


def find_vault(named: str | None = None) -> str:
    """`named`, else VK_VAULT, the vault around the working directory, OBSIDIAN_VAULT_PATH, Obsidian's own."""
    found = (
        named
        or os.environ.get("VK_VAULT")
        or vault_around(os.getcwd())
        or environment_setting("vault")
        or next(iter(open_vaults()), None)
    )
    if not found:
        raise VaultError(
            "no vault found. Run vk inside one, or name it with --vault PATH or VK_VAULT. "
            "Any folder of notes will do: --vault . is this one."
        )
    return str(found)


def vault_around(folder: str) -> str | None:
    """The nearest folder, from `folder` upwards, that holds vault-kit's or Obsidian's settings."""
    while True:
        ours, obsidians = os.path.join(folder, CONFIG_NAME), os.path.join(folder, settings_folder(folder))
        if os.path.isfile(ours) or os.path.isdir(obsidians):
            return folder
        folder, name = os.path.split(folder)
        if not name:
            return None


def obsidian_folders() -> list[str]:
    """Where the Obsidian app may keep its own settings on this system."""
    home = os.path.expanduser("~")
    by_system = {
        "darwin": [f"{home}/Library/Application Support/obsidian"],
        "win32": [os.path.join(os.environ.get("APPDATA", home), "Obsidian")],
    }
    return by_system.get(sys.platform) or [
        f"{os.environ.get('XDG_CONFIG_HOME') or f'{home}/.config'}/obsidian",
        f"{home}/.var/app/md.obsidian.Obsidian/config/obsidian",
        f"{home}/snap/obsidian/current/.config/obsidian",
    ]


def open_vaults() -> list[str]:
    """The vaults that Obsidian has open, or had when it was closed; the most recently opened first."""
    found = []
    for folder in obsidian_folders():
        vaults = read_json(os.path.join(folder, "obsidian.json")).get("vaults")
        for vault in vaults.values() if isinstance(vaults, dict) else ():
            if isinstance(vault, dict) and vault.get("open") and os.path.isdir(str(vault.get("path"))):
                opened = vault.get("ts")
                found.append((opened if isinstance(opened, int | float) else 0, vault["path"]))
    return [path for _, path in sorted(found, reverse=True)]
