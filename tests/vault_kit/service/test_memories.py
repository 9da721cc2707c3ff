"""Memory's operations, through a front end."""

from tests.support import vk_in_process


def test_the_state_is_shown_for_the_project_that_it_was_noted_under(make_vault, tmp_path, monkeypatch):
    root = make_vault({"vault-kit.toml": 'layout = "default"\n'})
    (tmp_path / "heron/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "heron")
    vk_in_process(root, "memory", "state", "--project", ".", "--task", "Load test")
    assert vk_in_process(root, "memory", "state", "--project", ".").stdout == "- Task (heron): Load test\n"
