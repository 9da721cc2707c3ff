"""Export formats. Each is one module, named as the user types it, with `render(network) -> str`.

A format holds the word `vk-generated` where it has room for a comment or a key, which lets a later export
replace the file inside a vault.
"""

import os
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from graph.network import Network

EXPORT_KIND = "graph-export"
_OTHER_SUFFIXES = {"gv": "dot", "mmd": "mermaid", "md": "mermaid"}


class ExportFormat(NamedTuple):
    name: str

    @staticmethod
    def names() -> list[str]:
        modules = (entry for entry in os.listdir(__path__[0]) if not entry.startswith(("_", ".")))
        return sorted(module.removesuffix(".py").replace("_", "-") for module in modules)

    @staticmethod
    def name_for(file: str) -> str | None:
        """The format that a file's name asks for."""
        suffix = os.path.splitext(file)[1][1:].lower()
        return suffix if suffix in ExportFormat.names() else _OTHER_SUFFIXES.get(suffix)

    def render(self, network: "Network") -> str:
        return str(self._module().render(network))

    def caveat(self, network: "Network") -> str:
        """Why its readers may refuse this graph, if its module has a `caveat(network)` that says."""
        module = self._module()
        return str(module.caveat(network)) if hasattr(module, "caveat") else ""

    def _module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name.replace('-', '_')}")
