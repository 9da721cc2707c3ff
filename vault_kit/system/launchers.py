"""Starting another program so that its arguments stay text, also where Windows makes it a batch file."""

import os
import re
import shutil

from indexer.errors import VaultError

# How a launcher of npm's ends: with a program, or with Node and a script.
_NPM_CALL = r'(?m)(?:^|("%_prog%") +)"%dp0%\\([^"%]+)" +%\*\s*\Z'
_LONGEST_LINE = 8000  # cmd.exe takes 8,191 characters, of which a batch file adds some


def command_for(program: str, arguments: list[str]) -> list[str] | str:
    """What to hand to `subprocess`. Windows gives a batch file's arguments to cmd.exe, which acts on them."""
    if not program.lower().endswith((".cmd", ".bat")):
        return [program, *arguments]
    if direct := _behind_npm_launcher(program):
        return [*direct, *arguments]
    name = os.path.basename(program)
    # No quoting hides a %, but JSON has another way to spell one.
    words = [program, *(word.replace("%", r"\u0025") if word[:2] == '{"' else word for word in arguments)]
    if unsafe := next((word for word in words if re.search(r"[%\r\n]", word)), None):
        raise VaultError(f"{name} is a batch file, which would misread {unsafe[:80]!r}. Use an .exe instead.")
    line = " ".join(map(_quoted, words))
    if len(line) > _LONGEST_LINE:
        raise VaultError(f"{name} is a batch file, and cannot take so long a command. Use an .exe instead.")
    shell = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "cmd.exe")
    return f'"{shell}" /d /v:off /s /c "{line}"'


def _behind_npm_launcher(launcher: str) -> list[str] | None:
    with open(launcher, encoding="utf-8", errors="replace") as file:
        text = file.read()
    if not (call := re.search(_NPM_CALL, text)):
        return None
    folder = os.path.dirname(launcher)
    target = os.path.join(folder, *call[2].split("\\"))
    if not call[1]:
        return [target] if target.lower().endswith(".exe") else None
    node = shutil.which(os.path.join(folder, "node.exe")) or shutil.which("node.exe")
    return [node, target] if node and '"_prog=node"' in text else None


def _quoted(word: str) -> str:
    """A quote is doubled, since to cmd.exe one behind a backslash would still end the quoted text."""
    if re.fullmatch(r"[\w./:-]+", word):
        return word
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"'
