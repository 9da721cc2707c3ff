"""Both services always point at a stand-in, so no test can reach a real one."""

import socket

import pytest

from tests.vault_kit.send.fake_notion import Notion
from tests.vault_kit.send.fake_todoist import Todoist
from tests.vault_kit.send.loopback import TOKEN


@pytest.fixture(autouse=True)
def only_loopback(home, monkeypatch, notion, todoist):
    look_up = socket.getaddrinfo

    def guarded(host, *rest, **options):
        assert host == "127.0.0.1"
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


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
