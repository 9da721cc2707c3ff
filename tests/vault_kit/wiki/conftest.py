import pytest

from tests.vault_kit.wiki.bench import Bench


@pytest.fixture
def wiki(tmp_path):
    """An empty vault in the default layout, and a folder beside it for sources."""
    return Bench(tmp_path)
