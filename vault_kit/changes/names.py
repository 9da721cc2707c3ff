"""File names made from users' text: legal on Windows, macOS and Android, and usable in a wikilink."""

import re
import unicodedata

from indexer.paths import normalise
from vault_kit.changes.redaction import redact

MAX_NAME_BYTES = 120  # leaves room for a number, a suffix and Windows' limit on the whole path
UNTITLED = "Untitled"
_UNSAFE = r'[\\/:*?"<>|#^\[\]`\x00-\x1f\x7f]|%(?=%|[0-9A-Fa-f]{2})'
_RESERVED = r"(?i)(?:con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(?= *(?:\.|$))"
_JOINERS = "\u200c\u200d"  # invisible, but part of Persian spelling and of emoji


def legal_name(title: str) -> str:
    """A visible name, without a suffix, as close to `title` as every system allows."""
    name = re.sub(_UNSAFE, " ", redact(title[:2000])[0])
    name = "".join(c for c in name if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    name = _shortened(" ".join(normalise(name).split()).lstrip(". "))
    name = re.sub(r"(?i)(?:\.md|[. ])+$", "", name)
    if not name.strip(_JOINERS):
        return UNTITLED
    reserved = re.match(_RESERVED, name)
    return f"{reserved[0]}_{name[reserved.end() :]}" if reserved else name


def slug(title: str) -> str:
    """A legal name in lower case with hyphens, in the title's own script."""
    text = re.sub("['’]", "", normalise(redact(title[:2000])[0]).lower())
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in text).split()
    return legal_name("-".join(words) or title).rstrip("-").lower().replace(" ", "-") or UNTITLED.lower()


def name_fault(name: str) -> str | None:
    """Why a file or folder cannot have this name on every system, or None when it can."""
    if found := re.search(r'[\\/:*?"<>|\x00-\x1f\ud800-\udfff]', name):
        return f"a name cannot hold {found[0]!r}"
    if name != name.rstrip(". "):
        return "a name cannot end in a dot or a space"
    if re.match(_RESERVED, name):
        return f"Windows reserves the name '{name}'"
    return "a name can have 255 bytes at most" if len(name.encode()) > 255 else None


def _shortened(name: str) -> str:
    data = name.encode()
    if len(data) <= MAX_NAME_BYTES:
        return name
    cut = data[:MAX_NAME_BYTES].decode(errors="ignore")
    words = cut.rpartition(" ")[0]
    return words if len(words) > len(cut) * 0.7 else cut
