"""What home tells the learner, between the decks and the map."""

from initquiz.language import tr, tr_count
from initquiz.prose.spans import Line
from initquiz.prose.terminal import render
from initquiz.study import phrases
from initquiz.study.home_phrases import end_of_the_day
from initquiz.study.progress.mistakes import Mistake
from initquiz.study.review.today import DeckOverview, Overview
from initquiz.tui.layout import offer, paragraph


def advice_lines(overview: Overview, with_more: DeckOverview | None, width: int) -> list[Line]:
    """`with_more` is the deck under the cursor, if it has more cards to give today."""
    decks = overview.decks
    if not decks:
        empty = tr("The library is empty. Press **a** to add a card, or **i** to import a file.")
        return render(empty, width)
    if not any(deck.last_studied for deck in decks):
        advice = tr(
            "Press **Enter** to start, **t** to test out of what you know, or **a** to add a card. "
            "Each question draws fresh numbers, and numpy measures the answer."
        )
        return render(advice, width)
    done = end_of_the_day(overview)
    lines = paragraph(done.text, width, done.role) if done else []
    return lines + ([offer("n", phrases.more(with_more.backlog), "more")] if with_more else [])


def mistake_lines(worst: Mistake, width: int) -> list[Line]:
    drill = offer("m", tr("Drill this mistake"), "drill_mistake")
    return [*render(phrases.worst(worst), width), drill]


def doubt_lines(cards: int, width: int) -> list[Line]:
    words = tr_count(
        cards,
        "{count} studied card changed too much to be recognised.",
        "{count} studied cards changed too much to be recognised.",
    )
    return [*render(words, width), offer("h", tr("Link history"), "link")]
