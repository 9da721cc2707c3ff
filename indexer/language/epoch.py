"""Local times and seconds since 1970, for any year. Windows itself converts only those from 1970 to 3000."""

import os
from datetime import datetime, timedelta, tzinfo


def epoch_seconds(at: datetime) -> float:
    shift = _shift(at.year)
    return (at + shift).timestamp() - shift.total_seconds() if shift else at.timestamp()


def from_epoch(seconds: float, zone: tzinfo | None = None) -> datetime:
    shift = _shift(1970 + seconds / 31_556_952)
    at = datetime.fromtimestamp(seconds + shift.total_seconds(), zone)
    return at - shift if shift else at  # even subtracting nothing forgets which of a repeated hour it is


def in_local_zone(at: datetime) -> datetime:
    shift = _shift(at.year)
    return (at + shift).astimezone() - shift if shift else at.astimezone()


def _shift(year: float) -> timedelta:
    """What leads to a year that the system knows. The calendar repeats after 400 years."""
    is_known = os.name != "nt" or 1971 <= year < 3000
    return timedelta() if is_known else timedelta(days=146_097) * ((2371 - year) // 400)
