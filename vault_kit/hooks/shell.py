"""What a command line of sh or PowerShell would write, as far as its own words tell."""

import glob
import os
import re
from dataclasses import dataclass, field
from itertools import islice, pairwise

_MOST_FILES, _MOST_MATCHES = 1000, 100  # judged of a whole command, and of one glob
_LONGEST_PATH = 4096
_DEPTH = 4
_PREFIXES = {
    "sudo", "env", "command", "exec", "time", "nohup", "nice", "timeout", "xargs", "do", "then", "else",
}  # fmt: skip
_SHELLS = {"sh", "bash", "zsh", "dash", "fish", "eval", "pwsh", "powershell", "cmd"}
_CHANGE_ALL = {
    "rm", "rmdir", "unlink", "shred", "trash", "touch", "tee", "truncate", "del", "erase", "rd",
    "remove-item", "clear-content", "dos2unix", "unix2dos",
}  # fmt: skip
_CHANGE_FIRST = {"set-content", "add-content", "out-file", "new-item", "rename-item", "tee-object", "ren"}
_COPIERS = {"cp", "rsync", "install", "ln", "copy", "copy-item"}
_MOVERS = {"mv", "move", "move-item"}
_OUTPUT_OPTIONS = {"curl": ("-o", "--output"), "wget": ("-O",), "sort": ("-o",), "pandoc": ("-o", "--output")}
_VALUE_OPTIONS = {"-value", "-encoding", "-itemtype", "-inputobject", "-newname"}
_VK = {"vk", "vault-kit", "vault_kit"}
_GRANT = r"--(?:allow|yes)(?![\w-])|-q*yq*$"


@dataclass
class Effects:
    written: list[str] = field(default_factory=list)  # files and folders
    grant: str = ""  # the option by which a call of vk skips the person's consent
    is_complete: bool = True  # false if the command could not be read to its end


def effects_of(command: str, folder: str) -> Effects:
    reader = _CommandReader(folder)
    try:
        reader.read(command, _DEPTH)
    except TimeoutError:
        reader.effects.is_complete = False
    del reader.effects.written[_MOST_FILES:]
    return reader.effects


class _CommandReader:
    def __init__(self, folder: str) -> None:
        self.effects = Effects()
        self._folder = folder
        self._variables: dict[str, str] = {}

    def read(self, text: str, depth: int) -> None:
        from vault_kit.hooks.shell_syntax import Script  # a file tool's call needs no parser

        outer: list[str] = []
        for step in Script(text, self._variable).steps():
            if step == "enter":
                outer.append(self._folder)
            elif step == "leave":
                self._folder = outer.pop() if outer else self._folder
            elif not step.document:
                for word in step.outputs:
                    if not re.fullmatch(r"\d|-|NUL", word):
                        self._write(word)
                self._run(step.words, depth)
            elif depth and any(_program(word) in _SHELLS for word in _operands(step.words)[-1:]):
                self.read(step.document, depth - 1)

    def _variable(self, name: str) -> str | None:
        known = {"PWD": self._folder, "HOME": os.path.expanduser("~")}
        return self._variables.get(name) or known.get(name) or os.environ.get(name)

    def _run(self, words: list[str], depth: int) -> None:
        at = next((n for n, word in enumerate(words) if _program(word) in _VK), len(words))
        for option in filter(None, (re.match(_GRANT, word) for word in words[at:])):
            self.effects.grant = option[0]
        for at, word in enumerate(words):
            if assigned := re.fullmatch(r"(?s)(\w+)=(.*)", word):
                self._variables[assigned[1]] = os.path.expanduser(
                    assigned[2][:_LONGEST_PATH].replace("\0", "")
                )
            elif word not in _PREFIXES and not (at and re.match(r"-|\d", word)):
                self._command(_program(word), words[at + 1 :], depth)
                return

    def _command(self, program: str, words: list[str], depth: int) -> None:
        operands = _operands(words)
        if program in ("cd", "pushd", "set-location"):
            self._folder = self._path(operands[0] if operands else "~")
        elif program in _SHELLS and depth:
            self.read(" ".join(word for word in words if not re.fullmatch(r"-[\w-]*|/[cC]", word)), depth - 1)
        elif program == "git" and words[:1] == ["-C"] and words[2:] and depth:
            before, self._folder = self._folder, self._path(words[1])
            self._command(program, words[2:], depth - 1)
            self._folder = before
        elif program == "git" and operands[:1] in (["rm"], ["mv"]) and "--cached" not in words:
            self._command(operands[0], words[1:], depth)
        elif program in _COPIERS | _MOVERS:
            self._copy(words, operands, moves=program in _MOVERS)
        else:
            for word in self._changed_by(program, words, operands):
                self._write(word)

    def _changed_by(self, program: str, words: list[str], operands: list[str]) -> list[str]:
        if program in _CHANGE_ALL:
            return operands
        if program in _CHANGE_FIRST:
            return operands[:1]
        is_in_place = any(re.match("-[a-zA-Z]{0,3}i|--in-place", word) for word in words)
        if program in ("sed", "gsed", "perl") and is_in_place:
            return [word for word in operands if self._files(word)]  # its script is no file
        if program == "git" and operands[:1] in (["restore"], ["checkout"]) and "--staged" not in words:
            return [word for word in operands[1:] if any(map(os.path.isfile, self._files(word)))]
        if program == "find" and ({"-delete", "rm"} & set(words) or ("sed" in words and is_in_place)):
            names = [value for option, value in pairwise(words) if option in ("-name", "-iname")]
            if names and not any(name.endswith(("*", ".md", ".jsonl", ".pdf", ".html")) for name in names):
                return []  # such as a build's leftovers, in a vault that also holds code
            return words[: next(n for n, word in enumerate([*words, "-"]) if word.startswith("-"))] or ["."]
        if program == "dd":
            return [word[3:] for word in words if word.startswith("of=")]
        return [value for option, value in pairwise(words) if option in _OUTPUT_OPTIONS.get(program, ())]

    def _copy(self, words: list[str], operands: list[str], *, moves: bool) -> None:
        named = [
            value for option, value in pairwise(words) if option == "-t" or option.lower() == "-destination"
        ]
        target = (named or operands[1:] or [""])[-1]
        for source in (operand for operand in operands if target and operand != target):
            for file in self._files(source) or [self._path(source)]:
                is_folder = os.path.isdir(self._path(target))
                self._write(os.path.join(target, os.path.basename(file.rstrip("/"))) if is_folder else target)
                self.effects.written += [file] if moves else []

    def _write(self, word: str) -> None:
        if not word.startswith("$"):  # a variable that is not known may lead anywhere
            self.effects.written += self._files(word) or [self._path(word)]

    def _files(self, word: str) -> list[str]:
        path = self._path(word)
        if len(self.effects.written) >= _MOST_FILES or os.path.lexists(path):
            return [path]
        return list(islice(glob.iglob(path), _MOST_MATCHES)) if re.search(r"[*?\[]", word) else []

    def _path(self, word: str) -> str:
        path = os.path.expanduser(word.replace("\0", ""))
        if os.name == "nt":  # Git Bash spells C:\ as /c/
            path = re.sub(r"^/([a-zA-Z])/", r"\1:/", path)
        return os.path.join(self._folder, path)


def _program(word: str) -> str:
    return re.split(r"[/\\]", word)[-1].lower().removesuffix(".exe")


def _operands(words: list[str]) -> list[str]:
    pairs = pairwise(["", *words])
    return [
        word for before, word in pairs if not word.startswith("-") and before.lower() not in _VALUE_OPTIONS
    ]
