"""A heat map of the days: a column a week, and a row a weekday."""

import math
from collections.abc import Mapping
from datetime import date

from initquiz.language import tr
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.study.weekdays import weekday_names

# By size as well as by colour.
_SHADES = (Span("· ", "faint"), Span("▪ ", "good"), Span("■ ", "good"), Span("█▌", "good"))
_GUTTER = 4
_MOST_WEEKS = 53


def calendar_lines(counts: Mapping[int, int], today: int, width: int) -> list[Line]:
    """From the week of the first answer, or as far back as fits. Nothing if that shows none."""
    monday = today - date.fromordinal(today).weekday()
    weeks_studied = max(math.ceil((monday - min(counts, default=today)) / 7), 0) + 1
    weeks = min(weeks_studied, (width - _GUTTER) // 2, _MOST_WEEKS)
    first = monday - 7 * (weeks - 1)
    busiest = max((count for day, count in counts.items() if first <= day <= today), default=0)
    if not busiest:
        return []
    lines = [[Span(" " * _GUTTER + _months(first, weeks), "muted")]]
    for weekday, name in enumerate(weekday_names()):
        days = range(first + weekday, today + 1, 7)
        shades = (_SHADES[math.ceil(counts.get(day, 0) / busiest * 3)] for day in days)
        lines.append([*fit([Span(name * (weekday % 2 == 0), "muted")], _GUTTER), *shades])
    return lines


def _months(first: int, weeks: int) -> str:
    names = tr("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()
    row = ""
    for week in range(weeks):
        monday = date.fromordinal(first + 7 * week)
        name = names[monday.month - 1]
        # The first column is named too, unless the next month is about to need the room.
        is_named = monday.day <= 7 or (week == 0 and (monday.day <= 14 or weeks <= 2))
        if is_named and cells(row) <= 2 * week <= max(2 * weeks - cells(name), 0):
            row += " " * (2 * week - cells(row)) + name
    return row
