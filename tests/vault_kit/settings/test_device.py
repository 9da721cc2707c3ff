import os
import re

import pytest

from indexer.errors import VaultError
from vault_kit.settings.device import config_folder, device_id, device_settings, save_settings


def test_the_id_is_made_once_and_can_be_set(monkeypatch):
    assert re.fullmatch(r"[\w-]+-[0-9a-f]{6}", device_id()) and device_id() == device_id()
    monkeypatch.setenv("MEMORY_SYNC_DEVICE_ID", "../Ann's laptop")
    assert device_id() == "Ann-s-laptop"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_keeps_comments_and_other_keys(encoding):
    config_folder().mkdir()
    path = config_folder() / "config.toml"
    path.write_bytes('# café\r\nrole = "x"\r\n[reviewer]\r\nmodel = "m"\r\n'.encode(encoding))
    save_settings({"role": None, "reviewer": {"command": ["a"]}})
    assert device_settings() == {"reviewer": {"model": "m", "command": ["a"]}}
    assert "# café" in path.read_text("utf-8")


@pytest.mark.parametrize("text", ["role = ", "version = 2"])
def test_settings_that_cannot_be_read_are_not_overwritten(text):
    config_folder().mkdir()
    (config_folder() / "config.toml").write_text(text)
    with pytest.raises(VaultError, match=r"config\.toml"):
        save_settings({"role": "publisher"})
    assert (config_folder() / "config.toml").read_text() == text


def test_what_a_killed_save_left_behind_goes_with_a_later_one():
    save_settings({"role": "publisher"})
    old, young, theirs = (config_folder() / f".vk-{name}.tmp" for name in ("0" * 12, "1" * 12, "notes"))
    for file in (old, young, theirs):
        file.write_text("x")
        os.utime(file, None if file == young else (0, 0))
    save_settings({"role": "contributor"})
    assert [file.exists() for file in (old, young, theirs)] == [False, True, True]
