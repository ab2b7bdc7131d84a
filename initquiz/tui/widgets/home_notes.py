"""What home tells the learner, between the decks and the map."""

from initquiz.language import tr, tr_count
from initquiz.prose.spans import Line, Span
from initquiz.prose.terminal import render
from initquiz.prose.wrapping import wrap
from initquiz.study import phrases
from initquiz.study.deck_details import DeckDetails
from initquiz.study.home_phrases import end_of_the_day
from initquiz.study.progress.mistakes import Mistake
from initquiz.study.review.today import Overview
from initquiz.tui.layout import offer, paragraph


def advice_lines(overview: Overview, chosen: DeckDetails | None, width: int) -> list[Line]:
    """`chosen` is the deck under the cursor."""
    if chosen is None:
        empty = tr("The library is empty. Press **a** to add a card, or **i** to import a file.")
        return _with_keys(empty, width)
    if not any(deck.last_studied for deck in overview.decks):
        if not chosen.can_test_out:
            return _with_keys(tr("Press **Enter** to start, or **a** to add a card."), width)
        advice = tr(
            "Press **Enter** to start, **t** to test out of what you know, or **a** to add a card. "
            "Each question draws fresh numbers, and numpy measures the answer."
        )
        return _with_keys(advice, width)
    done = end_of_the_day(overview)
    lines = paragraph(done.text, width, done.role) if done else []
    if chosen.has_more:
        lines.append(offer("n", phrases.more(chosen.overview.backlog), "more"))
    return lines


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


def _with_keys(advice: str, width: int) -> list[Line]:
    """Its keys stand between **. The Markdown parser would slow the very first start."""
    parts = enumerate(advice.split("**"))
    return wrap([Span(part, "bold" if index % 2 else "") for index, part in parts], width)
