"""Loads sources to ingest from a file, a folder, a note, a stream or a web address."""

from __future__ import annotations

import os
import re
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import unquote, urlsplit

from indexer.errors import UnreadableError, VaultError
from indexer.files import SOURCE_FORMATS, is_conflict_copy, is_image, kind_of
from indexer.messages import counted
from indexer.paths import is_inside, is_markdown, normalise
from vault_kit.snapshot import UnknownNoteError, folder_targets, vault_path_of, wiki_targets
from vault_kit.wiki.material import MAX_BYTES, Material, extract
from vault_kit.wiki.workspace import is_linkable

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

MAX_FILES = 2000  # in one folder


def load_sources(
    vault: Snapshot, source: str, *, trusted: bool = False, encoding: str = ""
) -> list[Material]:
    """Only the person at the command line is `trusted` with private addresses and files outside the vault."""
    if re.match(r"[A-Za-z][\w+.-]+://", source):
        return [_from_web(vault, source, trusted, encoding)]
    if not source.strip() or "\0" in source:
        raise VaultError("name a source: a file, a folder, a note or a web address")
    on_disk = Path(os.path.expanduser(source))
    inside = vault_path_of(str(vault.root), source)
    if trusted and os.path.exists(on_disk) and (inside is None or _is_private(inside)):
        if on_disk.is_dir():
            return _from_folder(vault, on_disk, encoding)
        return [_from_disk(vault, on_disk, source, encoding)]
    if inside is None or not os.path.exists(on_disk):
        inside = vault_path_of(str(vault.root), str(vault.root / source))
    if inside is not None and os.path.isdir(vault.root / inside) and not _is_private(inside):
        paths = [p for p in vault.catalog.paths() if is_inside(p, inside) and _is_source(vault, p)]
        paths = _some(vault, paths, source)
        tracked = vault.observer.track(paths, len(paths), "Loading")
        return [load_tolerantly(vault, path, encoding) for path in tracked]
    is_file = inside is not None and os.path.isfile(vault.root / inside)
    try:
        path = vault.find(f"[[{inside}]]" if is_file else source)
    except UnknownNoteError as error:
        if not trusted:  # it is not told what exists on the disk
            raise
        if re.match(r"www\.|[\w-]+(?:\.[a-z]{2,})+/", source):
            raise VaultError(f"{source} is not a file. For a web page, start it with https://") from None
        raise VaultError(f"{source} is not a file or a folder, and {error}") from None
    return [from_vault(vault, path, encoding)]


def load_stream(vault: Snapshot, stream: BinaryIO, encoding: str = "") -> Material:
    try:
        material = _announced(vault, "stdin", extract(_limited(stream), "", encoding=encoding, ocr=vault.ocr))
    except UnreadableError as error:
        raise VaultError(f"cannot ingest stdin: {error}.") from None
    if not (material.text.strip() or material.is_image):
        raise VaultError("stdin has no text to ingest")
    return material._replace(type="document" if material.suffix == ".pdf" else "external")


def from_vault(vault: Snapshot, path: str, encoding: str = "") -> Material:
    """A note is cited where it is. So is a file in raw/, through a text that is put beside it."""
    file, is_cited = Path(vault.cache.file_of(path)), is_markdown(path) and is_linkable(path)
    if is_cited and encoding:  # every later command reads it again
        raise VaultError(f"cannot ingest {path}: --encoding is not for the vault's notes. Save it as UTF-8.")
    material = _read(file, path) if is_cited else _from_disk(vault, file, path, encoding)
    raw = vault.config.paths.raw
    if raw and is_inside(path, raw):
        return material._replace(path=path, type=vault.config.raw_type(path) or material.type, original=b"")
    if is_cited:
        return material._replace(path=path, type="note", origin="", original=b"")
    refusal = vault.privacy.refusal(path, *folder_targets(raw), *wiki_targets(vault.config))
    return Material(path, "", problem=refusal) if refusal else material


def load_tolerantly(vault: Snapshot, path: str, encoding: str = "") -> Material:
    """Like `from_vault`, but a failure is returned in `problem`, so that one bad file stops no other."""
    try:
        return from_vault(vault, path, encoding)
    except VaultError as error:
        return _failed(path, error)


def _from_web(vault: Snapshot, address: str, trusted: bool, encoding: str) -> Material:
    from vault_kit.wiki.fetcher import fetch, without_secrets

    vault.observer.waiting(f"Fetching {without_secrets(address)}")
    fetched = fetch(address, trusted=trusted)
    parts = urlsplit(fetched.url)
    name = PurePosixPath(unquote(parts.path)).name or f"{parts.hostname}.html"
    try:
        served = {"media_type": fetched.media_type, "charset": fetched.charset, "address": fetched.url}
        material = extract(fetched.data, name, encoding=encoding, ocr=vault.ocr, **served)
    except UnreadableError as error:
        raise VaultError(f"cannot ingest {fetched.url}: {error}.") from None
    _announced(vault, without_secrets(fetched.url), material)
    return material._replace(url=fetched.url, type="document" if material.suffix == ".pdf" else "web")


def _announced(vault: Snapshot, shown: str, material: Material) -> Material:
    if material.doubt:
        way_out = "If its text is garbled, run `vk undo` and ingest it with --encoding NAME."
        vault.observer.warn(f"{shown} {material.doubt}. {way_out}")
    if material.gaps:
        vault.observer.warn(f"{shown}: {material.gaps}.")
    return material


def _from_disk(vault: Snapshot, file: Path, shown: str, encoding: str) -> Material:
    return _announced(vault, shown, _read(file, shown, encoding, vault.ocr))


def _read(file: Path, shown: str, encoding: str = "", ocr: str = "") -> Material:
    try:
        with open(file, "rb") as opened:
            data = _limited(opened)
        name = normalise(file.name)
        return extract(data, name, encoding=encoding, ocr=ocr)._replace(origin=name)
    except (OSError, UnreadableError) as error:
        raise VaultError(f"cannot ingest {shown}: {getattr(error, 'strerror', None) or error}.") from None


def _limited(stream: BinaryIO) -> bytes:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UnreadableError(f"it is over the limit of {MAX_BYTES // 2**20} MB for a source")
    return data


def _from_folder(vault: Snapshot, folder: Path, encoding: str) -> list[Material]:
    files: list[str] = []
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(n for n in folders if n[0] != "." and Path(place, n).resolve() != vault.root)
        wanted = (
            name for name in sorted(names) if not name.startswith((".", "~$")) and kind_of(name).extractor
        )
        files += filter(os.path.isfile, (os.path.join(place, name) for name in wanted))
        if len(files) > MAX_FILES and sum(not is_image(file) for file in files) > MAX_FILES:
            break
    materials, files = [], _some(vault, files, str(folder))
    for file in vault.observer.track(files, len(files), "Loading"):
        try:
            materials.append(_from_disk(vault, Path(file), file, encoding))
        except VaultError as error:
            materials.append(_failed(file, error))
    return materials


def _failed(name: str, error: VaultError) -> Material:
    return Material(name, "", problem=str(error).removeprefix(f"cannot ingest {name}: "))


def _some(vault: Snapshot, files: list[str], folder: str) -> list[str]:
    """Beside documents, images are taken to be their illustrations."""
    if not files:
        raise VaultError(f"{folder} has no file to ingest. A source is {SOURCE_FORMATS}.")
    if (documents := [file for file in files if not is_image(file)]) and documents != files:
        images = counted(len(files) - len(documents), "image")
        vault.observer.warn(f"left out {images} in {folder}. Name an image to ingest it.")
        files = documents
    if len(files) > MAX_FILES:
        raise VaultError(
            f"{folder} is over the limit of {MAX_FILES:,} files at once. Name its folders in turn."
        )
    return files


def _is_source(vault: Snapshot, path: str) -> bool:
    return kind_of(path).extractor is not None and not is_left_out(vault, path)


def is_left_out(vault: Snapshot, path: str) -> bool:
    """Whether the file is no source, even when its folder is."""
    config = vault.config
    tests = (config.is_machine_page, config.is_fixture, vault.is_hidden, vault.conventions.is_template)
    return is_conflict_copy(path) or any(test(path) for test in tests)


def _is_private(path: str) -> bool:
    return any(part.startswith(".") for part in path.split("/"))
