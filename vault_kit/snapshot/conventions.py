"""What a note is for, from the layout, Obsidian's settings and the names that people commonly use."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from indexer.files import read_settings
from indexer.markdown import Marker
from indexer.paths import folder_of, glob_matcher, is_inside, name_of
from indexer.store import Catalog
from vault_kit.settings import Config

# A folder's name may have a number or a symbol in front: "01 Templates", "_archive", "🗄 Archives".
_FOLDER = r"(?i)(?:^|/)[\W\d_]*(?:z+[\W_]+)?(?:{})[\W_]*/"
_TEMPLATES = _FOLDER.format("templates?|templater|vorlagen|modèles|plantillas|模板|テンプレート|шаблоны")
_ARCHIVES = _FOLDER.format("archives?|archived|archiv|archivo|归档|アーカイブ|архив")
_JOURNALS = _FOLDER.format("daily|dailies|daily[ _-]notes|journals?|diary|日记")
_PERIOD = (
    r"\d{4}(?:[-_. ]?(?:0[1-9]|1[0-2])[-_. ]?[0-3]\d(?!\d)|-(?:W\d\d|Q[1-4]|\d\d)$)|\d\d[-.]\d\d[-.]\d{4}"
)
# An agent-kept wiki has these names even when it has no layout.
WIKI_FOLDER, INDEX_NAME, _LOG_NAME = "wiki", "index.md", "log.md"


class Conventions:
    def __init__(self, root: str, config: Config, catalog: Catalog) -> None:
        self._root, self._config, self._catalog = root, config, catalog

    def is_template(self, path: str) -> bool:
        return _is_named(_TEMPLATES, folder_of(path)) or self._in_template_place(path)

    def is_archive(self, path: str) -> bool:
        """Archived notes, raw evidence and copies of agents' files: records that nobody tends."""
        roles = (self._config.paths.archive, self._config.paths.agent_knowledge)
        in_role = any(is_inside(path, folder) for folder in roles if folder)
        return in_role or _is_named(_ARCHIVES, folder_of(path)) or self.is_evidence(path)

    def is_evidence(self, path: str) -> bool:
        return self._config.zone(path) == "evidence"

    def is_daily(self, path: str) -> bool:
        """Daily and other periodic notes."""
        if ((name := name_of(path))[:1].isdigit() and re.match(_PERIOD, name)) or _is_named(
            _JOURNALS, folder_of(path)
        ):
            return True
        return bool(self._daily_folder) and is_inside(path, self._daily_folder)

    def is_memory(self, path: str) -> bool:
        """Whether the note is in one of the folders that memory fills."""
        paths = self._config.paths
        folders = (paths.memory, paths.topics, paths.summaries, paths.digests, paths.threads, paths.captures)
        return any(is_inside(path, folder) for folder in folders if folder)

    def is_listing(self, path: str) -> bool:
        """An index or a log: it links to every page, so its links never count as inbound."""
        return path.lower() in self._listings

    def is_entry_point(self, path: str) -> bool:
        """A note that is opened directly, and so needs no link to it."""
        return self.is_listing(path) or self._config.is_fixture(path) or path in self._index_notes

    @cached_property
    def _listings(self) -> set[str]:
        listings = []
        if self._config.layout or self._config.paths.wiki:
            paths = self._config.paths
            listings = [paths.wiki_index, paths.wiki_log, paths.wiki_sources, paths.wiki_overview]
            listings += [paths.memory_index, paths.memory_changes]
        for log in self._catalog.files_named(name_of(_LOG_NAME)):
            if log in (_LOG_NAME, f"{WIKI_FOLDER}/{_LOG_NAME}"):
                listings += [log, log.removesuffix(_LOG_NAME) + INDEX_NAME]
        return {path.lower() for path in listings if path}

    @cached_property
    def _index_notes(self) -> set[str]:

        indexes = self._catalog.texts(self._catalog.files_named(name_of(INDEX_NAME)))
        return {
            path for path, text in indexes if not folder_of(path) or str(Marker("begin", "index")) in text
        }

    @cached_property
    def _daily_folder(self) -> str:
        return _folder(read_settings(self._root, "daily-notes.json").get("folder"))

    @cached_property
    def _in_template_place(self) -> Callable[[str], bool]:
        daily = _folder(read_settings(self._root, "daily-notes.json").get("template"))
        places = [
            _folder(read_settings(self._root, "templates.json").get("folder")),
            _folder(
                read_settings(self._root, "plugins/templater-obsidian/data.json").get("templates_folder")
            ),
            f"{daily.removesuffix('.md')}.md" if daily else "",
        ]
        return glob_matcher(places)


@lru_cache(maxsize=16384)
def _is_named(pattern: str, folder: str) -> bool:
    return re.search(pattern, f"{folder}/") is not None


def _folder(setting: object) -> str:
    return setting.strip().strip("/").removeprefix(".") if isinstance(setting, str) else ""
