"""Runs the manual's shell examples as a reader would, but with `vk` in this process.

An example must exit 0, unless its comment or an option says otherwise. One that cannot run here is parsed.
"""

import os
import re
import shlex
import subprocess
from contextlib import chdir
from itertools import groupby
from typing import NamedTuple
from unittest import mock

import click

from tests.support import vk_in_process
from vault_kit import cli
from vault_kit.cli._session import Session

PASTED = "The supplier says that the new frames arrive on 12 June. Foundation costs 14 pounds a pack.\n"
_FENCED = re.compile(r"(?ms)^ *(`{3,})(\w*)\n(.*?)^ *\1")
_PROMPT = re.compile(r"(\w*)\$ (.*)")
_TO_FILL_IN = re.compile(r"(\w+=)?[A-Z]{2,}")
# These need an account, the network, a model or a desktop, or they never end.
_CANNOT_RUN = re.compile(
    r"^(serve|mcp)\b|https://|--(watch|open|agenda|update|complete|delete)\b"
    r"|--(mode hybrid|reviewer (llm|claude|codex|ollama))\b"
)
_OTHER_EXITS = {"--check": 1, "--fail-on": 1, "--reviewer agent": 3}


class Example(NamedTuple):
    line: str
    device: str = ""  # as in the prompt `laptop$`
    shown: tuple[str, ...] = ()  # lines of its output; an ellipsis stands for anything


def examples_in(markdown):
    """The lines of `sh` blocks, and in any other block those after a prompt."""
    found = []
    for _, language, block in _FENCED.findall(markdown):
        in_block = []
        for line in filter(None, map(str.strip, block.replace("\\\n", " ").splitlines())):
            if prompt := _PROMPT.fullmatch(line):
                in_block.append(Example(prompt[2], prompt[1]))
            elif language == "sh":
                in_block.append(Example(line))
            elif in_block:
                in_block[-1] = in_block[-1]._replace(shown=(*in_block[-1].shown, line))
        found += in_block
    return found


def resolve(words):
    """The command or group that the first words name, and the other words."""
    command, words = cli.command, list(words)
    while isinstance(command, click.Group) and words and re.fullmatch(r"[a-z]+", words[0]):
        command = command.get_command(click.Context(command), words.pop(0))
    return command, words


def parse(words):
    while words[0] in ("--vault", "--today"):
        words = [*words[2:], *words[:2]]
    command, rest = resolve(words)
    command.make_context(command.name, rest, obj=Session())


class Reader:
    """A person at a terminal in `vault`, who says yes at each prompt. A second device starts empty."""

    def __init__(self, vault, home):
        self._home, self._vault = home, vault
        self._folders = {}

    def follow(self, example):
        device = example.device or "desk"
        folder = self._folders.setdefault(device, self._home / device if self._folders else self._vault)
        folder.mkdir(exist_ok=True)
        lexer = shlex.shlex(example.line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        with (
            mock.patch.dict(os.environ, VK_CONFIG_DIR=str(self._home / f"{device}-config")),
            mock.patch.object(Session, "interactive", True),
            mock.patch("click.confirm", lambda *_, **__: True),
            mock.patch("click.prompt", lambda _, default, **__: default),
        ):
            for pipeline in _split(lexer, "&&"):
                if pipeline[0] == "cd":
                    self._folders[device] /= self._word(pipeline[1])
                    continue
                with chdir(self._folders[device]):
                    _compare(example.shown, self._pipeline(pipeline, example.line))

    def _word(self, word):
        return str(self._home / "remote.git") if word == "URL" else os.path.expanduser(word)

    def _pipeline(self, words, line):
        target, text = None, None
        if words[-2:-1] in ([">"], [">>"]):
            *words, arrow, target = words
        for stage in _split(words, "|"):
            while re.match(r"\w+=", stage[0]) and stage[1:]:
                stage = stage[1:]
            text = self._program(stage[0], stage[1:], text, line)
        if target and text is not None:
            with open(target, "a" if arrow == ">>" else "w", encoding="utf-8") as file:
                file.write(text)
        return text

    def _program(self, name, words, stdin, line):
        """What it prints; None for a program that is not ours to try."""
        if name == "vk":
            return self._vk(words, stdin, line)
        if name == "git":
            done = subprocess.run(["git", *map(self._word, words)], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            return done.stdout
        return {"echo": " ".join(words) + "\n", "printf": words[0] if words else "", "pbpaste": PASTED}.get(
            name
        )

    def _vk(self, words, stdin, line):
        if not words or {"--help", "--version"} & set(words):
            return vk_in_process(None, *words).stdout
        parse(words)
        if _CANNOT_RUN.search(" ".join(words)) or any(map(_TO_FILL_IN.fullmatch, words)):
            return None
        words = [*words, *["--dry-run"] * (words[0] == "send")]
        words += ["--scheduler", "cron"] * (words[:2] == ["setup", "schedule"])
        done = vk_in_process(None, *map(self._word, words), stdin=stdin, expect=None)
        said = [int(code) for code in re.findall(r"#.*\bexits? (\d)", line)]
        expected = said or [0, *(code for option, code in _OTHER_EXITS.items() if option in line)]
        assert done.returncode in expected, f"exit {done.returncode}: {done.stderr or done.stdout}"
        return done.stdout


def _split(words, separator):
    return [list(group) for between, group in groupby(words, separator.__eq__) if not between]


def _compare(shown, printed):
    for line in shown if printed is not None else ():
        pattern = ".*".join(map(re.escape, " ".join(line.split()).split("…")))
        assert re.search(pattern, " ".join(printed.split())), f"it does not print: {line}\nbut:\n{printed}"
