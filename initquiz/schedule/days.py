"""Study days, which are counted as date ordinals."""

from collections.abc import Container
from datetime import date, datetime, timedelta


def study_day(local_time: datetime, starts_at_hour: int) -> int:
    """The day that `local_time` belongs to, by the wall clock, so daylight saving moves none."""
    return (local_time.replace(tzinfo=None) - timedelta(hours=starts_at_hour)).toordinal()


def iso_date(day: int) -> str:
    return date.fromordinal(day).isoformat()


def streak(studied: Container[int], today: int) -> int:
    """The days in a row. One that ended yesterday still stands, since today is not over."""
    last = today if today in studied else today - 1
    length = 0
    while last - length in studied:
        length += 1
    return length
