import datetime
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from indexer.errors import VaultError
from tests.support import REPOSITORY, json_in_process, vk_in_process, write_files
from vault_kit.send.calendar.agenda import agenda
from vault_kit.send.calendar.events import MachineCalendar, body_of
from vault_kit.send.calendar.times import event_span, zone_named
from vault_kit.settings import device

TODAY = datetime.date(2026, 3, 29)  # Berlin's clocks go forward
BERLIN = zone_named("Europe/Berlin")


def times(start, end="", minutes=None):
    return event_span(start, end, minutes, 30, BERLIN, TODAY)


class Profile:
    def __init__(self, folder, scope, calendar):
        self.folder, self.calendar = folder, calendar
        write_files(folder, {"credentials.enc": scope, "calls.jsonl": ""})
        self.hold([])

    def hold(self, events):
        (self.folder / "events.json").write_text(json.dumps({self.calendar: dict(enumerate(events))}))

    def events(self):
        events = json.loads((self.folder / "events.json").read_text())[self.calendar].values()
        return [event for event in events if event["status"] != "cancelled"]

    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls.jsonl").read_text().splitlines()]


@pytest.fixture(autouse=True)
def profiles(home):
    command = f'"{sys.executable}" -IS "{Path(__file__).with_name("fake_gws.py")}"'
    program = home / ("gws.cmd" if sys.platform == "win32" else "gws")
    program.write_text(f"@{command} %*" if sys.platform == "win32" else f'#!/bin/sh\nexec {command} "$@"')
    program.chmod(0o755)
    folders = {"machine_profile": "~/machine", "personal_profile": "~/me"}
    device.save_settings({"calendar": {"program": str(program), "machine_calendar": "bot@x", **folders}})
    return Profile(home / "machine", "write", "bot@x"), Profile(home / "me", "readonly", "primary")


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        (("today 1:45",), "2026-03-29T01:45:00+01:00", "2026-03-29T03:15:00+02:00"),
        (("tomorrow 9:00", "10:30"), "2026-03-30T09:00:00+02:00", "2026-03-30T10:30:00+02:00"),
        (("2026-01-05T23:30Z", "", 60), "2026-01-06T00:30:00+01:00", "2026-01-06T01:30:00+01:00"),
        (("2026-12-31",), "2026-12-31", "2027-01-01"),
        (("2026-06-05", "2026-06-07"), "2026-06-05", "2026-06-08"),
    ],
)
def test_times(typed, start, end):
    assert [time.get("date") or time["dateTime"] for time in times(*typed)] == [start, end]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (("2026-03-29 02:30",), "does not exist"),
        (("2026-10-25 02:30",), "happens twice"),
        (("10:00", "9:00"), "not after the start"),
        (("2026-06-05", "10:00"), "both as dates"),
        (("2026-06-05", "2026-06-04"), "before the first"),
        (("05/06/2026",), "not a time"),
    ],
)
def test_unclear_times_are_refused(typed, message):
    with pytest.raises(VaultError, match=message):
        times(*typed)


def test_an_event_is_created_once_changed_and_deleted(profiles, monkeypatch):
    for name in ("WORKSPACE_CLI_TOKEN", "WORKSPACE_CLI_CREDENTIALS_FILE", "APPLICATION_CREDENTIALS"):
        monkeypatch.setenv(f"GOOGLE_{name}", "inherited")
    (machine, personal), asked = profiles, []
    calendar, title = MachineCalendar(BERLIN, asked.append), 'Ann\'s "hive" & $HOME; 蜂'
    body = body_of(title, None, None, times("2026-05-02 10:00"))
    first, second = calendar.create(body), calendar.create(body)
    assert (first.status, second.status) == ("created", "already there")
    assert [event["summary"] for event in machine.events()] == [title]
    calendar.update(first.event.id, body_of("Fair", None, None, times("2026-05-03")))
    assert asked[-1] == f"Change '2026-05-02 10:00–10:30 {title}' to '2026-05-03 all day Fair' on bot@x"
    assert machine.events()[0]["end"] == {"date": "2026-05-04"}
    calendar.delete(first.event.id)
    assert machine.events() == []
    assert calendar.create(body).status == "created"
    with pytest.raises(VaultError, match="changes no other calendar"):
        calendar.delete("personal123")
    for call in machine.calls():
        assert call["variables"] == ["GOOGLE_WORKSPACE_CLI_CONFIG_DIR"] and call["dotenv"] is not False
    assert personal.calls() == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"machine_profile": "~/machine/../me/"}, "same folder"),
        ({"machine_profile": "~"}, "no login"),
        ({"machine_profile": "machine"}, "full path"),
        ({"machine_calendar": None}, "set machine_calendar"),
        ({"machine_calender": "x"}, "did you mean 'machine_calendar'"),
    ],
)
def test_a_doubtful_setup_writes_nothing(profiles, settings, message):
    device.save_settings({"calendar": settings})
    with pytest.raises(VaultError, match=message):
        MachineCalendar(BERLIN, print).create(body_of("X", None, None, times("today")))
    assert profiles[0].calls() == profiles[1].calls() == []


def timed(title, hour, **more):
    start, end = ({"dateTime": f"2026-03-29T{hour:02}:{minute}:00Z"} for minute in ("00", "30"))
    return {"summary": title, "start": start, "end": end, **more}


def test_the_agenda_reads_every_page_in_the_readers_zone(profiles):
    machine, personal = profiles
    fair = {"summary": "Fair", "start": {"date": "2026-03-29"}, "end": {"date": "2026-03-31"}}
    declined = timed("No", 5, attendees=[{"self": True, "responseStatus": "declined"}])
    personal.hold(
        [*(timed(f"E{n}", n) for n in range(9)), declined, timed("Off", 6, status="cancelled"), fair]
    )
    lines = [event.line() for event in agenda(TODAY, 1, BERLIN)]
    assert len(lines) == 10 and machine.calls() == []
    assert lines[:3] == [
        "2026-03-29 to 2026-03-30 Fair",
        "2026-03-29 01:00–01:30 E0",
        "2026-03-29 03:00–03:30 E1",
    ]
    params = json.loads(personal.calls()[0]["arguments"][4])
    assert (params["timeMin"], params["timeMax"]) == (
        "2026-03-29T00:00:00+01:00",
        "2026-03-30T00:00:00+02:00",
    )


def test_the_command_writes_only_after_a_yes_and_as_its_dry_run_said(make_vault, profiles):
    root, machine = make_vault({"vault-kit.toml": '[calendar]\ntimezone = "Asia/Kolkata"'}), profiles[0]
    create = ("send", "calendar", "Feed", "--start", "2026-05-02 10:00")
    (shown,) = json_in_process(root, *create, "--dry-run")["requests"]
    assert "--yes" in vk_in_process(root, *create, stdin="y\n", expect=2).stderr and machine.calls() == []
    assert json_in_process(root, *create, "--yes")["event"]["end"] == "2026-05-02T10:30:00+05:30"
    assert [call["arguments"] for call in machine.calls()] == [shown["arguments"]]


def test_the_agenda_joins_the_brief_as_text_and_cannot_break_it(make_vault, profiles):
    root = make_vault({"vault-kit.toml": 'layout = "default"\n[calendar]\ntimezone = "UTC"'})
    profiles[1].hold([timed("Meet\n## [[Ann]]", 9)])
    brief = ("--today", TODAY, "memory", "brief", "--agenda")
    assert vk_in_process(root, *brief).stdout.splitlines()[1:] == ["- 2026-03-29 09:00–09:30 Meet ## [[Ann]]"]
    said = vk_in_process(root, *brief, "--format", "markdown").stdout
    assert "\n- 2026-03-29 09:00–09:30 Meet " in said and "[[Ann]]" not in said
    (profiles[1].folder / "credentials.enc").write_text("expired")
    assert "gws auth login --readonly" in vk_in_process(root, *brief).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked(make_vault, profiles):
    root, machine = make_vault({"vault-kit.toml": ""}), profiles[0]
    command = [
        sys.executable,
        "-m",
        "vault_kit",
        "--vault",
        root,
        "send",
        "calendar",
        "X",
        "--start",
        "today",
    ]
    for answer, code, events in ((b"n\n", 2, 0), (b"y\n", 0, 1)):
        keyboard, terminal = os.openpty()
        os.write(keyboard, answer)
        done = subprocess.run(command, stdin=terminal, stderr=terminal, cwd=REPOSITORY, timeout=120)
        assert b"Create '" in os.read(keyboard, 4096)
        assert (done.returncode, len(machine.events())) == (code, events)
        os.close(keyboard)
        os.close(terminal)


def test_a_moved_event_keeps_its_other_fields(profiles):
    machine, calendar = profiles[0], MachineCalendar(BERLIN, lambda _: None)
    id = calendar.create(body_of("Fair", "Orchard", "Bring jars", times("2026-05-02 10:00"))).event.id
    for start in ("2026-05-02 12:00", "2026-05-03", "2026-05-04 9:00"):
        calendar.update(id, body_of("", None, None, span := times(start)))
        (event,) = machine.events()
        assert (event["start"], event["end"]) == span
        assert (event["summary"], event["location"], event["description"]) == (
            "Fair",
            "Orchard",
            "Bring jars",
        )
