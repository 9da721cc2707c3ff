"""Which of a layout's folders hold memories, and of what sort."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from indexer.paths import folder_of, is_inside
from vault_kit.memory.records import places
from vault_kit.memory.records.model import KINDS
from vault_kit.settings import Config

if TYPE_CHECKING:
    from indexer.store import Catalog


class Folders:
    def __init__(self, config: Config) -> None:
        self._config, paths = config, config.paths
        # Where types share a folder, a note without one is taken to be semantic.
        kinds = sorted(config.folders.memories.items(), key=lambda home: home[0] == "semantic")
        types = {folder.lower(): KINDS.get(kind, kind) for kind, folder in kinds}
        queue = places.lane(config, "memories") if paths.sources else ""
        homes = [(paths.topics, "topics"), (paths.archive, "archive"), *types.items(), (queue, "queue")]
        self._homes = [(home, role) for home, role in homes if home]
        self._roles: dict[str, str] = {}
        self.proposals = places.proposals(config).lower()
        self._fact_files = {self.proposals, paths.router.lower()}

    def role_of(self, path: str) -> str:
        """What the file's folder holds: a type of memory, topics, archive, queue, evidence, or ""."""
        if (folder := folder_of(path)) not in self._roles:
            self._roles[folder] = self._role(folder)
        return self._roles[folder]

    def is_home(self, path: str) -> bool:
        """Whether a note there may be a memory without saying so."""
        return self.role_of(path) not in ("", "evidence") or self.lists_facts(path)

    def lists_facts(self, path: str) -> bool:
        """Whether it is one of the lists of facts that lie outside the topics' folder."""
        return path.lower() in self._fact_files

    def candidates(self, catalog: "Catalog", paths: Iterable[str]) -> list[str]:
        """Those that may hold a memory. Most of a large vault is turned away without being loaded."""
        starts = tuple("" if home == "." else f"{home.lower()}/" for home, _ in self._homes)
        typed = catalog.may_have_property("memory_type")
        return [
            path
            for path in paths
            if (lower := path.lower()).startswith(starts) or path in typed or lower in self._fact_files
        ]

    def _role(self, folder: str) -> str:
        if role := next((role for home, role in self._homes if is_inside(folder, home)), ""):
            return role
        copies = self._config.paths.agent_knowledge
        is_copy = self._config.zone(folder) == "evidence" or (copies and is_inside(folder, copies))
        return "evidence" if is_copy else ""
