"""A deck's statistics."""

from datetime import date
from math import ceil

from markupsafe import Markup
from starlette.responses import Response

from initquiz.charts.svg.inline import to_inline
from initquiz.store.statistics import MASTERED_DAYS
from initquiz.study.decks.shelf import Shelved
from initquiz.study.exam.history import past_exams
from initquiz.study.library import Library
from initquiz.study.progress.stats import Stats, stats_of
from initquiz.web.routing import PRACTICE, Pages
from initquiz.web.visit import Visit

pages = Pages(PRACTICE)

_WEEKS = 26
_SHADES = 3


@pages.get("/deck/{deck:int}/progress")
def progress(visit: Visit) -> Response:
    shelved = visit.deck
    return visit.page(
        "progress.html", shelved=shelved, progress=progress_in(visit.library, shelved)
    )


def progress_in(library: Library, shelved: Shelved) -> dict[str, object]:
    stats = stats_of(library, [shelved])
    return {
        "stats": stats,
        "forecast": Markup(to_inline(stats.forecast_chart)),
        "calendar": _calendar(stats),
        "past": past_exams(library, shelved.id),
        "mastered_days": MASTERED_DAYS,
    }


def _calendar(stats: Stats) -> list[tuple[int, int, int]]:
    """Each day from a Monday on, with its answers and its shade."""
    first = stats.today - date.fromordinal(stats.today).weekday() - 7 * (_WEEKS - 1)
    counts = {day: stats.answers_by_day.get(day, 0) for day in range(first, stats.today + 1)}
    busiest = max(counts.values()) or 1
    return [(day, count, ceil(count / busiest * _SHADES)) for day, count in counts.items()]
