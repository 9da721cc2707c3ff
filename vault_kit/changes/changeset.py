"""What a command wants to change, held in memory until it is applied."""

import os
import stat
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from indexer.edit import as_lines, carry_over
from indexer.errors import UnreadableError, VaultError
from indexer.files import decode, digest_of, is_conflict_copy, kind_of, readable
from indexer.markdown import GENERATED_PROPERTY
from indexer.paths import folder_of, is_inside, is_markdown, link_key, normalise
from vault_kit.changes.draft import Act, Draft, decoded, encoded, not_downloaded
from vault_kit.changes.errors import ConflictError
from vault_kit.changes.names import legal_name
from vault_kit.changes.redaction import redact
from vault_kit.changes.tree import Tree, TreeNode, fold, split_path

if TYPE_CHECKING:  # loaded by the first edit: `vk capture` only appends, and must be quick
    from indexer.edit import Edit


class Relocation(NamedTuple):
    """A move, in the disk's spelling. Without a `target` it goes to the trash."""

    source: str
    target: str | None
    act: Act
    leaving: list[tuple[str, str]]  # the path and the real path of each file
    arriving: list[tuple[str, str]]
    purge: bool = False


class Changeset:
    """Operations take effect at once on an in-memory view of the vault, so each sees those before it.

    Text is given and returned with LF line ends; a file keeps its own line ends, mark and encoding. Secrets
    are taken out of new text. Nothing touches the disk until `apply`, which also checks the zones.
    """

    def __init__(self, root: str | os.PathLike[str], command: str, *, author: str = "") -> None:
        self.root = os.path.realpath(root)
        self.command = command
        self.author = author
        self.redactions = 0
        self.warnings: list[str] = []  # shown with the prompt, and with the outcome
        self.tree = Tree(self.root)
        self.relocations: list[Relocation] = []
        self.drafts: dict[TreeNode, Draft] = {}
        self.claimed: set[TreeNode] = set()
        self._reserved: set[str] = set()

    # Reading

    def exists(self, path: str) -> bool:
        return self.tree.find(path) is not None

    def files(self, folder: str = "") -> list[str]:
        """The files at any depth below a folder, leaving out hidden ones and a sync's conflict copies."""
        node = self.tree.find(folder)
        paths = (normalise(file.path) for file in self.tree.files(node)) if node else ()
        return sorted(path for path in paths if not is_conflict_copy(path))

    def read_bytes(self, path: str) -> bytes | None:
        node = self.tree.find(path)
        return self._draft(node).data(path) if node else None

    def read(self, path: str) -> str | None:
        data = self.read_bytes(path)
        return None if data is None else readable(decoded(path, data).text)

    def properties(self, path: str) -> dict[str, Any]:
        """Empty when the note is missing or its YAML is invalid."""
        from indexer.markdown import split_note  # a capture must not pay for importing YAML

        return split_note(self.read(path) or "").properties

    def changed_paths(self) -> list[str]:
        written = [node.path for node, draft in self.drafts.items() if draft.changed]
        moved = [path for move in self.relocations for path, _ in move.leaving + move.arriving]
        return sorted({normalise(path) for path in written + moved})

    def expect(self, path: str, digest: str) -> None:
        """Refuse to go on unless the file on the disk is the one that `digest` was taken from."""
        node = self.tree.find(path)
        before = self._draft(node).before if node else None
        if before is None or digest_of(before) != digest:
            raise ConflictError(path)

    def can_generate(self, path: str) -> bool:
        """Whether the path is free, or holds a file that vault-kit generated."""
        data = self.read_bytes(path)
        if not data:
            return True
        if GENERATED_PROPERTY.encode() not in data.replace(b"\0", b""):
            return False
        return not is_markdown(path) or bool(self.properties(path).get(GENERATED_PROPERTY))

    def new_path(self, folder: str, title: str) -> str:
        """A legal path whose name no file in the vault has, so that it takes no link from another."""
        base = legal_name(title)
        names = (f"{base} {number}.md" if number else f"{base}.md" for number in count())
        paths = ("/".join([*split_path(folder), name]) for name in names)
        path = next(p for p in paths if not self._name_is_taken(link_key(p)) and not self.exists(p))
        self._reserved.add(link_key(path))
        return path

    def namesakes(self) -> list[str]:
        """The new notes that share their name with a file that is already in the vault."""
        new = [node.path for node in self.drafts if node.origin is None and is_markdown(node.name)]
        return [normalise(path) for path in new if link_key(path) in self._names]

    # Writing

    def create(
        self,
        path: str,
        content: str | bytes,
        properties: Mapping[str, object] | None = None,
        *,
        output: bool = False,
    ) -> None:
        """Add a file. `output` says that it is the command's own named result, which any zone accepts."""
        if node := self.tree.find(path):
            raise VaultError(f"{normalise(node.path)} already exists, and is never overwritten")
        if isinstance(content, str):
            content = _with_properties(content, properties)
        data, found = _redacted(content)
        self.put(path, data, "output" if output else "add")
        self.redactions += found

    def append(self, path: str, text: str, *, header: str = "", output: bool = False) -> None:
        """Add whole lines after whatever the file holds by then. A new file starts with `header`."""
        if text:
            draft = self._draft(self._node(path))
            lines, found = redact(as_lines(text, "\n"))
            self.redactions += found
            draft.header = draft.header or redact(header)[0]
            draft.appended.append(lines)
            draft.acts.add("output" if output else "add")

    def edit(self, path: str, *edits: "Edit", is_own: bool = False) -> None:
        """`is_own` says that the text is already the vault's, as in a rename, and so is not redacted."""
        from indexer.edit import apply_edits

        if self.read_bytes(path) is None:
            raise VaultError(f"cannot change {path}: there is no such file")
        if (kind := kind_of(path)).is_searched and not kind.is_editable:
            raise VaultError(f"cannot change {path}: {kind.name} files are searched, but never edited")
        self._change(path, lambda text: apply_edits(text, edits), "edit", is_own)

    def set_property(self, path: str, key: str, value: object) -> None:
        from indexer.edit import SetProperty

        self.edit(path, SetProperty(key, value))

    def rewrite(self, path: str, text: str, *, is_own: bool = False) -> None:
        """Make the file read as `text`. Lines that stay keep their bytes. `is_own` is as for `edit`."""
        act: Act = "edit" if self.exists(path) else "add"
        self._change(path, lambda old: carry_over(old, readable(text)), act, is_own)

    def cut(self, path: str, text: str) -> None:
        """As `rewrite`, but allowed in the evidence zone too. Only `memory forget` uses it."""
        self._change(path, lambda old: carry_over(old, readable(text)), "cut")

    def write_block(self, path: str, name: str, text: str, *, header: str = "") -> None:
        """Fill the tool's marked block, leaving the text around it. A new file starts with `header`."""
        from indexer.edit import SetBlock, apply_edits

        act: Act = "block" if self.exists(path) else "output"
        self._change(path, lambda old: apply_edits(old or readable(header), [SetBlock(name, text)]), act)

    def write_generated(
        self, path: str, text: str, kind: str, properties: Mapping[str, object] | None = None
    ) -> None:
        """Write a whole output. A file of the person's at that path is replaced only if they allow it."""
        act: Act = "output" if self.can_generate(path) else "overwrite"
        if is_markdown(path):
            text = _with_properties(text, {**(properties or {}), GENERATED_PROPERTY: kind})
        self._change(path, lambda old: carry_over(old, readable(text)), act)

    def mirror(self, path: str, content: str | bytes) -> None:
        """Create or refresh the copy of a file that is still growing at its source."""
        data, found = _redacted(content)
        if data != self.read_bytes(path):
            self.put(path, data, "mirror")
            self.redactions += found

    def write_setting(self, path: str, text: str) -> None:
        """Write a settings file for a setup command. It may hold the person's own tokens, so those stay."""
        self._change(path, lambda old: carry_over(old, readable(text)), "setting")

    def keep_as_private_as(self, path: str, source: str | os.PathLike[str]) -> None:
        """If others may not read `source`, only its owner may read what is written at `path`."""
        with suppress(OSError):
            if (node := self.tree.find(path)) and not os.stat(source).st_mode & stat.S_IROTH:
                self._draft(node).mode = 0o600

    def claim(self, path: str) -> None:
        """Record that the tool wrote this file, which keeps it the tool's until someone else edits it."""
        self.claimed.add(self._existing(path))

    def move(self, old: str, new: str) -> None:
        """Move a file or folder, leaving links as they are."""
        node = self._existing(old)
        target = "/".join(split_path(new))
        if normalise(node.path) == normalise(target):
            return
        if (taken := self.tree.find(target)) not in (None, node):
            raise VaultError(f"cannot move {old}: {taken.path or '/'} already exists. Choose another name.")
        if is_inside(fold(target), fold(node.path)) and taken is None:
            raise VaultError(f"cannot move {old} into itself")
        location = os.path.join(self.root, node.origin or "")
        is_relative_link = os.path.islink(location) and not os.path.isabs(os.readlink(location))
        if is_relative_link and fold(folder_of(target)) != fold(folder_of(node.path)):
            raise VaultError(f"{old} is a symbolic link that would break in another folder. Move it by hand.")
        self._relocate(node, target, "move")

    def trash(self, path: str, *, mirror: bool = False, purge: bool = False) -> None:
        """Move a file or folder to the trash, or with `purge` delete it. `mirror` says it is only a copy."""
        node = self._existing(path)
        for file in self.tree.files(node, hidden=True):
            self.drafts.pop(file, None)
        self._relocate(node, None, "mirror" if mirror else "move", purge)

    def put(self, path: str, data: bytes, act: Act) -> None:
        """Set a file's bytes as given. Nothing is redacted: the caller answers for that."""
        draft = self._draft(self._node(path))
        if data != draft.data(path):
            draft.set(data)
            draft.acts.add(act)

    def _change(self, path: str, change: Callable[[str], str], act: Act, is_own: bool = False) -> None:
        from indexer.edit import EditError

        source = decoded(path, self.read_bytes(path) or b"")
        try:
            text = change(source.text)
        except EditError as error:
            raise EditError(f"cannot change {path}: {error}") from None
        found = 0
        if act != "setting" and not is_own and text != source.text:
            text, found = redact(text, known=source.text)
        if text != source.text:
            self.redactions += found
            if act == "edit" and self._is_ours(path, source.text, text):
                act = "block"
        self.put(path, encoded(path, source, text), act)

    def _is_ours(self, path: str, old: str, new: str) -> bool:
        """Whether an edit touches only what the tool generated, as when a move updates a link in index.md."""
        from indexer.edit import outside_blocks

        if GENERATED_PROPERTY in old and self.can_generate(path):
            return True
        return "<!-- vault-kit:" in old and outside_blocks(old) == outside_blocks(new)

    def _relocate(self, node: TreeNode, target: str | None, act: Act, purge: bool = False) -> None:
        if node.is_evicted:
            raise not_downloaded(node.path)
        files = list(self.tree.files(node)) or [node]
        if node.origin is None and any(file.origin for file in files):
            raise VaultError(f"cannot move {node.path} in the run that made it")
        source, name, parent = node.path, node.name, node.parent
        leaving = [(file.path, self.tree.real_path(file)) for file in files]
        arriving = []
        self.tree.detach(node)
        if target is not None:
            try:
                self.tree.place(node, target)
            except VaultError:
                node.name = name
                self.tree.attach(node, parent or self.tree.top)
                raise
            above = self.tree.real_path(node.parent or self.tree.top)
            below = [file.path[len(node.path) :] for file in files]
            arriving = [(node.path + rest, os.path.join(above, node.name + rest)) for rest in below]
            self._reserved.add(link_key(node.path))
        if node.origin is not None and (target is None or node.path != source):
            self.relocations.append(Relocation(source, target and node.path, act, leaving, arriving, purge))

    def _existing(self, path: str) -> TreeNode:
        node = self.tree.find(path)
        if node is None or node is self.tree.top:
            raise VaultError(f"there is no file or folder '{path}' in the vault")
        return node

    def _node(self, path: str) -> TreeNode:
        node = self.tree.find(path)
        if node is None:
            node = TreeNode("", None, None, is_folder=False)
            self.tree.place(node, path)
            self._reserved.add(link_key(node.path))
        return node

    def _draft(self, node: TreeNode) -> Draft:
        if node.is_folder:
            raise VaultError(f"{node.path or 'the vault'} is a folder, not a file")
        if node not in self.drafts:
            self.drafts[node] = Draft(node.origin and os.path.join(self.root, node.origin))
        return self.drafts[node]

    def _name_is_taken(self, key: str) -> bool:
        return key in self._reserved or key in self._names

    @cached_property
    def _names(self) -> set[str]:
        return {link_key(normalise(file.name)) for file in self.tree.files(self.tree.top) if file.origin}


def _redacted(content: str | bytes) -> tuple[bytes, int]:
    """Bytes are searched too, when they are text. A PDF is not: its offsets would not survive."""
    if isinstance(content, str):
        text, found = redact(readable(content))
        return text.encode(), found
    try:
        source = decode(content)
    except UnreadableError:
        return content, 0
    text, found = ("", 0) if content.startswith(b"%PDF") else redact(source.text)
    return (source.encode(text) if found else content), found


def _with_properties(text: str, properties: Mapping[str, object] | None) -> str:
    if not properties:
        return text
    from indexer.edit import with_properties

    return with_properties(readable(text), properties)
