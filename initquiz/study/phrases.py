"""Wording that the app and plain mode share."""

import re
from pathlib import PurePath

from initquiz.cards.question import Field, Question
from initquiz.cards.verdict import Mark
from initquiz.deck.masks import split_address
from initquiz.expr.spelling import rounded
from initquiz.language import tr, tr_count, translatable
from initquiz.prose.inspection import media_in
from initquiz.prose.terminal import glimpse
from initquiz.schedule.memory import Memory
from initquiz.schedule.model import Rating
from initquiz.study.decks.topics import TopicProgress
from initquiz.study.progress.mistakes import Mistake
from initquiz.study.progress.stats import Stats
from initquiz.study.review.summary import Summary
from initquiz.study.review.testing_out import Placed
from initquiz.study.review.today import Overview

_STATES = {
    "new": translatable("new"),
    "learning": translatable("learning"),
    "review": translatable("review"),
    "suspended": translatable("suspended"),
}
_LINK = re.compile(r"!?\[[^\[\]]*+\]\([^()]*+\)")
_LONGEST = 200
_DAYS_IN_A_MONTH = 30.4
_DAYS_IN_A_YEAR = 365.25


def rating_name(rating: Rating) -> str:
    return (tr("Again"), tr("Hard"), tr("Good"), tr("Easy"))[rating - 1]


def short_interval(days: int) -> str:
    if days == 0:
        return tr("soon")
    if days < 2 * _DAYS_IN_A_MONTH:
        return tr("{days}d", days=days)
    if days < 2 * _DAYS_IN_A_YEAR:
        return tr("{months}mo", months=round(days / _DAYS_IN_A_MONTH))
    return tr("{years}y", years=rounded(days / _DAYS_IN_A_YEAR, 2))


def duration(seconds: float) -> str:
    if seconds < 60:
        return tr("{seconds} s", seconds=round(seconds))
    if seconds < 2 * 3600:
        return tr("{minutes} min", minutes=round(seconds / 60))
    return tr("{hours:,} h", hours=round(seconds / 3600))


def outcome_of(mark: Mark) -> str:
    if mark.right:
        return tr("Right")
    return tr("Wrong") if mark.read_as or mark.feedback else tr("No answer")


def measurement(field: Field, value: float) -> str:
    return tr("numpy measured {value}", value=f"{rounded(value)} {field.unit}".strip())


def round_result(summary: Summary) -> str:
    return tr(
        "{right} of {cards} right at the first try, in {time}",
        right=summary.right_at_once,
        cards=summary.cards,
        time=duration(summary.seconds),
    )


def whats_next(overview: Overview) -> str:
    if any(deck.goal and not deck.plan for deck in overview.decks):
        return ""  # Nothing is known until today's plan is solved.
    if left := sum(deck.due + deck.new for deck in overview.decks):
        return tr_count(
            left, "{count} card is left for today.", "{count} cards are left for today."
        )
    if waiting := sum(deck.backlog for deck in overview.decks):
        return backlog(waiting)
    if any(deck.goal and deck.goal.day > overview.today + 1 for deck in overview.decks):
        return tr("Your plan goes on tomorrow.")
    coming = [deck.next_due for deck in overview.decks if deck.next_due]
    day = min((day for day, _ in coming), default=0)
    count = sum(cards for due, cards in coming if due == day)
    if day == overview.today + 1:
        return tr_count(count, "{count} card is due tomorrow.", "{count} cards are due tomorrow.")
    if any(deck.new_tomorrow for deck in overview.decks):
        return tr("New cards follow tomorrow.")
    if not coming:
        return tr("No card is scheduled.")
    return tr_count(
        count,
        "{count} card is due in {days} days.",
        "{count} cards are due in {days} days.",
        days=day - overview.today,
    )


def missed_again(*, is_graded: bool) -> str:
    return tr("Missed twice.") if is_graded else tr("Missed it again?")


def backlog(cards: int) -> str:
    return tr_count(
        cards,
        "{count} more card is due. New cards wait until you have caught up.",
        "{count} more cards are due. New cards wait until you have caught up.",
    )


def next_topic(topic: TopicProgress) -> str:
    """As Markdown."""
    return tr("The next new cards are from **{topic}**.", topic=topic.shown)


def more(backlog: int) -> str:
    return tr("More reviews") if backlog else tr("More new cards")


def asked_and_answer(question: Question) -> tuple[str, str]:
    return _in_brief(question.text), answer_in_brief(question)


def answer_in_brief(question: Question) -> str:
    """Where it has no words, the name of the file that the card is about."""
    card, paths = question.card, media_in(question.text) or media_in(question.answer)
    if not paths:
        return _in_brief(question.answer)
    if card.note.kind == "occlusion":
        return f"{PurePath(split_address(paths[-1])[0]).name} {card.label}"
    return _in_brief(_LINK.sub("", question.answer)) or PurePath(paths[0]).name


def placed(result: Placed) -> list[str]:
    if not result.cards:
        return [tr("No topic was passed, so nothing has changed.")]
    sentences = [
        tr_count(
            result.cards,
            "You skip {count} new card. It comes up for a first review within two weeks.",
            "You skip {count} new cards. They come up for a first review over two weeks.",
        )
    ]
    if result.is_cut_short:
        sentences.append(tr("Some topics were not reached. Test out again to go on with them."))
    return sentences


def new_again(cards: int) -> str:
    if not cards:
        return tr("No passed card is waiting for its first review.")
    return tr_count(cards, "{count} card is new again.", "{count} cards are new again.")


def state_name(memory: Memory) -> str:
    if memory.is_leech and not memory.suspended:
        return tr("leech")
    return tr(_STATES[memory.state])


def streak(days: int) -> str:
    return tr("{days}-day streak", days=days) if days else ""


def worst(mistake: Mistake) -> str:
    """As Markdown."""
    title = mistake.title
    if mistake.made_this_week:
        return tr_count(
            mistake.made_this_week,
            "Your most frequent mistake: **{title}**, once this week",
            "Your most frequent mistake: **{title}**, {count} times this week",
            title=title,
        )
    return tr("Your most frequent mistake: **{title}**", title=title)


def brought_forward(count: int) -> str:
    if not count:
        return tr("They are due already, or not yet studied.")
    return tr_count(count, "{count} card is now due today.", "{count} cards are now due today.")


def frequency(mistake: Mistake) -> str:
    return tr("{made} of {chances} times", made=mistake.made, chances=mistake.chances)


def figures(stats: Stats) -> list[tuple[str, str]]:
    return [
        (tr("Learned"), f"{stats.learned:,} / {stats.cards:,}"),
        (tr("Due today"), f"{stats.forecast[0]:,}"),
        (tr("Suspended"), f"{stats.suspended:,}"),
        (tr("Reviews"), f"{stats.reviews:,}"),
        (tr("Time studied"), duration(stats.seconds)),
        (tr("Days studied"), f"{len(stats.answers_by_day):,}"),
        (
            tr("True retention, 30 days"),
            "–" if stats.retention is None else f"{stats.retention:.0%}",
        ),
    ]


def exam_in(days: int) -> str:
    if days <= 1:
        return tr("exam tomorrow") if days else tr("exam today")
    return tr("exam in {days} days", days=days)


def _in_brief(markdown: str) -> str:
    return glimpse(markdown, _LONGEST)
