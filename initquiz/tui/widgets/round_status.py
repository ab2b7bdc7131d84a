"""Where the learner is in a round, for its title bar."""

from initquiz.cards.working import Working
from initquiz.language import tr
from initquiz.prose.spans import Line, Span
from initquiz.study.card_phrases import status_of
from initquiz.study.review.session import Session
from initquiz.study.review.view import ShownCard
from initquiz.tui.layout import joined, meter

_MOST_SIGNS = 12


def round_status(session: Session, card: ShownCard) -> Line:
    view, status = session.view, status_of(card, session.round.mode)
    count = Span(" " + tr("{place} of {total}", place=card.place, total=view.total))
    progress = [*meter(view.done / max(view.total, 1), 10), count]
    return joined(
        [_part_signs(card.working), [Span(status, "muted")] * bool(status), progress], "  "
    )


def _part_signs(working: Working) -> Line:
    """A sign for each part, since those to come are not shown."""
    if not working.question.stem:
        return []
    done = [Span("●", "good" if mark.right else "bad") for mark in working.marks]
    signs = [*done, Span("○" * (len(working.question.fields) - len(done)), "muted")]
    return signs if len(working.question.fields) <= _MOST_SIGNS else []
