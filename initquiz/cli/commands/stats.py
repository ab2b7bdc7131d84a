from collections import Counter

import click

from initquiz.cli import options
from initquiz.cli.output import print_json, print_table, say
from initquiz.cli.session import chosen_decks, opened_library
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.schedule.days import iso_date
from initquiz.study import phrases
from initquiz.study.progress.stats import Stats, stats_of

_WEEK_DAYS = 7


@click.command("stats", epilog="Example: initquiz stats weight-init")
@options.optional_deck_argument
@options.json_option
@options.lang_option
def command(deck: str | None, as_json: bool) -> None:
    """Show progress, the forecast and your most frequent mistakes."""
    with opened_library() as library:
        stats = stats_of(library, chosen_decks(library, deck))
    if as_json:
        print_json(_described(stats))
    else:
        _print(stats)


def _described(stats: Stats) -> dict[str, object]:
    made: Counter[str] = Counter()
    chances: Counter[str] = Counter()
    for mistake in stats.mistakes:
        made[mistake.trap.name] += mistake.made
        chances[mistake.trap.name] += mistake.chances
    return {
        "cards": stats.cards,
        "learned": stats.learned,
        "suspended": stats.suspended,
        "due": stats.forecast[0],
        "reviews": stats.reviews,
        "seconds": stats.seconds,
        "streak": stats.streak,
        "retention": stats.retention,
        "forecast": stats.forecast,
        "days": {iso_date(day): count for day, count in sorted(stats.answers_by_day.items())},
        "topics": [
            {"title": plain(t.shown), "cards": t.cards, "learned": t.learned, "mastery": t.mastery}
            for t in stats.topics
        ],
        "mistakes": dict(made.most_common()),
        "chances": chances,
    }


def _print(stats: Stats) -> None:
    week = " ".join(map(str, stats.forecast[1 : _WEEK_DAYS + 1]))
    print_table([*phrases.figures(stats), (tr("The next seven days"), week)])
    if topics := [topic for topic in stats.topics if topic.source]:
        say()
        rows = ((plain(t.shown), f"{t.learned}/{t.cards}", f"{t.mastery:.0%}") for t in topics)
        print_table([(tr("Topic"), tr("Learned"), tr("Mastery")), *rows])
    if stats.mistakes:
        say()
        print_table(
            [
                (tr("Mistake"), tr("Made"), ""),
                *((m.trap.name, phrases.frequency(m), plain(m.title)) for m in stats.mistakes),
            ]
        )
