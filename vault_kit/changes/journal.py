"""What this device has changed in a vault, with what is needed to take it back, and the writers' lock.

An entry is written as `pending` before the first step runs, and renamed into `journal/` after the last.
That rename is the commit: whoever finds `pending` without a live writer rolls it back.
A restored backup can hold a `pending` that finished long ago. So recovery checks the later entries first, and
puts whatever it removes in the trash.
"""

import json
import os
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from indexer.errors import NewerFormatError, VaultError
from indexer.store import folder_lock
from vault_kit.changes.steps import DiskStep, is_written, phases, remove_empty, revert_phase, run_phase
from vault_kit.settings import device_id
from vault_kit.system import (
    discard,
    read_or_none,
    replace_file,
    stage_file,
    sync_folder,
    write_atomically,
    write_new,
)

VK_FOLDER = ".vault-kit"
VERSION = 1
JOURNAL_DAYS = 30
TRASH_DAYS = 90
LOCK_SECONDS = 120.0  # how long a writer waits for another
_held: set[tuple[str, int]] = set()  # the vaults that each thread has locked
FileAction = Literal["created", "edited", "appended", "moved", "trashed", "restored"]


class FileChange(NamedTuple):
    path: str
    action: FileAction
    source: str | None = None  # where a moved file was

    def described(self) -> str:
        return f"{self.action} {f'{self.source} -> ' if self.source else ''}{self.path}"


def tally(changes: Iterable[FileChange]) -> str:
    """Such as "1 moved, 12 edited"."""
    return ", ".join(f"{n:,} {action}" for action, n in Counter(change.action for change in changes).items())


class JournalEntry(NamedTuple):
    """One changeset in the journal."""

    id: str
    time: str  # ISO 8601, local, with its offset
    command: str
    author: str
    files: list[FileChange]
    folders: list[str]  # those that it made
    undoes: str | None = None

    def outline(self) -> str:
        """Its first file, and a count of all if there are more."""
        if not self.files:
            return "(forgotten)"  # emptied by `purge`
        first, *others = self.files
        return first.described() + (f"; in all, {tally(self.files)}" if others else "")

    def notice(self) -> str:
        """What to tell the person about an entry that is still pending."""
        return (
            f"`vk {self.command}` was interrupted on {self.time[:16].replace('T', ' at ')}. "
            "The next command that writes, or `vk undo`, rolls it back."
        )


def _vk_folder(root: str | os.PathLike[str]) -> Path:
    """`.vault-kit`, made if need be, with a .gitignore that keeps it out of git."""
    folder = Path(root, VK_FOLDER)
    if not (folder / ".gitignore").exists():
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            write_new(folder / ".gitignore", b"*\n")
    return folder


def device_folder(root: str | os.PathLike[str], create: bool = True) -> Path:
    """`.vault-kit/DEVICE`. Cloud sync may copy it to other devices, which leave it alone."""
    folder = Path(root, VK_FOLDER, device_id())
    if create:
        _vk_folder(root)
        folder.mkdir(mode=0o700, exist_ok=True)  # it holds copies of notes whose own modes may be strict
    return folder


class Journal:
    """This device's entries and trash. The methods that write need the vault's lock."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = os.path.realpath(root)
        self.folder = device_folder(self.root, create=False)
        self._pending = self.folder / "pending"
        self._progress = self.folder / "progress"  # its size is the number of phases that are done

    def ids(self) -> list[str]:
        """Newest first."""
        return sorted(_numbered(self.folder / "journal"), key=int, reverse=True)

    def next_id(self) -> str:
        used = [*_numbered(self.folder / "journal"), *_numbered(self.folder / "trash")]
        return str(max(map(int, used), default=0) + 1)

    def entries(self) -> Iterator[JournalEntry]:
        for id in self.ids():
            with suppress(FileNotFoundError):  # pruned by another process just now
                yield _read(self.folder / "journal" / id, with_steps=False)[0]

    def load(self, id: str) -> tuple[JournalEntry, list[DiskStep]]:
        return _read(self.folder / "journal" / id)

    def pending(self) -> JournalEntry | None:
        try:
            entry = _read(self._pending, with_steps=False)[0]
        except (FileNotFoundError, NotADirectoryError):
            return None
        # Ids only rise, and no change begins before the last is finished or rolled back.
        return None if any(int(id) >= int(entry.id) for id in self.ids()[:1]) else entry

    def trash_path(self, id: str, path: str) -> str:
        return f"{VK_FOLDER}/{self.folder.name}/trash/{id}/{path}"

    def commit(self, entry: JournalEntry, steps: Sequence[DiskStep]) -> None:
        """Run the steps: all of them or, whatever happens, none."""
        try:
            self._begin(entry, steps)
            for done, phase in enumerate(phases(steps)):
                if done:
                    self._set_progress(done)
                run_phase(self.root, phase, self._tag(entry))
            replace_file(self._pending, self.folder / "journal" / entry.id)
        except BaseException as error:
            self._abandon(entry, error)
            raise
        sync_folder(self.folder / "journal")
        with suppress(OSError):
            self._prune(entry.id)

    def rolled_back_path(self, id: str) -> str:
        """The folder of the trash that holds what an interrupted change had written."""
        return self.trash_path(id, "rolled back")

    def recover(self, *, is_own: bool = False) -> tuple[JournalEntry, list[str]] | None:
        """Roll back an interrupted changeset. Returns it, with the old versions that went to the trash.

        What it had written goes there too, unless it `is_own`: this process has just failed to finish it.
        """
        if self.pending() is None:
            return None  # the next change overwrites a `pending` that is long finished
        entry, steps = _read(self._pending)
        done = self._progress.stat().st_size if self._progress.exists() else 0
        rescued = []
        for index, phase in reversed(list(enumerate(phases(steps)[: done + 1]))):
            if index < done:
                self._set_progress(index)
            if not is_own:
                self._trash_written(entry, phase)
            for step in revert_phase(self.root, phase, self._tag(entry)):
                rescued.append(self.trash_path(entry.id, step.path))
                write_atomically(os.path.join(self.root, rescued[-1]), step.saved)
            if phase[0].kind != "move":
                remove_empty(self.root, entry.folders)  # before a move carries them off
        remove_empty(self.root, entry.folders)
        self._pending.unlink()
        return entry, rescued

    def _trash_written(self, entry: JournalEntry, phase: Sequence[DiskStep]) -> None:
        for step in phase:
            data = None if step.kind == "move" else read_or_none(os.path.join(self.root, step.path))
            if data and is_written(step, data):
                write_atomically(os.path.join(self.root, self.rolled_back_path(entry.id), step.path), data)

    def _begin(self, entry: JournalEntry, steps: Sequence[DiskStep]) -> None:
        (device_folder(self.root) / "journal").mkdir(exist_ok=True)
        discard(self._progress)
        described = [{**step._asdict(), "saved": len(step.saved), "data": None} for step in steps]
        lines = [{"version": VERSION, **entry._asdict()}, [_without_blanks(step) for step in described]]
        staged = self.folder / "pending.tmp"
        discard(staged)
        try:
            stage_file(
                staged, *(f"{json.dumps(line)}\n".encode() for line in lines), *(s.saved for s in steps)
            )
            replace_file(staged, self._pending)
        finally:
            discard(staged)
        sync_folder(self.folder)

    def _abandon(self, entry: JournalEntry, error: BaseException) -> None:
        cause = str(error)
        if isinstance(error, OSError):
            where = error.filename2 or error.filename or self.root
            where = os.path.dirname(where) if os.path.basename(where).startswith(".vk-") else where
            cause = f"cannot write in {where}: {error.strerror}"
        try:
            self.recover(is_own=True)
        except OSError:
            raise VaultError(f"{cause}. {entry.notice()}") from None
        if isinstance(error, OSError):
            raise VaultError(f"{cause}. This change was not made; put that right and run it again.") from None

    def _set_progress(self, done: int) -> None:
        # A size needs no free block, so this still works on a full disk.
        with open(self._progress, "ab") as file:
            file.truncate(done)
            os.fsync(file.fileno())

    def _tag(self, entry: JournalEntry) -> str:
        return f"{self.folder.name}-{entry.id}"

    def _prune(self, newest: str) -> None:
        for name, days in (("journal", JOURNAL_DAYS), ("trash", TRASH_DAYS)):
            for id in sorted(_numbered(self.folder / name), key=int):
                path = self.folder / name / id
                if id == newest or path.stat().st_mtime > time.time() - days * 86400:
                    break
                delete(path)


def has_pending(root: str | os.PathLike[str]) -> bool:
    """Whether a change is unfinished. In a vault that was never written in, it makes no device id."""
    return os.path.isdir(os.path.join(root, VK_FOLDER)) and Journal(root).pending() is not None


def _blank_entry(path: Path) -> None:
    """Empty a journal entry: it keeps its id, time and command, and nothing of what it changed."""
    entry = _read(path, with_steps=False)[0]._replace(files=[], folders=[])
    write_atomically(path, f"{json.dumps({'version': VERSION, **entry._asdict()})}\n[]\n".encode())


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        import shutil

        shutil.rmtree(path)
    else:
        path.unlink()


def _numbered(folder: Path) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if name.isdecimal()]
    except (FileNotFoundError, NotADirectoryError):
        return []


def _without_blanks(step: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in step.items() if value is not None and value != ""}


def _read(path: Path, with_steps: bool = True) -> tuple[JournalEntry, list[DiskStep]]:
    with open(path, "rb") as file:
        try:
            header = json.loads(file.readline())
            if header.pop("version") > VERSION:
                raise NewerFormatError(path)
            entry = JournalEntry(**{**header, "files": [FileChange(*change) for change in header["files"]]})
            if not entry.id.isdecimal():
                raise ValueError
            steps = []
            for step in json.loads(file.readline()) if with_steps else []:
                steps.append(DiskStep(**{**step, "saved": file.read(step["saved"])}))
                if len(steps[-1].saved) != step["saved"]:
                    raise ValueError
        except (ValueError, KeyError, TypeError, AttributeError):
            raise VaultError(f"the journal entry {path} is damaged. Move it out of that folder.") from None
    return entry, steps


class BusyError(VaultError):
    def __init__(self, root: str) -> None:
        super().__init__(f"another vk command is still writing in {root}. Try again when it has finished.")


@contextmanager
def vault_lock(root: str | os.PathLike[str], patience: float = LOCK_SECONDS) -> Iterator[None]:
    """Keep other processes and threads from writing. A thread may take it again while it holds it."""
    holder = (os.path.realpath(root), threading.get_ident())
    with ExitStack() as stack:
        if holder not in _held:
            try:
                stack.enter_context(folder_lock(holder[0], lambda: str(_vk_folder(root) / "lock"), patience))
            except TimeoutError:
                raise BusyError(holder[0]) from None
            except OSError as error:  # where the lock is a file, that is the first thing written
                raise VaultError(f"cannot lock {root}, so nothing was written: {error.strerror}") from None
            _held.add(holder)
            stack.callback(_held.discard, holder)
        yield


def copies_of(root: str | os.PathLike[str], says_it: Callable[[str], bool]) -> list[Path]:
    """The files of any device's journal, trash and reviews that hold a text, or are named after it."""

    def holds(file: Path) -> bool:
        text = file.read_bytes().replace(b"\0", b"").decode(errors="replace")
        # JSON has whole notes on one line, and the journal escapes the letters of names that are not ASCII.
        text = re.sub(r"(?:\\n|\\u[0-9a-f]{4})+", lambda escapes: json.loads(f'"{escapes[0]}"'), text)
        return says_it(file.name) or any(map(says_it, text.split("\n")))

    folders = (
        folder
        for name in ("journal", "trash", "review")
        for folder in Path(root, VK_FOLDER).glob(f"*/{name}")
    )
    files = (
        file for folder in folders for file in folder.rglob("*") if file.is_file() and not file.is_symlink()
    )
    return sorted(filter(holds, files))


def purge(root: str | os.PathLike[str], says_it: Callable[[str], bool], change: str | None) -> int:
    """Empty the journal's entries that hold a text, and delete the other copies. Gives their number.

    `change` is the id of the change that cut the text from the vault.
    """
    with vault_lock(root):
        files = {*copies_of(root, says_it), *([Journal(root).folder / "journal" / change] if change else [])}
        for file in files:
            if file.parent.name == "journal" and file.parents[2].name == VK_FOLDER:
                _blank_entry(file)
            else:
                file.unlink()
    return len(files)
