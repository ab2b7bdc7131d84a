"""Moments, which are seconds since 1970, as the server's own clock shows them."""

from datetime import datetime

from initquiz.errors import UserError
from initquiz.language import tr


def spelled(moment: float) -> str:
    """With the zone, since a browser may be in another."""
    return f"{_local(moment):%Y-%m-%d %H:%M %Z}"


def as_typed(moment: float) -> str:
    """For an input of the type datetime-local."""
    return f"{_local(moment):%Y-%m-%dT%H:%M}"


def zone_at(moment: float) -> str:
    return f"{_local(moment):%Z}"


def read(typed: str) -> float:
    try:
        _local(moment := datetime.fromisoformat(typed).timestamp())
    except (ValueError, OverflowError, OSError):
        raise UserError(tr("Give a date and a time.")) from None
    return moment


def _local(moment: float) -> datetime:
    return datetime.fromtimestamp(moment).astimezone()
