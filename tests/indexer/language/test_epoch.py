from datetime import UTC, datetime

import pytest

from indexer.language.epoch import epoch_seconds, from_epoch, in_local_zone


@pytest.mark.parametrize("year", [1066, 1571, 1969, 1970, 2026, 3001, 9000])
def test_any_year_converts_on_any_system(year):
    at = datetime(year, 1, 1)
    assert from_epoch(epoch_seconds(at)) == at == in_local_zone(at).replace(tzinfo=None)
    seconds = (at - datetime(1970, 1, 1)).total_seconds()
    assert epoch_seconds(at.replace(tzinfo=UTC)) == seconds and from_epoch(seconds, UTC).year == year
