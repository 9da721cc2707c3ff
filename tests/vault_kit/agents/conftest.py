import time

import pytest

from tests.vault_kit.agents.logs import new_vault


@pytest.fixture
def vault(tmp_path):
    with new_vault(tmp_path / "vault") as opened:
        yield opened


@pytest.fixture
def time_zone():
    """Set the process's time zone, in POSIX form."""
    if not hasattr(time, "tzset"):
        pytest.skip("the time zone cannot be set here")
    with pytest.MonkeyPatch.context() as patch:
        yield lambda zone: (patch.setenv("TZ", zone), time.tzset())
    time.tzset()
