"""Stop a real process just after its nth change to a file. A random time would mostly hit its start-up."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from benchmarks.stress._lab import Run, Skipped

_CALLS = (
    "/^(openat|write|pwrite64|rename(at2?)?|link(at)?|unlink(at)?|mkdir(at)?|rmdir|f?truncate|f(data)?sync)$"
)


class Point(NamedTuple):
    """The `nth` system call of this name in one thread."""

    call: str
    nth: int
    in_main_thread: bool
    rivals: int  # other threads and children that make their nth such call before it
    line: str  # as strace shows it, with the paths


def require_strace() -> None:
    if not shutil.which("strace") or subprocess.run(["strace", "-o", os.devnull, "true"]).returncode:
        raise Skipped("it needs strace, and the right to trace a child")


def points_of(command: Sequence[str], stdin: str = "") -> tuple[Run, list[Point]]:
    """Run the command to its end, and list the changes that it makes to files."""
    lines: list[str] = []
    run = _traced(["-f", "-e", f"trace={_CALLS}", *command], stdin, lambda line, _: lines.append(line))
    return run, list(_points(lines))


def interrupted(
    command: Sequence[str], stdin: str, point: Point, act: Callable[[int], None]
) -> tuple[Run, bool]:
    """At the point, call `act` with strace's process id, then go on. Says whether it got that far."""
    rivals = 0 if point.in_main_thread else point.rivals  # then no other thread is followed
    stops, has_acted = 0, False

    def follow(line: str, group: int) -> None:
        nonlocal stops, has_acted
        stops += "--- SIGSTOP " in line
        if "stopped by SIGSTOP" in line:
            if stops > rivals and not has_acted:
                has_acted = True
                act(group)
            with suppress(ProcessLookupError):
                os.killpg(group, signal.SIGCONT)

    options = ["-e", f"trace={point.call}", "-e", f"inject={point.call}:signal=STOP:when={point.nth}"]
    run = _traced([*([] if point.in_main_thread else ["-f"]), *options, *command], stdin, follow)
    return run, has_acted


def _traced(arguments: list[str], stdin: str, follow: Callable[[str, int], None]) -> Run:
    reader, writer = os.pipe()
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
        open(reader, errors="replace") as log,
    ):
        given.write(stdin.encode())
        given.seek(0)
        command = ["strace", "-qq", "-y", "-s", "0", "-o", f"/dev/fd/{writer}", *arguments]
        process = subprocess.Popen(
            command, stdin=given, stdout=out, stderr=err, pass_fds=[writer], start_new_session=True
        )
        os.close(writer)
        try:
            for line in log:
                follow(line, process.pid)
            process.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        streams = (os.pread(file.fileno(), 2**26, 0).decode(errors="replace") for file in (out, err))
        return Run(process.returncode, *streams, 0, 0, 0)


def _points(lines: list[str]) -> Iterator[Point]:
    made, reached = Counter[tuple[str, str]](), Counter[tuple[str, int]]()
    main = lines[0].split()[0]
    for line in lines:
        if found := re.match(r"(\d+) +(\w+)\(", line):
            thread, call = found.groups()
            made[thread, call] += 1
            nth = made[thread, call]
            if " = -1 " not in line and (call != "openat" or "O_CREAT" in line):
                yield Point(call, nth, thread == main, reached[call, nth], re.sub("AT_FDCWD<.*?>", "", line))
            reached[call, nth] += 1
