"""The four disk operations (move, create, replace, append), and how each is taken back.

Taking a step back looks at the disk first, so it is safe whether the step ran wholly, partly or not at all.
"""

import errno
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

from indexer.errors import VaultError
from indexer.files import digest_of
from vault_kit.changes.errors import ConflictError
from vault_kit.system import (
    discard,
    publish_file,
    read_or_none,
    replace_file,
    set_mode,
    stage_file,
    sync_folder,
    write_new,
)

_RENAMING = ".vk-renaming"


class DiskStep(NamedTuple):
    kind: Literal["move", "create", "replace", "append"]
    path: str  # in the disk's spelling
    source: str = ""  # move: where from
    saved: bytes = b""  # what the journal keeps. replace: the old bytes; append: the added ones
    digest: str = ""  # create, replace: of the new bytes
    offset: int | None = None  # append: the old size, or None if there was no file
    lead: int = 0  # append: how much of `saved` is a header or a missing line break
    data: bytes = b""  # create, replace: the new bytes, which the journal does not keep
    mode: int | None = None  # of a file that others must not read


def phases(steps: Sequence[DiskStep]) -> list[list[DiskStep]]:
    """Each move alone, as a later one may reuse its path; then all the writes, which are independent."""
    writes = [step for step in steps if step.kind != "move"]
    return [[step] for step in steps if step.kind == "move"] + ([writes] if writes else [])


def run_phase(root: str, phase: Sequence[DiskStep], tag: str) -> None:
    if phase[0].kind == "move":
        _move(root, phase[0].source, phase[0].path)
        return
    # Everything is staged first, so that a full disk shows before any file has changed.
    places = _places(root, phase, tag)
    for step, (real, staged) in zip(phase, places, strict=True):
        if step.kind == "replace":
            with _still_there(step.path):
                stage_file(staged, step.data, like=real, mode=step.mode)
        elif step.kind == "create" or step.offset is None:
            os.makedirs(os.path.dirname(real), exist_ok=True)
            stage_file(staged, step.data or step.saved, mode=step.mode)
    for step, (real, staged) in zip(phase, places, strict=True):
        with _still_there(step.path):
            _write(step, real, staged)
    for folder in {os.path.dirname(real) for real, _ in places}:
        sync_folder(folder)
    for step, (_, staged) in zip(phase, places, strict=True):
        if step.kind == "replace":
            if read_or_none(_set_aside(staged)) not in (None, step.saved):
                raise ConflictError(step.path)
            discard(_set_aside(staged))


def revert_phase(root: str, phase: Sequence[DiskStep], tag: str) -> list[DiskStep]:
    """Take a phase back. Returns the replacements left alone, since someone has edited their files."""
    if phase[0].kind == "move":
        old = os.path.join(root, phase[0].source)
        for name in (phase[0].path, phase[0].source):
            if os.path.lexists(interim := os.path.join(root, name) + _RENAMING) and not os.path.lexists(old):
                replace_file(interim, old)
        if _is_listed(root, phase[0].path) and not _is_listed(root, phase[0].source):
            _move(root, phase[0].path, phase[0].source)
        return []
    places = _places(root, phase, tag)
    for _, staged in places:
        discard(staged)
    edited = [step for step, place in zip(phase, places, strict=True) if not _revert_write(step, *place)]
    for _, staged in places:
        discard(_set_aside(staged))
    return edited


def is_written(step: DiskStep, current: bytes) -> bool:
    """Whether a file holds what the step wrote, and nothing later. An append may have got only part way."""
    if step.offset is not None:
        return len(current) > step.offset and step.saved.startswith(current[step.offset :])
    return digest_of(current) == (step.digest or digest_of(step.saved))


def remove_empty(root: str, folders: Iterable[str]) -> None:
    for folder in sorted(folders, key=len, reverse=True):
        with suppress(OSError):
            os.rmdir(os.path.join(root, folder))


@contextmanager
def _still_there(path: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:  # someone has just moved the file, or its folder
        raise ConflictError(path) from None


def _places(root: str, phase: Sequence[DiskStep], tag: str) -> list[tuple[str, str]]:
    """Each step's real file, and the hidden one beside it in which its bytes are staged."""
    reals = [os.path.realpath(os.path.join(root, step.path)) for step in phase]
    return [(real, os.path.join(os.path.dirname(real), f".vk-{tag}-{n}.tmp")) for n, real in enumerate(reals)]


def _write(step: DiskStep, real: str, staged: str) -> None:
    if step.kind == "replace":
        if read_or_none(real) != step.saved:  # editors ignore our lock
            raise ConflictError(step.path)
        _replace_keeping(staged, real, _set_aside(staged))
    elif step.kind == "append" and step.offset is not None:
        set_mode(real, step.mode)
        with open(os.open(real, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)), "ab") as file:
            file.write(step.saved)
            file.flush()
            os.fsync(file.fileno())
    else:
        try:
            publish_file(staged, real)
        except FileExistsError:
            raise ConflictError(step.path) from None


def _set_aside(staged: str) -> str:
    """Where a replaced file is kept until the end, so that a save that came just then is seen."""
    return f"{staged.removesuffix('.tmp')}-old.tmp"


def _revert_write(step: DiskStep, real: str, staged: str) -> bool:
    current = read_or_none(real)
    if current is None:
        return step.kind != "replace"
    if step.kind == "replace":
        if not is_written(step, current):
            return current == step.saved
        if os.path.exists(_set_aside(staged)):  # the very file, with whatever was saved in it meanwhile
            replace_file(_set_aside(staged), real)
        else:
            stage_file(staged, step.saved, like=real)
            replace_file(staged, real)
    elif step.offset is not None:
        if is_written(step, current):
            os.truncate(real, step.offset)
    elif is_written(step, current):
        os.unlink(real)
    return True


def _move(root: str, source: str, target: str) -> None:
    old, new = os.path.join(root, source), os.path.join(root, target)
    if not os.path.lexists(old):
        raise ConflictError(source)
    # A disk that ignores case shows the file itself under its new name.
    if os.path.lexists(new) and (_is_listed(root, target) or not os.path.samefile(old, new)):
        raise ConflictError(target)
    os.makedirs(os.path.dirname(new), exist_ok=True)
    try:
        replace_file(old, new)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        if os.path.isdir(old):
            raise VaultError(f"cannot move the folder {source} to another disk. Move its files.") from None
        with open(old, "rb") as file:
            write_new(new, file.read(), like=old)
        os.unlink(old)
    if source.lower() == target.lower() and not _is_listed(root, target):
        replace_file(old, new + _RENAMING)  # to FAT on Linux, and to Wine, a change of case is no change
        replace_file(new + _RENAMING, new)
    sync_folder(os.path.dirname(new))


def _is_listed(root: str, path: str) -> bool:
    """Whether the file is there under exactly this name."""
    folder, name = os.path.split(os.path.join(root, path))
    return os.path.lexists(os.path.join(folder, name)) and name in os.listdir(folder)


def _replace_keeping(source: str, target: str, kept: str) -> None:
    """Replace `target`, and leave at `kept` the very file that was displaced, even one just renamed there.

    Where the disk cannot exchange two names, `kept` is a hard link made the moment before, if it has those.
    """
    replace_file(source, kept)
    if not _exchange(kept, target):
        replace_file(kept, source)
        with suppress(OSError):
            os.link(target, kept)
        replace_file(source, target)


def _exchange(one: str, other: str) -> bool:
    if sys.platform not in ("linux", "darwin"):
        return False
    import ctypes

    system, first, second = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
    here, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS
    if hasattr(system, "renameat2"):
        return bool(system.renameat2(here, first, here, second, swap) == 0)
    return hasattr(system, "renamex_np") and system.renamex_np(first, second, swap) == 0
