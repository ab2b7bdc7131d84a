"""A deck on the home screen."""

from initquiz.prose.spans import Line, Span, fit
from initquiz.study import phrases
from initquiz.study.decks.shelf import trouble_with
from initquiz.study.home_phrases import progress_of, today_of
from initquiz.study.planning.phrases import prediction, shortfall
from initquiz.study.review.today import DeckOverview
from initquiz.tui.layout import joined, meter, paragraph, text


def deck_lines(deck: DeckOverview, today: int, width: int) -> list[Line]:
    left = min(width * 2 // 5, 34)
    rows = [
        ([text(deck.shelved.deck.title, "bold")], joined([Span(*fact)] for fact in today_of(deck))),
        (
            meter(deck.learned / max(deck.cards, 1), left),
            joined([Span(fact, "muted")] for fact in progress_of(deck)),
        ),
    ]
    if deck.goal and deck.plan:
        role = "warning" if shortfall(deck.plan) else "muted"
        predicted = prediction(deck.plan)
        rows.append(
            ([Span(phrases.exam_in(deck.goal.day - today), "muted")], [Span(predicted, role)])
        )
    lines = [[*fit(first, left), Span("   "), *second] for first, second in rows]
    trouble = trouble_with(deck.shelved)
    return lines + (paragraph(trouble, width, "bad") if trouble else [])
