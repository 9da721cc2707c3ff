"""`vk setup schedule`: which jobs there should be, and how that differs from what there is."""

import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from indexer.errors import VaultError
from vault_kit.devices.timers.jobs import JOB_NAMES, TimerJob, job_file, log_of, read_job
from vault_kit.devices.timers.schedulers import Cron, Launchd, TaskScheduler, Timers
from vault_kit.devices.timers.times import parse_times
from vault_kit.review import choose_reviewer
from vault_kit.settings import (
    SETTING_VARIABLES,
    ScheduleSettings,
    config_folder,
    environment_setting,
    is_contributor,
)
from vault_kit.snapshot import Snapshot
from vault_kit.system import discard, read_or_none, vk_arguments, write_atomically

OFF = "off"
SYSTEMS: dict[str, type[Timers]] = {"cron": Cron, "launchd": Launchd, "task-scheduler": TaskScheduler}
_DREAM = "Sunday 03:00"
# Where things are, and who this device is. No key or token is ever stored.
_KEPT = (
    "PATH",
    "VK_CONFIG_DIR",
    "VK_CACHE_DIR",
    "XDG_CACHE_HOME",
    *(row[0] for row in SETTING_VARIABLES),
)


class Versions(NamedTuple):
    """A text before and after the change; empty where there is none."""

    old: str
    new: str

    @property
    def differ(self) -> bool:
        return self.old != self.new


class TimerChange(NamedTuple):
    name: str
    file: Path
    job: TimerJob | None
    text: Versions  # of the job's file
    timer: Versions  # of the timer's definition

    @property
    def is_needed(self) -> bool:
        return self.text.differ or self.timer.differ


def system_timers(name: str | None) -> Timers:
    return SYSTEMS[name or {"darwin": "launchd", "win32": "task-scheduler"}.get(sys.platform, "cron")]()


def _reviewer(named: str | None, installed: TimerJob | None) -> str:
    """The reviewer of a timed dream. Unless the person has chosen one, packs wait for the next agent."""
    reviewer = choose_reviewer(named)
    is_chosen = named or reviewer.settings.use or environment_setting("device.reviewer")
    if is_chosen or reviewer.name == "llm":
        return reviewer.name
    return "rules" if installed and installed.command[-1:] == ["rules"] else "agent"


def timer_changes(
    vault: Snapshot, timers: Timers, wanted: Mapping[str, str | None], reviewer: str | None
) -> list[TimerChange]:
    """`wanted` gives a job's times, or OFF. Failing that the setting counts, then what is installed."""
    jobs = {
        name: None if wanted.get(name) == OFF else _job(vault, name, wanted.get(name), reviewer)
        for name in JOB_NAMES
    }
    return [_change(vault.root, timers, name, job) for name, job in jobs.items()]


def timer_removals(root: Path, timers: Timers) -> list[TimerChange]:
    """The changes that remove a vault's timers. The vault itself may have been moved or deleted."""
    return [_change(root, timers, name, None) for name in JOB_NAMES]


def _change(root: Path, timers: Timers, name: str, job: TimerJob | None) -> TimerChange:
    file = job_file(root, name)
    text = Versions((read_or_none(file) or b"").decode(errors="replace"), job.as_text() if job else "")
    timer = Versions(timers.installed(file), timers.definition(file, parse_times(job.when)) if job else "")
    return TimerChange(name, file, job, text, timer)


def write_timers(timers: Timers, changes: list[TimerChange]) -> None:
    """A timer never names a file that is not there, and a timer that is refused leaves the file as it was."""
    for change in (change for change in changes if change.is_needed):
        _store(change.file, change.text.new or change.text.old)
        try:
            if change.job and change.timer.differ:
                timers.install(change.file, change.timer.new)
            elif not change.job and change.timer.old:
                timers.remove(change.file)
        except VaultError:
            _store(change.file, change.text.old)
            raise
        if not change.job:
            discard(change.file)
            discard(log_of(change.file))


def agent_prompt(vault: Snapshot, dream: TimerJob) -> str:
    """A prompt with which an agent's own scheduler runs the dream and reviews its packs."""
    vk = shlex.join([*vk_arguments(), "--vault", str(vault.root)])
    return (
        f"Run `{vk} {' '.join(dream.command)}`. Then, while `{vk} review list` shows a pack, judge it as "
        "the Review part of the vault-kit skill says. Use neither --allow nor --yes. Report what changed."
    )


def _store(file: Path, text: str) -> None:
    if text:
        write_atomically(file, text.encode())
    else:
        discard(file)


def _job(vault: Snapshot, name: str, when: str | None, reviewer: str | None) -> TimerJob | None:
    file = job_file(vault.root, name)
    if name == "dream" and is_contributor():
        if when:
            raise VaultError("this device is a contributor, and only the publisher dreams. Set it up there.")
        return None
    installed = read_job(file) if file.exists() else None
    when = when or getattr(vault.config.get(ScheduleSettings), name.replace("-", "_"))
    when = when or (installed.when if installed else _DREAM if name == "dream" else OFF)
    if when == OFF:
        return None
    variables = {name: os.environ[name] for name in _KEPT if os.environ.get(name)}
    variables["VK_CONFIG_DIR"] = str(config_folder().absolute())
    return TimerJob(
        str(vault.root), parse_times(when).cron, _command(vault, name, reviewer, installed), variables
    )


def _command(vault: Snapshot, name: str, reviewer: str | None, installed: TimerJob | None) -> list[str]:
    paths = vault.config.paths
    if name == "git-sync":
        return ["git", "sync"]
    if name == "scan":
        vault.config.require("sources")
        return ["agents", "scan", "all"]
    if not paths.wiki:
        vault.config.require("memory")
    return ["memory" if paths.memory else "wiki", "dream", "--reviewer", _reviewer(reviewer, installed)]
