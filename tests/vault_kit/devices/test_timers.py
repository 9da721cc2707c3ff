"""`vk setup schedule`. Only stand-ins for the systems' programs are ever on the PATH."""

import os
import plistlib
import shlex
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from indexer.errors import VaultError
from tests.support import REPOSITORY, snapshot, stand_in, vk, vk_in_process, vk_json, write_files
from vault_kit.devices.timers import jobs, plan
from vault_kit.devices.timers.times import parse_times, times_in_words
from vault_kit.settings import device
from vault_kit.snapshot.snapshot import Snapshot

posix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are sh scripts")
STAND_INS = {
    "crontab": """
        if [ "$1" != -l ]; then /bin/cat > "$HOME/table"
        elif [ -f "$HOME/table" ]; then /bin/cat "$HOME/table"
        else echo "no crontab for ann" >&2; exit 1; fi""",
    "launchctl": 'echo "$@" >> "$HOME/calls"',
    "schtasks": """
        case $1 in
        /Query) [ -f "$HOME/$3.task" ];; /Create) /bin/cp "$5" "$HOME/$3.task";;
        /Delete) /bin/rm "$HOME/$3.task";;
        esac""",
}


@pytest.fixture(autouse=True)
def root(make_vault, home, monkeypatch):
    for name, script in STAND_INS.items():
        stand_in(home, name, script)
    monkeypatch.setenv("PATH", str(home / "bin"))
    return make_vault({"vault-kit.toml": 'layout = "default"\n'}, "Ann's 100% Notes")


def schedule(root, system="cron", reviewer=None, **wanted):
    timers = plan.system_timers(system)
    changes = plan.timer_changes(Snapshot(root), timers, wanted, reviewer)
    plan.write_timers(timers, changes)
    return changes


@pytest.mark.parametrize(
    ("text", "cron"),
    [
        ("Sunday 03:00", "0 3 * * 0"),
        (" every SAT at 9.30 pm ", "30 21 * * 6"),
        ("daily 12am", "0 0 * * *"),
        ("22:05", "5 22 * * *"),
        ("mon-wed,fri 08:00", "0 8 * * 1,2,3,5"),
        ("every 20 minutes", "0,20,40 * * * *"),
        ("every 12h", "0 0,12 * * *"),
        ("@hourly", "0 * * * *"),
        ("0 3 * * 7", "0 3 * * 0"),
        ("0 9-17/4 1,15 jan fri-sun", "0 9,13,17 1,15 1 0,5,6"),
    ],
)
def test_times(text, cron):
    assert parse_times(text).cron == cron == parse_times(cron).cron


@pytest.mark.parametrize(
    "text",
    [
        "soon",
        "25:00",
        "13pm",
        "funday 03:00",
        "every 7 minutes",
        "*/0 * * * *",
        "0 3 L * *",
        "0 3 * * 1#2",
        "0 3 30 feb *",
        "0 3 * * 0\n* rm",
        "3",
    ],
)
def test_bad_times_are_refused(text):
    with pytest.raises(VaultError, match="Sunday 03:00"):
        parse_times(text)
    assert times_in_words(text) == text


@posix
def test_cron_keeps_other_lines_repeats_and_removes(root, home):
    theirs = b"# caf\xe9\nMAILTO=ann\n\n5 4 * * * backup\n"
    table = write_files(home, {"table": theirs}) / "table"
    command = ("setup", "schedule", "--scheduler", "cron")
    before = snapshot(home)
    assert "+0 3 * * 0 " in vk(root, *command, "--dry-run").stdout and snapshot(home) == before
    report = vk_json(root, *command, "--scan", "--git-sync", "every 30 minutes")
    assert [job["when"] for job in report["jobs"]] == ["0 3 * * 0", "0 * * * *", "0,30 * * * *"]
    assert "memory dream --reviewer agent" in report["prompt"]
    assert table.read_bytes().startswith(theirs) and table.read_bytes().count(b"--run") == 3
    assert not any(change.is_needed for change in schedule(root))
    schedule(root, scan="off", dream="Monday 04:00")
    assert [line[:9] for line in table.read_bytes().splitlines()[4:]] == [b"0 4 * * 1", b"0,30 * * "]
    vk(root, *command, "--remove")
    assert snapshot(home) == before


@posix
def test_the_cron_line_dreams_with_no_variables_and_leaves_packs_pending(root, home, monkeypatch):
    monkeypatch.setenv("VK_CONFIG_DIR", str(home / "it's 100%"))
    journal = "- Decision (heron): We chose SQLite for the queue because Redis lost jobs on restart.\n"
    write_files(root, {f"memory/{Snapshot(root).today} journal.md": journal})
    log = schedule(root)[0].file.with_suffix(".log")
    line = (home / "table").read_text().split(" ", 5)[5]
    assert "%" not in line.replace("\\%", "")
    subprocess.run(
        ["/bin/sh", "-c", line], env={"HOME": str(home), "PYTHONPATH": str(REPOSITORY)}, check=True
    )
    assert "exit 3" in log.read_text() and "vk review prepare" in vk(root, "memory", "brief").stdout


@posix
def test_status_tells_of_a_timer_that_failed(root):
    job = schedule(root, dream="off", **{"git-sync": "hourly"})[2].file
    assert "hourly at :00; not run yet" in vk_in_process(root, "status").stdout
    assert (
        ".log" in vk_in_process(None, "setup", "schedule", "--run", job, expect=2).stderr
    )  # it has no repository
    assert "The timer's `vk git sync` failed" in vk_in_process(root, "status").stdout


@posix
def test_the_timers_of_a_vault_that_moved_can_be_removed(root, home):
    schedule(root)
    moved = root.rename(root.with_name("Moved"))
    warning = vk_in_process(moved, "setup", "schedule", "--scheduler", "cron").stderr
    vk_in_process(None, *shlex.split(warning.split("`")[1])[1:], "--scheduler", "cron")
    [line] = (home / "table").read_text().splitlines()
    assert "Moved" in line and "not there" not in vk_in_process(moved, "status").stdout


@posix
def test_who_judges(root):
    assert schedule(root)[0].job.command[-1] == "agent"
    assert schedule(root, reviewer="rules")[0].job.command[-1] == schedule(root)[0].job.command[-1] == "rules"
    with pytest.raises(VaultError, match="no llm"):
        schedule(root, reviewer="llm")
    device.save_settings({"reviewer": {"use": "claude"}})
    assert schedule(root)[0].job.command[-1] == "llm"


@posix
def test_settings_variables_and_roles(root, monkeypatch, make_vault, home):
    monkeypatch.setenv("DREAM_SCHEDULE", "15 2 * * 6")
    monkeypatch.setenv("NOTION_TOKEN", "secret")
    job = schedule(root)[0].job
    assert job.when == "15 2 * * 6" and "NOTION_TOKEN" not in job.environment
    schedule(make_vault({"vault-kit.toml": 'layout = "bank"\n[schedule]\nscan = "hourly"\n'}, "second"))
    assert len((home / "table").read_text().splitlines()) == 3
    with pytest.raises(VaultError, match="vk init"):
        schedule(make_vault({"a.md": ""}, "plain"))
    device.save_settings({"role": "contributor"})
    assert [change.name for change in schedule(root, scan="hourly") if change.job] == ["scan"]


@posix
@pytest.mark.parametrize(
    "script", ["echo not allowed >&2; exit 1", '[ "$1" = -l ] || { echo not allowed; exit 1; }']
)
def test_a_crontab_that_refuses_leaves_nothing_behind(root, home, script):
    stand_in(home, "crontab", script)
    before = snapshot(home)
    with pytest.raises(VaultError, match="not allowed"):
        schedule(root)
    assert snapshot(home) == before


@posix
def test_launchd(root, home):
    schedule(root, "launchd", dream="0 3 1 * 0")
    [file] = home.glob("Library/LaunchAgents/*.plist")
    agent = plistlib.loads(file.read_bytes())
    assert agent["StartCalendarInterval"] == [
        {"Minute": 0, "Hour": 3, k: v} for k, v in (("Day", 1), ("Weekday", 0))
    ]
    assert agent["Label"] == file.stem and "--run" in agent["ProgramArguments"]
    assert not any(change.is_needed for change in schedule(root, "launchd"))
    schedule(root, "launchd", dream="off")
    calls = [line.split()[0] for line in (home / "calls").read_text().splitlines()]
    assert calls == ["bootout", "bootstrap", "bootout"] and not file.exists()


@posix
def test_task_scheduler(root, home):
    schedule(root, "task-scheduler", scan="every 30 minutes")
    dream, scan = (ElementTree.parse(file) for file in sorted(home.glob("*.task")))
    assert dream.findtext(".//{*}StartBoundary").endswith("T03:00:00")
    assert dream.find(".//{*}DaysOfWeek/{*}Sunday") is not None and "--run" in dream.findtext(
        ".//{*}Arguments"
    )
    assert scan.findtext(".//{*}Interval") == "PT30M" and len(scan.findall(".//{*}CalendarTrigger")) == 1
    assert not any(change.is_needed for change in schedule(root, "task-scheduler"))
    schedule(root, "task-scheduler", dream="off", scan="off")
    assert not list(home.glob("*.task")) and not list(home.glob("vk-config/schedule/*"))


@pytest.mark.skipif(sys.platform != "win32", reason="needs pythonw.exe")
def test_a_windows_task_runs_its_job_with_no_console(root):
    file = jobs.job_file(root, "scan")
    job = jobs.TimerJob(str(root), "0 * * * *", ["tags"], {})
    write_files(file.parent, {file.name: job.as_text()})
    task = ElementTree.fromstring(plan.TaskScheduler().definition(file, parse_times(job.when)))
    program, arguments = task.findtext(".//{*}Command"), task.findtext(".//{*}Arguments")
    assert os.path.basename(program.strip('"')) == "pythonw.exe"
    subprocess.run(f"{program} {arguments}", check=True)
    assert not jobs.last_run(file).failed


@posix
@pytest.mark.parametrize(
    ("folder", "place"),
    [("Documents", "Documents"), ("Library/Mobile Documents/obsidian", "iCloud Drive"), ("Desktop 2", "")],
)
def test_a_folder_that_macos_guards_is_named_until_a_timer_has_run(home, monkeypatch, folder, place):
    monkeypatch.setattr(jobs, "sys", SimpleNamespace(platform="darwin", executable="/py", prefix="/"))
    root = write_files(home / folder / "Notes", {"vault-kit.toml": 'layout = "default"\n'})
    warning = vk_in_process(root, "setup", "schedule", "--scheduler", "launchd").stderr
    assert f"The vault is in {place}," in warning if place else not warning
    assert ("Full Disk Access" in vk_in_process(root, "status").stdout) == bool(place)
    jobs.log_of(jobs.job_file(root, "dream")).write_text("## 2026-01-04T03:00 vk memory dream: exit 0\n")
    assert "Full Disk Access" not in vk_in_process(root, "status").stdout
