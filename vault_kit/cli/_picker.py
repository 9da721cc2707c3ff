"""`vk search --interactive`: results as you type, with a preview."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Literal

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import create_output

from indexer.errors import VaultError
from indexer.files import is_node
from indexer.messages import printable
from vault_kit.search import Hit, SearchResults
from vault_kit.snapshot import Snapshot
from vault_kit.system import command_for

Action = Literal["open", "edit", "link"]
Choice = tuple[Action, Hit]
_ACTIONS: dict[str, Action] = {"enter": "open", "c-o": "edit", "c-l": "link"}
_MOVES = {"up": -1, "c-p": -1, "s-tab": -1, "down": 1, "c-n": 1, "tab": 1}
_KEYS = " Enter Obsidian   ^O editor   ^L print link   ↑↓ choose   Esc quit"
_TAKE_A_LINE = {"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "hx"}  # as +LINE


class Picker:
    """It searches when it draws, so keys that arrive together cost one search."""

    def __init__(self, vault: Snapshot, search: Callable[[str], SearchResults], query: str) -> None:
        self._vault, self._search = vault, search
        self._typed = Buffer(document=Document(query), multiline=False)
        self._found = SearchResults("", 0, [], [])
        self._chosen = 0
        self._refused: Hit | None = None
        self._texts: dict[str, str] = {}
        self.application: Application[Choice | None] = Application(
            self._layout(),
            key_bindings=self._bindings(),
            full_screen=True,
            output=create_output(sys.stderr),  # stdout is for the link
            max_render_postpone_time=None,
            after_render=lambda _: vault.cache.release(),  # or another process's update would have to copy it
        )
        self.application.ttimeoutlen = 0.05  # Esc is a key here

    def _layout(self) -> Layout:
        def rows() -> int:
            return self.application.output.get_size().rows

        query = BufferControl(self._typed, input_processors=[BeforeInput("> ", "bold")])
        parts = [
            Window(query, height=1),
            Window(FormattedTextControl(self._status), height=1, style="italic"),
            Window(FormattedTextControl(self._list), height=lambda: max(min(10, rows() // 2 - 2), 1)),
            Window(char="─", height=1),
            Window(FormattedTextControl(lambda: self._preview(rows())), wrap_lines=True),
            Window(FormattedTextControl(_KEYS), height=1, style="reverse"),
        ]
        return Layout(HSplit(parts))

    def _bindings(self) -> KeyBindings:
        def move(step: int, _event: KeyPressEvent) -> None:
            count = len(self._results().results)
            self._chosen = (self._chosen + step) % max(count, 1)

        def choose(action: Action, event: KeyPressEvent) -> None:
            if (hit := self._hit()) and self._allows(action, hit):
                event.app.exit(result=(action, hit))

        bindings = KeyBindings()
        for key, step in _MOVES.items():
            bindings.add(key)(partial(move, step))
        for key, action in _ACTIONS.items():
            bindings.add(key)(partial(choose, action))
        for key in ("escape", "c-c"):
            bindings.add(key, eager=True)(lambda event: event.app.exit())
        return bindings

    def _results(self) -> SearchResults:
        if (query := " ".join(self._typed.text.split())) != self._found.query:
            try:
                found = self._search(query) if query else SearchResults("", 0, [], [])
            except VaultError as error:  # often a filter that is half typed
                found = SearchResults("", 0, [], [str(error)])
            self._found, self._chosen, self._texts = found._replace(query=query), 0, {}
        return self._found

    def _hit(self) -> Hit | None:
        hits = self._results().results
        return hits[self._chosen] if hits else None

    def _allows(self, action: Action, hit: Hit) -> bool:
        self._refused = hit if action == "edit" and not is_node(hit.path) else None
        return not self._refused

    def _status(self) -> str:
        found = self._results()
        if self._refused and self._refused == self._hit():
            return "  This is not a note. Enter opens it in Obsidian."
        count = f"{len(found.results)} of {found.total:,}" if found.total else "No match"
        return printable("  " + " · ".join([count, *found.notices]) if found.query else "  Type to search")

    def _list(self) -> StyleAndTextTuples:
        lines: StyleAndTextTuples = []
        for number, hit in enumerate(self._results().results):
            style = "reverse" if number == self._chosen else ""
            folder, _, name = printable(hit.path).rpartition("/")
            lines += [("[SetCursorPosition]", "▸ ") if style else ("", "  "), (f"{style} bold", name)]
            lines += [(style, f" › {printable(hit.shown_heading)}")] if hit.heading else []
            lines += [("ansicyan", f"  {folder}\n")]
        return lines

    def _preview(self, rows: int) -> StyleAndTextTuples:
        """The snippet, and then the file from the hit's line on."""
        if not (hit := self._hit()):
            return []
        if hit.path not in self._texts:
            self._texts[hit.path] = dict(self._vault.catalog.texts([hit.path])).get(hit.path, "")
        first = max(hit.line - 1, 0)
        lines = self._texts[hit.path].split("\n", first + rows)[first : first + rows]
        parts = hit.marked("\0{}\0".format, printable).split("\0")
        snippet: StyleAndTextTuples = [("ansiyellow bold" * (n % 2), part) for n, part in enumerate(parts)]
        text = "\n".join(printable(line[:500].expandtabs(4)) for line in lines)
        return [*snippet, ("", "\n\n" * bool(hit.snippet) + text)]


def edit(vault: Snapshot, hit: Hit) -> None:
    """Open the hit in the person's editor, and wait for it."""
    editor = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    try:
        words = shlex.split(editor or ("notepad" if os.name == "nt" else "vi"), posix=os.name != "nt")
    except ValueError as error:
        raise VaultError(f"cannot read the editor's command {editor!r}: {error}") from None
    line = [f"+{max(hit.line, 1)}"] if os.path.basename(words[0]) in _TAKE_A_LINE else []
    program = words[0].strip('"')  # on Windows, `code` is found only as code.cmd
    command = command_for(
        shutil.which(program) or program, [*words[1:], *line, vault.cache.file_of(hit.path)]
    )
    if code := subprocess.run(command, stdout=sys.stderr).returncode:  # stdout may be no terminal
        raise VaultError(f"{words[0]} ended with exit code {code}")
