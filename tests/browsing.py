"""Fixtures that drive real Chromium, and that run the site on loopback."""

import shutil
import threading
from contextlib import contextmanager

import httpx
import pytest

from tests.support import PATIENCE
from vault_kit.serve.web.access import Access
from vault_kit.serve.web.server import listen, server
from vault_kit.snapshot.snapshot import Snapshot

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A page on which any script error fails the test."""
    errors = []
    page = browser.new_page(viewport={"width": 1200, "height": 800}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


@contextmanager
def serving(root, **access):
    """A client of the site, which runs on a free port."""
    vault = Snapshot(str(root), confined=True)
    with listen("127.0.0.1", 0) as listener, server(vault, Access(**access)) as running:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=PATIENCE) as client:
                yield client
        finally:
            running.should_exit = True
            thread.join()
