"""What home says of each deck and of the day, in the app and in the browser."""

from typing import Literal, NamedTuple

from initquiz.language import tr
from initquiz.study import phrases
from initquiz.study.decks.topics import TopicProgress
from initquiz.study.review.today import DeckOverview, Overview


class Fact(NamedTuple):
    text: str
    role: Literal["", "muted", "good", "warning bold", "accent bold"] = ""


def today_of(deck: DeckOverview) -> list[Fact]:
    if deck.goal and not deck.plan:
        return [Fact(tr("planning…"), "muted")]
    if not deck.due and not deck.new and not deck.backlog:
        has_cards = deck.cards and not deck.shelved.missing
        return [Fact(f"✓ {tr('done for today')}", "good")] if has_cards else []
    if deck.backlog:
        counted = tr("{count:,} of {all:,} due", count=deck.due, all=deck.due + deck.backlog)
    else:
        counted = tr("{count} due", count=deck.due)
    due = [Fact(counted, "warning bold")] if deck.due or deck.backlog else []
    new = [Fact(tr("{count} new", count=deck.new), "accent bold")] if deck.new else []
    minutes = Fact(tr("about {minutes} min", minutes=max(round(deck.minutes), 1)))
    return [*due, *new, minutes] if deck.due or deck.new else due


def progress_of(deck: DeckOverview) -> list[str]:
    recall = [] if deck.recall is None else [tr("recall {share:.0%}", share=deck.recall)]
    return [learned(deck.learned, deck.cards), *recall]


def progress_in(topic: TopicProgress) -> list[str]:
    return [learned(topic.learned, topic.cards), tr("mastery {share:.0%}", share=topic.mastery)]


def learned(count: int, cards: int) -> str:
    return tr("{learned:,} of {cards:,} learned", learned=count, cards=cards)


def end_of_the_day(overview: Overview) -> Fact | None:
    """None while any deck has cards for today."""
    if not (overview.decks and all(deck.is_done for deck in overview.decks)):
        return None
    is_behind = any(deck.backlog for deck in overview.decks)
    done = tr("That is today's limit.") if is_behind else tr("All done for today.")
    return Fact(f"{done} {phrases.whats_next(overview)}", "" if is_behind else "good")


def stage_names() -> dict[str, str]:
    return {"begun": tr("begun"), "learned": tr("all learned"), "mastered": tr("mastered")}
