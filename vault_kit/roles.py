"""Whether this device publishes the files that all devices share, or only adds to folders of its own."""

from indexer.errors import VaultError
from vault_kit.device import read_settings
from vault_kit.layouts import environment


def is_contributor() -> bool:
    publishes = environment.read("device.publish")
    if publishes is not None:
        return not publishes
    role = read_settings().get("role")
    return role == "contributor" if role else bool(environment.read("device.contribute"))


def require_publisher(command: str) -> None:
    if is_contributor():
        raise VaultError(
            f"`vk {command}` changes shared files, and this device is a contributor. "
            "Run it on the publisher; `vk capture` and `vk memory add` work here."
        )
