"""Calls to a service: its token, pacing, waiting when told to, and never repeating a write blindly."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

import httpx

from indexer.errors import VaultError
from indexer.messages import Observer
from vault_kit.changes import PLACEHOLDER, one_line


class NoTokenError(VaultError):
    pass


def _token(*variables: str) -> str:
    """The first of these variables that is set. It is no setting, so that no vault can choose it."""
    for variable in variables:
        if value := os.environ.get(variable, "").strip():
            if not re.fullmatch(r"[!-~]+", value):  # an HTTP library would quote it in its own error
                raise VaultError(f"{variable} holds a space or a character that no token has. Set it again.")
            return value
    raise NoTokenError(f"{variables[0]} is not set. Export your token in it; --dry-run needs none.")


def _stand_in(variable: str) -> str:
    """The address of a test server, or "". It gets the token, so it must be on this machine."""
    address = os.environ.get(variable, "").strip().rstrip("/")
    if address and not re.fullmatch(r"http://(?:127\.0\.0\.1|localhost|\[::1\]):\d{1,5}", address):
        raise VaultError(f"{variable} must be a server on this machine, such as http://127.0.0.1:8000")
    return address


T = TypeVar("T")
Sleep = Callable[[float], None]
ATTEMPTS = 6
LONGEST_WAIT = 900  # seconds
SETTLING = (1, 3, 8, 18)  # seconds between looks for a write whose reply was lost
_WORTH_SAYING = 2  # seconds


class StoppedError(VaultError):
    """Nothing more can be sent in this run."""


class FailedError(VaultError):
    """One request failed; others may still succeed."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class UncertainError(FailedError):
    """The request may have been carried out all the same."""


class Service(NamedTuple):
    name: str
    token_variables: tuple[str, ...]
    pace: float  # seconds between requests


class Caller:
    """Runs the calls of a client library that was given `http`, and judges their failures by its traffic."""

    def __init__(self, service: Service, observer: Observer, sleep: Sleep) -> None:
        self.token = _token(*service.token_variables)
        self._stand_in = _stand_in(f"VK_{service.name.upper()}_URL")
        self._service, self._observer, self._sleep = service, observer, sleep
        self._last = 0.0
        self._has_waited = False
        self._reply: httpx.Response | None = None
        self.http = httpx.Client(
            trust_env=not self._stand_in, event_hooks={"request": [self._before], "response": [self._after]}
        )

    def call(self, request: Callable[[], T], *, repeatable: bool = True) -> T:
        """A request that is not `repeatable` is tried again only when it surely did nothing."""
        attempt = 0
        while True:
            attempt += 1
            self._reply = None
            try:
                return request()
            except Exception as error:  # each library has its own, and one for a reply that it cannot read
                failure, wait = self._judge(error)
            if isinstance(failure, UncertainError) and not repeatable:
                raise failure
            if attempt == ATTEMPTS:
                raise failure
            pause = 2 ** (attempt - 1) if wait is None else wait
            if pause >= _WORTH_SAYING:
                self._observer.waiting(f"Trying {self._service.name} again in {pause:.0f} s")
            self._sleep(pause)

    def once(self, write: Callable[[], T], find: Callable[[], T | None]) -> T:
        """Make a write that must not happen twice. After a lost reply, `find` looks for its result."""
        attempt = 0
        while True:
            attempt += 1
            try:
                return self.call(write, repeatable=False)
            except UncertainError:
                if (found := self._look(find)) is not None:
                    return found
                if attempt == ATTEMPTS:
                    raise

    def look_back(self, find: Callable[[], T | None]) -> T | None:
        """Look for what an earlier run may have written. One full wait has let all such writes settle."""
        found = find()
        return found if found is not None or self._has_waited else self._look(find)

    def _look(self, find: Callable[[], T | None]) -> T | None:
        """A service may still be working on a write, or list it late, so one miss proves nothing."""
        self._observer.waiting(
            f"A reply was lost: looking in {self._service.name} for up to {sum(SETTLING)} s"
        )
        for pause in SETTLING:
            self._sleep(pause)
            if (found := find()) is not None:
                return found
        self._has_waited = True
        return None

    def _before(self, request: httpx.Request) -> None:
        if self._stand_in:
            address = httpx.URL(self._stand_in)
            request.url = request.url.copy_with(scheme=address.scheme, host=address.host, port=address.port)
        if (early := self._last + self._service.pace - time.monotonic()) > 0:
            self._sleep(early)
        self._last = time.monotonic()

    def _after(self, response: httpx.Response) -> None:
        response.read()
        self._reply = response

    def _judge(self, error: Exception) -> tuple[VaultError, float | None]:
        """What to raise when patience ends, and how long to wait. Raises at once what no wait can mend."""
        name, reply = self._service.name, self._reply
        if reply is None:
            cause = error if isinstance(error, httpx.RequestError) else error.__context__
            if isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
                return StoppedError(f"cannot reach {name}: {self._clean(cause)}. Try again later."), None
            if isinstance(cause, httpx.RequestError):
                return UncertainError(f"{name}'s reply did not arrive. Run the command again."), None
            raise error
        status = reply.status_code
        if status == 401:
            raise StoppedError(f"{name} refused the token. Make a new one, and export it.") from None
        if status in (429, 529):
            wait = _retry_after(reply)
            if wait is not None and wait > LONGEST_WAIT:
                raise StoppedError(f"{name} asks to wait {wait / 60:.0f} minutes. Try again then.") from None
            return StoppedError(f"{name} keeps limiting our requests. Try again later."), wait
        if reply.is_success:
            return UncertainError(f"{name}'s reply could not be read. Run the command again."), None
        said = f"{name} answered {status}: {self._clean(_message(reply))}"
        if status >= 500:
            return UncertainError(said, status), _retry_after(reply)
        if status == 409:
            return FailedError(said, status), None
        raise FailedError(said, status) from None

    def _clean(self, said: object) -> str:
        return one_line(str(said).replace(self.token, PLACEHOLDER), 300)


def _message(reply: httpx.Response) -> object:
    with suppress(ValueError, AttributeError):
        return reply.json().get("message") or reply.json().get("error") or reply.text
    return reply.text


def _retry_after(reply: httpx.Response) -> float | None:
    if (header := reply.headers.get("retry-after", "")).isdecimal():
        return float(header)
    with suppress(ValueError, TypeError, KeyError):
        return max(0.0, float(reply.json()["error_extra"]["retry_after"]))  # Todoist says it in the body
    return None
