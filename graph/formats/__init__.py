"""Export formats. Each is one module, named as the user types it, with `render(network) -> str`.

A format holds the word `vk-generated` where it has room for a comment or a key, which lets a later export
replace the file inside a vault.
"""

import os
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graph.network import Network

KIND = "graph-export"
_OTHER_SUFFIXES = {"gv": "dot", "mmd": "mermaid", "md": "mermaid"}


def format_names() -> list[str]:
    modules = (entry for entry in os.listdir(__path__[0]) if not entry.startswith(("_", ".")))
    return sorted(module.removesuffix(".py").replace("_", "-") for module in modules)


def format_of(file: str) -> str | None:
    """The format that a file's name asks for."""
    suffix = os.path.splitext(file)[1][1:].lower()
    return suffix if suffix in format_names() else _OTHER_SUFFIXES.get(suffix)


def render(network: "Network", name: str) -> str:
    text: str = _module(name).render(network)
    return text


def caveat(network: "Network", name: str) -> str:
    """Why the format's readers may refuse this graph, if its module has a `caveat(network)` that says."""
    module = _module(name)
    return str(module.caveat(network)) if hasattr(module, "caveat") else ""


def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name.replace('-', '_')}")
