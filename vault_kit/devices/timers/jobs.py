"""A job is a file in the user's config folder: a vk command, and the variables that a timer would lack.

Every system's timer runs the same short command line, which names that file.
"""

import datetime
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from indexer.errors import VaultError
from indexer.files import decode
from indexer.store import cache_folder
from vault_kit.settings import config_folder
from vault_kit.system import read_or_none, vk_arguments, write_atomically

VERSION = 1
JOB_NAMES = ("dream", "scan", "git-sync")
_FINE = (0, 3)  # done, or waiting for a review
_LOG_BYTES = 200_000
_LONGEST_RUN = 6 * 3600  # seconds
# What macOS keeps from a program that the person has not allowed in. A terminal's grant is not a timer's.
_GUARDED = {
    "~/Documents": "Documents",
    "~/Desktop": "Desktop",
    "~/Downloads": "Downloads",
    "~/Library/Mobile Documents": "iCloud Drive",
    "~/Library/CloudStorage": "a cloud drive's folder",
    "/Volumes": "another volume",
}


class TimerJob(NamedTuple):
    vault: str
    when: str  # a cron expression
    command: list[str]  # vk's arguments
    environment: dict[str, str]

    def as_text(self) -> str:
        return json.dumps({"version": VERSION, **self._asdict()}, indent=2) + "\n"


class LastRun(NamedTuple):
    started: str
    failed: bool


def job_file(root: Path, name: str) -> Path:
    """The file of one of a vault's jobs. Its stem is also the name of the timer."""
    vault = os.path.basename(cache_folder(str(root)))
    return _folder() / f"vault-kit.{name}.{vault}.json"


def log_of(file: Path) -> Path:
    return file.with_suffix(".log")


def _folder() -> Path:
    return config_folder().absolute() / "schedule"


def all_jobs() -> Iterator[tuple[Path, TimerJob]]:
    """This device's jobs, for every vault. A damaged one is skipped here, and reported when it runs."""
    for file in sorted(_folder().glob("vault-kit.*.json")):
        with suppress(VaultError, OSError):
            yield file, read_job(file)


def stray_timers() -> list[str]:
    """A notice for each vault that is gone, or moved, while its timers go on."""
    gone = sorted({job.vault for _, job in all_jobs() if not os.path.isdir(job.vault)})
    removal = "vk setup schedule --remove --vault"
    return [
        f"Timers are set for {vault}, which is not there: `{removal} {shlex.quote(vault)}`" for vault in gone
    ]


def missing_grant(root: Path) -> list[str]:
    """A notice if macOS guards the vault or vk itself, until one of the vault's timers has run well."""
    if sys.platform != "darwin":
        return []
    runs = [last_run(job_file(root, name)) for name in JOB_NAMES]
    if any(run and not run.failed for run in runs):
        return []
    return [
        f"{what} is in {place}, which macOS lets a timer read only if you allow it. Add "
        f"{os.path.realpath(sys.executable)} to Full Disk Access under System Settings > Privacy & Security "
        "(for cron, add /usr/sbin/cron), or move it elsewhere."
        for what, path in (("The vault", root), ("vk", sys.prefix))
        for folder, place in _GUARDED.items()
        if _folded(path).startswith(_folded(os.path.expanduser(folder)))
    ]


def _folded(folder: Path | str) -> str:
    return os.path.join(os.path.realpath(folder), "").casefold()


def timer_command(file: Path) -> list[str]:
    return [*vk_arguments(), "setup", "schedule", "--run", str(file)]


def read_job(file: Path) -> TimerJob:
    import msgspec

    try:
        stored = json.loads(decode(file.read_bytes()).text)
        if stored["version"] == VERSION:
            return msgspec.convert([stored[field] for field in TimerJob._fields], TimerJob)
    except (ValueError, LookupError, TypeError, VaultError, msgspec.ValidationError):
        pass
    raise VaultError(f"{file} is damaged or from another version. Delete it, and run `vk setup schedule`.")


def last_run(file: Path) -> LastRun | None:
    entries = re.findall(rb"(?m)^## (\d{4}-\S+) vk .*: exit (-?\d+)$", read_or_none(log_of(file)) or b"")
    return LastRun(entries[-1][0].decode(), int(entries[-1][1]) not in _FINE) if entries else None


def run_job(file: Path) -> None:
    """Run the command, and add its output to the log beside the file."""
    job, log = read_job(file), log_of(file)
    started = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
    code, output = _run(job, job.command)
    _run(job, ["index"])  # so that the next hook finds what the command has brought in
    entry = f"## {started} vk {' '.join(job.command)}: exit {code}\n".encode() + output.rstrip() + b"\n"
    write_atomically(log, ((read_or_none(log) or b"") + entry)[-_LOG_BYTES:])
    if code not in _FINE:
        raise VaultError(f"the timer's command failed. See {log}")


def _run(job: TimerJob, command: list[str]) -> tuple[int, bytes]:
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    try:
        done = subprocess.run(
            [*vk_arguments(), "--vault", job.vault, *command],
            env=os.environ | job.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_LONGEST_RUN,
            creationflags=flags,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return 2, f"{error}\n".encode(errors="replace")
    return done.returncode, done.stdout
