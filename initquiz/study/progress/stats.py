"""Progress, the forecast and the mistakes."""

from collections.abc import Sequence
from typing import NamedTuple

from initquiz.lab.chart import Chart, Series
from initquiz.language import tr
from initquiz.schedule.days import streak
from initquiz.store import statistics, tallies
from initquiz.study.decks.shelf import Shelved
from initquiz.study.decks.topics import TopicProgress, topics_of
from initquiz.study.library import Library
from initquiz.study.progress.mistakes import Mistake, mistakes_in
from initquiz.study.review.today import answers_by_day, recent_recall

FORECAST_DAYS = 30


class Stats(NamedTuple):
    today: int
    cards: int
    learned: int
    suspended: int
    reviews: int  # Rated attempts, ever.
    seconds: float
    streak: int
    retention: float | None  # Of the last month's reviews after a day or more, the share passed.
    answers_by_day: dict[int, int]
    forecast: list[int]  # The cards due on each day from today, which includes the overdue.
    topics: list[TopicProgress]
    mistakes: list[Mistake]

    @property
    def forecast_chart(self) -> Chart:
        days = tuple(map(float, range(len(self.forecast))))
        series = Series("", days, tuple(map(float, self.forecast)))
        return Chart("bars", tr("Due in the next 30 days"), (series,), tr("day"))


def stats_of(library: Library, shelf: Sequence[Shelved]) -> Stats:
    today = library.today
    ids = {shelved.id for shelved in shelf}
    forecast = [0] * FORECAST_DAYS
    topics = [topic for shelved in shelf for topic in topics_of(library, shelved)]
    with library.db.read() as tx:
        days = [tally for tally in tallies.day_tallies(tx) if tally.deck in ids]
        suspended = sum(statistics.suspended(tx, shelved.number) for shelved in shelf)
        for shelved in shelf:
            due = statistics.due_by_day(tx, range(today + FORECAST_DAYS), shelved.number)
            for day, count in due.items():
                forecast[max(day - today, 0)] += count
    answers = answers_by_day(days)
    return Stats(
        today,
        sum(topic.cards for topic in topics),
        sum(topic.learned for topic in topics),
        suspended,
        sum(tally.rated for tally in days),
        sum(tally.ms for tally in days) / 1000,
        streak(answers, today),
        recent_recall(days, today),
        answers,
        forecast,
        topics,
        mistakes_in(library, shelf),
    )
