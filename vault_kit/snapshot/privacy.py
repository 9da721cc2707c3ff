"""How private a path is. Whatever copies, quotes, sends or commits a note's text asks here first."""

import os
from collections.abc import Callable, Iterable, Mapping
from enum import Flag, auto
from functools import cached_property

from indexer.files import excluded_files, ignore_filters
from indexer.messages import abridged
from indexer.paths import folder_of, glob_matcher, normalise
from vault_kit.settings import Config
from vault_kit.snapshot.gitignore import Gitignore

_NEW_NOTE = "New note.md"  # stands for the files that a folder is yet to get


class Private(Flag):
    """The ways in which a person keeps a file to themselves. False if there is none."""

    NO = 0
    IGNORED = auto()  # git does not take it
    HIDDEN = auto()  # under Obsidian's "Excluded files"
    EXCLUDED = auto()  # under `exclude`, and so never read

    @property
    def reason(self) -> str:
        """Completes "the note is"."""
        return " and ".join(words for way, words in _REASONS.items() if way in self)


_REASONS = {
    Private.IGNORED: "ignored by git",
    Private.HIDDEN: "under Obsidian's Excluded files",
    Private.EXCLUDED: "under `exclude`",
}


class Privacy:
    """One vault's answers as of now. Making one is free: git is asked at the first question.

    A target is the vault path of a file or, with a closing slash, of a folder in which any file may be meant.
    """

    def __init__(self, root: str | os.PathLike[str], config: Config) -> None:
        self._root, self._config = os.path.realpath(root), config
        self.git = Gitignore(self._root)
        self._sources: dict[str, Private] = {}
        self._targets: dict[str, Private] = {}
        self._real_folders: dict[str, str] = {}

    def of(self, path: str) -> Private:
        """How private the file at this vault path is, or would be. A symbolic link is as what it leads to."""
        if path not in self._sources:
            ways, real = self._ways(path), self._real(path)
            self._sources[path] = ways if real == path else ways | self._ways(real)
        return self._sources[path]

    def lost(self, source: str, *targets: str) -> Private:
        """What the text of `source` would lose in the targets or, with none, outside the vault."""
        private = self.of(source)
        if not private:
            return private
        if source.lower() == self._config.paths.session_state.lower():
            private &= ~Private.IGNORED  # it is ignored only because each device has its own
        if not targets:
            return private & ~Private.IGNORED if self.git.ignores_vault else private
        lost = Private.NO
        for target in targets:
            lost |= private & ~self._kept_in(target)
        return lost

    def withheld(self, sources: Iterable[str], *targets: str) -> dict[str, Private]:
        """Those of `sources` that may not be copied to the targets, each with why."""
        paths = list(sources)
        self.git.foresee(path for path in paths if path not in self._sources)
        return {path: lost for path in paths if (lost := self.lost(path, *targets))}

    def refusal(self, source: str, *targets: str) -> str:
        """Why a note that the person named is not copied; nothing if it may be."""
        if not (lost := self.lost(source, *targets)):
            return ""
        if not targets:
            return f"it is {lost.reason}, so its text is not sent anywhere"
        target = next(target for target in targets if self.lost(source, target))
        return f"it is {lost.reason} and {target} is not, so its text is not copied there"

    def is_private(self, target: str) -> bool:
        """Whether what is written there must stay in the vault."""
        return bool(self.lost(target + _NEW_NOTE if target.endswith("/") else target))

    def _kept_in(self, target: str) -> Private:
        if target not in self._targets:
            is_folder = target.endswith("/")
            kept = self._ways(self._real((target + _NEW_NOTE if is_folder else target).removeprefix("./")))
            if is_folder and kept:  # git goes on tracking what it had before the folder was ignored
                for path in self._files_in(target):
                    kept &= self._ways(path)
            self._targets[target] = kept
        return self._targets[target]

    def _ways(self, path: str) -> Private:
        ways = Private.NO
        for way, covers in self._tests:
            if covers(path):
                ways |= way
        return ways

    @cached_property
    def _tests(self) -> list[tuple[Private, Callable[[str], bool]]]:
        return [
            (Private.IGNORED, self.git.ignores),
            (Private.HIDDEN, excluded_files(ignore_filters(self._root))),
            (Private.EXCLUDED, glob_matcher(self._config.exclude)),
        ]

    def _files_in(self, folder: str) -> Iterable[str]:
        for place, folders, names in os.walk(os.path.join(self._root, folder)):
            folders[:] = [name for name in folders if not name.startswith(".")]
            at = normalise(os.path.relpath(place, self._root).replace(os.sep, "/"))
            yield from (f"{at}/{normalise(name)}".removeprefix("./") for name in names if name[0] != ".")

    def _real(self, path: str) -> str:
        """The vault path where the file really lies; `path` itself if that is outside the vault."""
        folder = folder_of(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(os.path.join(self._root, folder))
        real = os.path.join(self._real_folders[folder], path.rpartition("/")[2])
        real = os.path.realpath(real) if os.path.islink(real) else real
        top = os.path.join(self._root, "")
        return normalise(real[len(top) :].replace(os.sep, "/")) if real.startswith(top) else path


def folder_targets(*roles: str) -> list[str]:
    """These folders of a layout, as targets."""
    return [f"{folder}/" for folder in dict.fromkeys(roles) if folder]


def wiki_targets(config: Config) -> list[str]:
    """Where the words of a source may be written when it is compiled."""
    return folder_targets(config.paths.wiki, *config.folders.pages.values())


def memory_targets(config: Config) -> list[str]:
    """Where the words of a memory may be written, from its making to its archive."""
    paths = config.paths
    return folder_targets(paths.topics, paths.archive, paths.summaries, *config.folders.memories.values())


def left_out(withheld: Mapping[str, Private]) -> list[str]:
    """For a report: a line for each reason."""
    by_reason: dict[str, list[str]] = {}
    for path in sorted(withheld):
        by_reason.setdefault(withheld[path].reason, []).append(path)
    return [f"left out as {reason}: {abridged(paths, 5)}" for reason, paths in by_reason.items()]
