"""Every test runs with its own home, config and cache folders, and none of the user's settings."""

import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import unpack, write_files

settings.register_profile(
    "quick", max_examples=100, derandomize=True, deadline=None, database=None,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.load_profile("quick")

USER_VARIABLES = (
    "VK_", "XDG_", "OBSIDIAN_", "OPENCLAW_", "OPENCODE_", "CLAUDE", "CODEX_", "HERMES_", "GEMINI_", "MEMORY_",
    "DREAM_", "GIT_", "NOTION_", "TODOIST_", "GOOGLE_", "NO_COLOR", "TERM",
)  # fmt: skip


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(USER_VARIABLES)]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("VK_CACHE_DIR", str(folder / "vk-cache"))
    monkeypatch.setenv("VK_CONFIG_DIR", str(folder / "vk-config"))
    return folder


@pytest.fixture(autouse=True)
def quick_disk(home, monkeypatch):
    """No test can cut the power, so none waits for the disk, or for git's housekeeping."""
    monkeypatch.setattr(os, "fsync", os.fstat)  # which also fails on a closed file
    git = {"TEST_FSYNC": "0", "CONFIG_COUNT": "1", "CONFIG_KEY_0": "maintenance.auto", "CONFIG_VALUE_0": "0"}
    for name, value in git.items():
        monkeypatch.setenv(f"GIT_{name}", value)


@pytest.fixture
def make_vault(tmp_path):
    """Write {path: text or bytes} into a new folder and return that folder."""

    def make(files, name="vault"):
        return write_files(tmp_path / name, files)

    return make


@pytest.fixture
def shared_data(tmp_path):
    """Unpack an archive of the shared data, such as "vaults/kepano", and return the folder that holds it."""
    return lambda name: unpack(name, tmp_path / "data")
