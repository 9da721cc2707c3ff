"""This installation of vk: how another program starts it."""

import os
import shutil
import sys
import sysconfig


def vk_arguments() -> list[str]:
    """The absolute path of this installation's `vk`, or failing that its Python with `-m`."""
    for folder in (os.path.dirname(sys.executable), sysconfig.get_path("scripts")):
        script = os.path.join(folder, "vk.exe" if sys.platform == "win32" else "vk")
        if os.path.isfile(script):
            # pipx and uv put a link on the PATH, which outlives a reinstall under another Python.
            linked = shutil.which("vk")
            return [os.path.abspath(linked) if linked and os.path.samefile(linked, script) else script]
    return [sys.executable, "-m", "vault_kit"]


def without_console(arguments: list[str]) -> list[str]:
    """The same command for Windows to start with no window, where this Python has a `pythonw`.

    That is the base Python's, since the one in a uv environment opens a console all the same.
    """
    python = os.path.join(os.path.dirname(getattr(sys, "_base_executable", sys.executable)), "pythonw.exe")
    start = "import subprocess as s, sys; sys.exit(s.call(sys.argv[1:], creationflags=s.CREATE_NO_WINDOW))"
    return [python, "-I", "-c", start, *arguments] if os.path.lexists(python) else arguments


def for_powershell(arguments: list[str]) -> str:
    """PowerShell also takes curly single quotes for quotes."""
    quoted = ("".join(c * 2 if c in "'‘’‚‛" else c for c in argument) for argument in arguments)
    return "& " + " ".join(f"'{argument}'" for argument in quoted)


def restart_in_utf8() -> None:
    """Run this program again in Python's UTF-8 mode, if the locale would misread file names and arguments.

    Obsidian's names are UTF-8 whatever the locale, and the mode can be chosen only at start-up.
    """
    if sys.getfilesystemencoding() != "utf-8" and sys.orig_argv[1:3] != ["-X", "utf8"]:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
