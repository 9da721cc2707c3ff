"""Running `gws` as exactly one profile."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import VaultError
from vault_kit.changes import one_line, redact
from vault_kit.settings import device_file, device_table
from vault_kit.system import command_for

Json = dict[str, Any]
_TIMEOUT = 60  # seconds
_NOT_LOGGED_IN = 2  # gws's exit code
_INHERITED = ("GOOGLE_WORKSPACE_CLI_", "GOOGLE_APPLICATION_CREDENTIALS")
_HARMLESS = "GOOGLE_WORKSPACE_CLI_KEYRING_BACKEND"  # says where the profile's own key is


class GwsError(VaultError):
    def __init__(self, message: str, status: object = None) -> None:
        super().__init__(message)
        self.status = status


class GwsCall(NamedTuple):
    method: str
    params: Json
    body: Json | None = None

    def arguments(self) -> list[str]:
        body = ["--json", json.dumps(self.body)] if self.body else []
        return ["calendar", "events", self.method, "--params", json.dumps(self.params), *body]


@dataclass(frozen=True)
class GwsProfiles:
    """`[calendar]` in the device's config."""

    machine_profile: str = ""
    machine_calendar: str = ""
    personal_profile: str = ""
    personal_calendars: tuple[str, ...] = ("primary",)
    program: str = "gws"

    @classmethod
    def read(cls) -> "GwsProfiles":
        return device_table("calendar", cls)

    def reader(self) -> "Gws":
        return Gws(self.program, self._folder("personal_profile"), "gws auth login --readonly -s calendar")

    def writer(self) -> "Gws":
        self._required("machine_calendar")
        machine = self._folder("machine_profile")
        personal = Path(os.path.expanduser(self.personal_profile or "~/.config/gws"))
        both_exist = personal.exists() and machine.exists()
        if machine.samefile(personal) if both_exist else machine.resolve() == personal.resolve():
            raise VaultError(
                f"the machine profile and the personal one are the same folder, {machine}, so nothing is "
                f"written. Give the machine's account a folder of its own, and name it in {device_file()}"
            )
        return Gws(self.program, machine, "gws auth login -s calendar")

    def _required(self, key: str) -> str:
        if value := str(getattr(self, key)):
            return value
        raise VaultError(f"set {key} under [calendar] in {device_file()}; --dry-run needs none")

    def _folder(self, key: str) -> Path:
        folder = Path(os.path.expanduser(self._required(key)))
        if not folder.is_absolute():  # it would mean a folder of whichever vault vk is run in
            raise VaultError(f"{device_file()}: calendar.{key} must be a full path, or start with ~")
        return folder


class Gws:
    def __init__(self, program: str, profile: Path, login: str) -> None:
        self._profile = profile
        self._login = f"Run `{login}` with GOOGLE_WORKSPACE_CLI_CONFIG_DIR={profile}"
        if not (found := shutil.which(os.path.expanduser(program))):
            raise VaultError(
                f"cannot find {program}. Install it (npm install -g @googleworkspace/cli), "
                f"or set program under [calendar] in {device_file()}"
            )
        self._program = os.path.abspath(found)
        # Without a login of its own, gws would fall back on the machine's default Google credentials.
        if not any((profile / name).is_file() for name in ("credentials.enc", "credentials.json")):
            raise VaultError(f"the gws profile {profile} has no login. {self._login}")

    def run(self, call: GwsCall) -> Json:
        done = self._process(command_for(self._program, call.arguments()))
        reply = None
        with suppress(ValueError):
            reply = json.loads(done.stdout)
        if done.returncode:
            raise self._error(done, reply.get("error") if isinstance(reply, dict) else None)
        if isinstance(reply, dict) or call.method == "delete":
            return reply if isinstance(reply, dict) else {}
        raise GwsError(f"{self._program} did not answer in JSON. Is it the Google Workspace CLI?")

    def _process(self, command: list[str] | str) -> subprocess.CompletedProcess[bytes]:
        inherited = os.environ.items()
        environment = {k: v for k, v in inherited if k == _HARMLESS or not k.upper().startswith(_INHERITED)}
        environment["GOOGLE_WORKSPACE_CLI_CONFIG_DIR"] = str(self._profile)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            Path(folder, ".env").touch()  # gws loads the nearest one, and a token in it would win
            try:
                return subprocess.run(
                    command,
                    env=environment,
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_TIMEOUT,
                )
            except subprocess.TimeoutExpired:
                raise GwsError(f"gws gave no answer in {_TIMEOUT} s. It is safe to try again.") from None
            except OSError as error:
                raise GwsError(f"cannot run {self._program}: {error.strerror}") from None

    def _error(self, done: subprocess.CompletedProcess[bytes], error: object) -> GwsError:
        details = error if isinstance(error, dict) else {}
        said = details.get("message") or done.stderr.decode(errors="replace") or f"exit {done.returncode}"
        advice = f". {self._login}" if done.returncode == _NOT_LOGGED_IN else ""
        return GwsError(f"gws failed: {one_line(redact(str(said))[0], 300)}{advice}", details.get("code"))
