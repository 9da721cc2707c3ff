"""Calling a service patiently: pacing, waiting when told to, and never repeating a write blindly."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import httpx

from indexer.errors import VaultError
from vault_kit.changes.prose import one_line

T = TypeVar("T")
Sleep = Callable[[float], None]
ATTEMPTS = 6
LONGEST_WAIT = 900  # seconds
SETTLING = (1, 3, 8, 18)  # seconds between looks for a write whose reply was lost


class StoppedError(VaultError):
    """Nothing more can be sent in this run."""


class FailedError(VaultError):
    """One request failed; others may still succeed."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class UncertainError(FailedError):
    """The request may have been carried out all the same."""


class Caller:
    """Runs the calls of a client library that was given `http`, and judges their failures by its traffic."""

    def __init__(self, service: str, token: str, *, stand_in: str, pace: float, sleep: Sleep) -> None:
        self.sleep = sleep
        self._service, self._token, self._stand_in, self._pace = service, token, stand_in, pace
        self._last = 0.0
        self._has_waited = False
        self._reply: httpx.Response | None = None
        self.http = httpx.Client(
            trust_env=not stand_in, event_hooks={"request": [self._before], "response": [self._after]}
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
            self.sleep(2 ** (attempt - 1) if wait is None else wait)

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
        for pause in SETTLING:
            self.sleep(pause)
            if (found := find()) is not None:
                return found
        self._has_waited = True
        return None

    def _before(self, request: httpx.Request) -> None:
        if self._stand_in:
            address = httpx.URL(self._stand_in)
            request.url = request.url.copy_with(scheme=address.scheme, host=address.host, port=address.port)
        if (early := self._last + self._pace - time.monotonic()) > 0:
            self.sleep(early)
        self._last = time.monotonic()

    def _after(self, response: httpx.Response) -> None:
        response.read()
        self._reply = response

    def _judge(self, error: Exception) -> tuple[VaultError, float | None]:
        """What to raise when patience ends, and how long to wait. Raises at once what no wait can mend."""
        name, reply = self._service, self._reply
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
        return one_line(str(said).replace(self._token, "REDACTED"), 300)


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
