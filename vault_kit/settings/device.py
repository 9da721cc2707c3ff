"""This machine: its id, its role among a vault's devices, and the settings that stay with it.

Those settings live in the user's config folder, because a cloned vault must not be able to name a command
to run or an endpoint to send notes to.
"""

import os
import re
from collections.abc import Iterable, Mapping, MutableMapping
from pathlib import Path
from typing import Any, TypeVar

import click

from indexer.errors import NewerFormatError, VaultError
from indexer.files import file_text
from indexer.messages import abridged
from vault_kit.settings.config import Config
from vault_kit.settings.conversion import SettingError, convert
from vault_kit.settings.environment import environment_setting
from vault_kit.system import write_atomically, write_new

SETTINGS_NAME = "config.toml"
SETTINGS_VERSION = 1
T = TypeVar("T")


def config_folder() -> Path:
    # Not the roaming profile on Windows: that would give two machines one id.
    folder = os.environ.get("VK_CONFIG_DIR") or click.get_app_dir("vault-kit", roaming=False)
    return Path(folder).expanduser()


def device_id() -> str:
    """The name of this machine's files in a vault: the host name and a random suffix, made once."""
    if chosen := _as_id(os.environ.get("MEMORY_SYNC_DEVICE_ID", "")):
        return chosen
    path = config_folder() / "device-id"
    if not path.exists():
        import socket

        host = _as_id(socket.gethostname().partition(".")[0].lower())[:24] or "device"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_new(path, f"{host}-{os.urandom(3).hex()}\n".encode())
        except OSError as error:
            if not path.exists():  # else another process was first, and its id stands
                raise VaultError(
                    f"cannot save this device's id in {path}: {error.strerror}. "
                    "Set VK_CONFIG_DIR to a folder that you can write in."
                ) from None
    if found := _as_id(_read(path)):
        return found
    raise VaultError(f"{path} holds no device id. Write a name in it, or delete it to get a new one.")


def device_settings() -> dict[str, Any]:
    """The user's `config.toml`; empty when there is none."""
    path = config_folder() / SETTINGS_NAME
    if not path.exists():
        return {}
    import tomllib

    try:
        settings = tomllib.loads(_read(path))
    except tomllib.TOMLDecodeError as error:
        raise VaultError(f"{path} is not valid TOML: {error}") from None
    version = settings.pop("version", SETTINGS_VERSION)
    if type(version) is not int:
        raise VaultError(f"{path}: version must be a whole number. Write version = {SETTINGS_VERSION}")
    if version > SETTINGS_VERSION:
        raise NewerFormatError(path)
    return settings


def device_file() -> str:
    return str(config_folder() / SETTINGS_NAME)


def device_table(name: str, kind: type[T]) -> T:
    """One table of the user's `config.toml`, checked against a dataclass."""
    try:
        table: T = convert(device_settings().get(name, {}), kind, (name,))
    except SettingError as error:
        raise VaultError(f"{device_file()}: {'.'.join(error.key)} {error}") from None
    return table


def save_settings(values: Mapping[str, Any]) -> None:
    """Merge `values` into `config.toml`, keeping its comments and other keys. None removes a key."""
    import tomlkit

    device_settings()  # a file that we cannot read is refused, not overwritten
    path = config_folder() / SETTINGS_NAME
    before = _read(path) if path.exists() else ""
    document = tomlkit.parse(before)
    _merge(document, {"version": SETTINGS_VERSION, **values})
    if (after := tomlkit.dumps(document)) != before:
        write_atomically(path, after.encode())


def _merge(table: MutableMapping[str, Any], values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if value is None:
            table.pop(key, None)
        elif isinstance(value, Mapping):
            if not isinstance(table.get(key), MutableMapping):
                table[key] = {}
            _merge(table[key], value)
        elif table.get(key) != value:
            table[key] = value


def _read(path: Path) -> str:
    try:
        return file_text(path.read_bytes(), path)
    except (OSError, VaultError) as error:
        raise VaultError(f"cannot read {path}: {error}") from None


def _as_id(text: str) -> str:
    """An id is a file name on every system, and part of wikilinks."""
    return re.sub(r"[^\w-]+", "-", text.strip()).strip("-")[:64]


def is_contributor() -> bool:
    """Whether this device only adds to its own folders, and leaves shared files to the publisher."""
    publishes = environment_setting("device.publish")
    if publishes is not None:
        return not publishes
    role = device_settings().get("role")
    return role == "contributor" if role else bool(environment_setting("device.contribute"))


def require_publisher(command: str) -> None:
    if is_contributor():
        raise VaultError(
            f"`vk {command}` changes shared files, and this device is a contributor. "
            "Run it on the publisher; `vk capture` and `vk memory add` work here."
        )


def stranded(config: Config, paths: Iterable[str]) -> list[str]:
    """A warning, if this device is a contributor and some of these files are the publisher's."""
    if not is_contributor() or not (shared := [path for path in paths if config.is_shared(path)]):
        return []
    return [
        f"this device is a contributor, so `vk git sync` will not commit {abridged(shared, 3)}. "
        "To share the change, undo it here and make it on the publisher."
    ]
