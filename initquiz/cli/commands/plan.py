import sys
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import click

from initquiz.cli import options
from initquiz.cli.output import json_number, print_json, progress, say, tell
from initquiz.cli.session import chosen_decks, opened_library
from initquiz.errors import UserError
from initquiz.language import tr, tr_count
from initquiz.schedule.days import iso_date
from initquiz.study import phrases
from initquiz.study.decks.lookup import require_tag
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library
from initquiz.study.planning import plans
from initquiz.study.planning.dates import AmbiguousDateError, parse_exam_date
from initquiz.study.planning.goals import DayPlan, Goal, goal_of
from initquiz.study.review.today import overview


class _Planned(NamedTuple):
    shelved: Shelved
    goal: Goal
    plan: DayPlan
    cards_today: int


@click.command("plan", epilog='Example: initquiz plan weight-init --date "20 Feb" --minutes 15')
@options.optional_deck_argument
@click.option("--date", "typed_date", metavar="DATE", help="The day of the exam.")
@click.option("--minutes", metavar="M", help="The minutes that you have each day.")
@click.option("--tag", metavar="TAG", help='Plan only for the cards with this tag; "" for all.')
@click.option("--clear", is_flag=True, help="Drop the plan, and go on with ordinary scheduling.")
@options.json_option
@options.lang_option
def command(
    deck: str | None,
    typed_date: str | None,
    minutes: str | None,
    tag: str | None,
    clear: bool,
    as_json: bool,
) -> None:
    """Set or show the plan that gives the most recall on the day of an exam."""
    changes = any(value is not None for value in (typed_date, minutes, tag))
    if clear and changes:
        raise click.UsageError("--clear takes no date, minutes or tag.")
    with opened_library() as library:
        shelf = [shelved for shelved in chosen_decks(library, deck) if not shelved.missing]
        if changes:
            _set(library, shelf, typed_date, minutes, tag)
        for shelved in shelf if clear else ():
            plans.set_goal(library, shelved, None)
        planned = _solved(library, shelf)
        if as_json:
            print_json(
                {**_described(planned), "decks": {p.shelved.id: _described([p]) for p in planned}}
            )
        elif not planned:
            say(tr("No exam is planned. Set one with --date and --minutes."))
        else:
            for each in planned:
                _print(library, each)


def _set(
    library: Library,
    shelf: Sequence[Shelved],
    typed_date: str | None,
    typed_minutes: str | None,
    tag: str | None,
) -> None:
    day = None if typed_date is None else _exam_day(typed_date, library.today)
    minutes = None if typed_minutes is None else plans.parse_minutes(typed_minutes)
    if tag:
        shelf = require_tag(library, shelf, tag)
    before = {shelved.number: goal_of(library, shelved) for shelved in shelf}
    if day is None or minutes is None:
        shelf = [shelved for shelved in shelf if before[shelved.number]]
        if not shelf:
            raise click.UsageError("A new plan needs both --date and --minutes.")
    sizes = [deck.cards for deck in overview(library, shelf).decks]
    if not any(sizes):
        raise UserError(tr("There is no card to plan for."))
    for shelved, share in zip(shelf, plans.shares_of(minutes or 0, sizes), strict=True):
        old = before[shelved.number] or Goal(0, 0)
        new_tag = old.tag if tag is None else tag or None
        goal = Goal(day or old.day, share if minutes else old.minutes, new_tag)
        plans.set_goal(library, shelved, goal if share else None)


def _exam_day(typed: str, today: int) -> int:
    while True:
        try:
            return parse_exam_date(typed, date.fromordinal(today)).toordinal()
        except AmbiguousDateError as error:
            if not sys.stdin.isatty():
                raise
            tell(str(error))
            typed = click.prompt(tr("Exam date"))


def _solved(library: Library, shelf: Sequence[Shelved]) -> list[_Planned]:
    planned = []
    with progress(tr("Planning")) as report:
        for done, shelved in enumerate(shelf):
            report(done, len(shelf))
            goal, plan = goal_of(library, shelved), plans.todays_plan(library, shelved)
            if goal and plan:
                (deck,) = overview(library, [shelved]).decks
                planned.append(_Planned(shelved, goal, plan, deck.due + deck.new))
    return planned


def _described(planned: Sequence[_Planned]) -> dict[str, object]:
    if not planned:
        return {"date": None, "minutes": None, "today": 0, "recall": None}
    cards = sum(p.plan.cards for p in planned) or 1
    return {
        "date": iso_date(min(p.goal.day for p in planned)),
        "minutes": json_number(round(sum(p.goal.minutes for p in planned), 2)),
        "tag": planned[0].goal.tag,
        "today": sum(p.cards_today for p in planned),
        "recall": sum(p.plan.recall * p.plan.cards for p in planned) / cards,
        "recall_without_plan": sum(p.plan.recall_without_plan * p.plan.cards for p in planned)
        / cards,
        "unseen": sum(p.plan.unseen_at_exam for p in planned),
    }


def _print(library: Library, planned: _Planned) -> None:
    shelved, goal, plan, cards_today = planned
    facts = [
        f"{iso_date(goal.day)}, {phrases.exam_in(goal.day - library.today)}",
        tr("{minutes:g} min a day", minutes=round(goal.minutes, 1)),
        tr("tag {tag}", tag=goal.tag) if goal.tag else "",
    ]
    say(f"{shelved.deck.title}: {' · '.join(filter(None, facts))}")
    say(
        "  "
        + tr_count(
            cards_today, "{count} card is left for today.", "{count} cards are left for today."
        )
    )
    recall = tr(
        "Predicted recall on the day: {planned:.0%} with the plan, {usual:.0%} without.",
        planned=plan.recall,
        usual=plan.recall_without_plan,
    )
    say(f"  {recall}")
    if shortfall := phrases.shortfall(plan):
        say(f"  {shortfall}")
    say(f"  {phrases.minutes_needed(plans.minutes_for_targets(library, shelved, goal))}")
