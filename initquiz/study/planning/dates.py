"""Dates as people type them."""

import re
import unicodedata
from datetime import date, datetime, timedelta

from dateutil import parser

from initquiz.errors import UserError
from initquiz.language import tr

MAX_YEARS_AHEAD = 10

_DAYS_FROM_NOW = {"today": 0, "오늘": 0, "今日": 0, "tomorrow": 1, "내일": 1, "明日": 1}
_RELATIVE = re.compile(
    r"\+([0-9]{1,4})|(?:in |\+)?([0-9]{1,4}) ?"
    r"(?:days?|d|일 ?[후뒤]|日後|(weeks?|주 ?[후뒤]|週間後))"
)
_EAST_ASIAN = re.compile(r"(?:([0-9]{4}) ?[年년] ?)?([0-9]{1,2}) ?[月월] ?([0-9]{1,2}) ?[日일]?")


class AmbiguousDateError(UserError):
    """The date can be read in two ways, and should be asked for again."""


def parse_exam_date(typed: str, today: date) -> date:
    """Without a year, a date is the next one to come. One that is past is refused."""
    text = " ".join(unicodedata.normalize("NFKC", typed).lower().split())
    readings = sorted(_readings(text, today)) if len(text) < 60 else []
    if not readings:
        message = tr(
            "'{text}' is not a date. Write it as 2027-02-20 or 20 Feb.", text=typed.strip()
        )
        raise UserError(message)
    if readings[-1] < today:
        raise UserError(tr("{date} is in the past. Give the day of the exam.", date=readings[-1]))
    if len(readings) > 1:
        one, other = readings[-2:]
        raise AmbiguousDateError(
            tr("Do you mean {one} or {other}? Write it that way.", one=one, other=other)
        )
    if readings[0].year > today.year + MAX_YEARS_AHEAD:
        raise UserError(tr("A plan reaches at most {years} years ahead.", years=MAX_YEARS_AHEAD))
    return readings[0]


def _readings(text: str, today: date) -> set[date]:
    if text in _DAYS_FROM_NOW:
        return {today + timedelta(_DAYS_FROM_NOW[text])}
    if relative := _RELATIVE.fullmatch(text):
        return {today + timedelta(int(relative[1] or relative[2]) * (7 if relative[3] else 1))}
    month_first = bool(re.match("[0-9]{4}", text))
    if east_asian := _EAST_ASIAN.fullmatch(text):
        text, month_first = "/".join(filter(None, east_asian.groups())), True
    text = re.sub(r"(?<=[0-9])\. ?", "/", text.rstrip("."))
    orders = [(False, True)] if month_first else [(False, False), (True, False), (False, True)]
    found = {day for order in orders if (day := _parsed(text, today, *order))}
    # Of the ways to read 20/2/27, only those of the coming years are meant.
    near = {day for day in found if 0 <= day.year - today.year <= MAX_YEARS_AHEAD}
    return near or found


def _parsed(text: str, today: date, day_first: bool, year_first: bool) -> date | None:
    def with_default(year: int, month_and_day: int) -> date:
        default = datetime.combine(date(year, month_and_day, month_and_day), datetime.min.time())
        return parser.parse(
            text, default=default, dayfirst=day_first, yearfirst=year_first, ignoretz=True
        ).date()

    try:
        day = with_default(today.year, 1)
        if day != with_default(today.year, 3):
            return None  # Its day or its month was left out.
        return day if day >= today else with_default(today.year + 1, 1)
    except (ValueError, ArithmeticError):
        return None
