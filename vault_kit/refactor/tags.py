"""Rename a tag, with those nested under it, in text, properties and queries."""

import json
import re
from collections.abc import Iterator

from indexer.edit import SetProperty, inline_yaml
from indexer.errors import VaultError
from indexer.markdown import Note, Places, is_tag, parse_note
from indexer.paths import is_canvas, normalise
from vault_kit.changes import Changeset
from vault_kit.refactor.headings import follow_headings
from vault_kit.refactor.obsidian_settings import follow_in_searches
from vault_kit.refactor.queries import NameUse, Renaming, follow_in_queries
from vault_kit.refactor.rewriter import Refactored, Rewriter, Span, spliced
from vault_kit.settings import nearest
from vault_kit.snapshot import Snapshot


def plan_tag_rename(vault: Snapshot, changeset: Changeset, old: str, new: str) -> Refactored:
    """`old` is matched in any letter case, so renaming a tag to itself settles its spelling."""
    old, new = (normalise(name.strip()).removeprefix("#").rstrip("/") for name in (old, new))
    if not is_tag(new):
        raise VaultError(f"'{new}' cannot be a tag. Use letters, digits, _, - and /, and not only digits.")
    rewriter = Rewriter(vault, changeset)
    renaming = _TagRenaming(old, new, vault.catalog.tags())
    if not (tagged := vault.catalog.tagged(old)):
        near = nearest(old.lower(), renaming.tags)
        raise VaultError(f"no note has the tag #{old}; {near if 'mean' in near else '`vk tags` lists them'}")
    count = 0
    for note, text in rewriter.notes(tagged):
        if changed := rewriter.replace(note.path, text, spans := list(_spans(note, text, renaming))):
            _settle(rewriter, note, spliced(text, spans), renaming)
            count += changed
    for path, problem in vault.catalog.problems():
        if problem.kind == "invalid-frontmatter" and path not in vault.graph.unread:
            yaml = rewriter.read(path).partition("\n---")[0].lower()
            if "tag" in yaml and old.lower() in yaml:
                rewriter.warn(path, problem.line, f"has invalid properties, so '{old}' there stays as it is")
    follow_in_queries(rewriter, renaming)
    follow_in_searches(changeset, renaming)
    follow_headings(rewriter)
    return Refactored(count, rewriter.warnings)


class _TagRenaming(Renaming):
    sign = "#"

    def __init__(self, old: str, new: str, tags: list[str]) -> None:
        super().__init__([old] * (old.lower() != new.lower()), [old])
        self.new, self.tags, self._parts = new, tags, old.lower().split("/")

    def among(self, tags: list[str]) -> list[str]:
        """Those that are the old tag, or nested under it."""
        return [tag for tag in tags if normalise(tag).lower().split("/")[: len(self._parts)] == self._parts]

    def of(self, tag: str) -> str:
        return "/".join([self.new, *tag.split("/")[len(self._parts) :]]) if self.among([tag]) else tag

    def renamed(self, use: NameUse) -> str | None:
        return new if use.kind == "tag" and (new := self.of(use.name)) != use.name else None

    def doubt(self, use: NameUse) -> str:
        old, new = use.name.lower(), self.of(use.name).lower()
        for tag in sorted(self.tags) if use.kind == "tag" and use.is_text else ():
            is_joined = f"{tag}/".startswith(f"{self.new.lower()}/")  # as was asked for
            if (was := old in tag) != (new in self.of(tag).lower()) and not is_joined:
                return f"{'no longer' if was else 'now also'} matches #{self.of(tag)}"
        return ""


def _spans(note: Note, text: str, renaming: _TagRenaming) -> Iterator[Span]:
    for tag, start, end in Places(note).of_tags(text, renaming.among(note.tags)):
        if (new := renaming.of(tag)) != tag:
            if is_canvas(note.path):
                new = json.dumps(new, ensure_ascii=False)[1:-1]
            elif text[start - 1] not in "#'\"" and text[end : end + 1] not in "'\"":
                new = inline_yaml(new, in_flow=True)  # YAML would take `true` or `1e3` for another type
            yield start, end, new


def _settle(rewriter: Rewriter, before: Note, text: str, renaming: _TagRenaming) -> None:
    """Check that the note has the tags that it should, and list the new one only once."""
    wanted = {renaming.of(tag).lower() for tag in before.tags}
    listed = str([value for key, value in before.properties.items() if key.lower() in ("tags", "tag")])
    may_repeat = len(wanted) < len(before.tags) or listed.lower().count(renaming.hints[0].lower()) > 1
    if not may_repeat and re.fullmatch(r"[^\W\d_](?:[\w/-]*[^\W_])?", renaming.new):
        return  # such a name reads as a tag wherever the old one did
    after = parse_note(before.path, text)
    if {tag.lower() for tag in after.tags} != wanted:
        raise VaultError(
            f"#{renaming.new} would not read as a tag in {before.path}. Nothing was changed; "
            "choose a plainer name, or edit that note by hand first."
        )
    for key, items in after.properties.items():
        if key.lower() in ("tags", "tag") and isinstance(items, list) and items != before.properties[key]:
            names = [str(item).removeprefix("#").lower() for item in items]
            new = {name for name, a, b in zip(names, items, before.properties[key], strict=False) if a != b}
            once = [item for at, item in enumerate(items) if names[at] not in new.intersection(names[:at])]
            if once != items:
                rewriter.edit(before.path, [SetProperty(key, once)])
