"""Both services always point at a stand-in, so no test can reach a real one."""

import socket
from types import SimpleNamespace

import pytest

from tests.vault_kit.send.fake_notion import Notion
from tests.vault_kit.send.fake_todoist import Todoist
from tests.vault_kit.send.loopback import TOKEN
from vault_kit.send import caller


@pytest.fixture(autouse=True)
def only_loopback(home, monkeypatch, notion, todoist):
    look_up = socket.getaddrinfo

    def guarded(host, *rest, **options):
        assert host == "127.0.0.1"
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    """A sleep then comes before every request, however slow the machine. Tests crash a run in that sleep."""
    monkeypatch.setattr(caller, "time", SimpleNamespace(monotonic=lambda: 0.0))


def _serving(service, monkeypatch, address, token):
    monkeypatch.setenv(address, service.url)
    monkeypatch.setenv(token, TOKEN)
    yield service
    service.stop()
    assert service.refused == []
    assert service.too_early == 0


@pytest.fixture
def notion(home, monkeypatch):
    yield from _serving(Notion(), monkeypatch, "VK_NOTION_URL", "NOTION_TOKEN")


@pytest.fixture
def todoist(home, monkeypatch):
    yield from _serving(Todoist(), monkeypatch, "VK_TODOIST_URL", "TODOIST_API_TOKEN")
