"""What the screens of an exam share: its title, its clock and a sign for each question."""

from initquiz.language import tr
from initquiz.prose.spans import Line, Span
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.sitting import Sitting
from initquiz.tui.screens.base import breadcrumb
from initquiz.tui.screens.deck_choice import shelf_title

ANSWERED, OPEN = Span("●", "accent"), Span("○", "muted")
FAULTY, FLAGGED = Span("!", "warning bold"), Span("⚑", "warning")
SIGNS = {"answered": ANSWERED, "open": OPEN, "faulty": FAULTY, "flagged": FLAGGED}
_HURRY_SECONDS = 60


def exam_title(sitting: Sitting) -> Line:
    # No topic is named, since it might give an answer away.
    return breadcrumb(shelf_title(sitting.shelf), [Span(tr("Mock exam"))])


def clock(sitting: Sitting) -> Line:
    role = "bad bold" if sitting.seconds_left <= _HURRY_SECONDS else "bold"
    return [Span(exam_phrases.time_left(sitting.seconds_left), role)]


def signs(sitting: Sitting) -> list[Line]:
    return [
        [SIGNS[sitting.state_of(place)], FLAGGED if entry.flagged else Span(" ")]
        for place, entry in enumerate(sitting.entries)
    ]
