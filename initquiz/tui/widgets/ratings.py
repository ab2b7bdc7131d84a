"""The four ratings, each with the interval that it would give, and help after a second miss."""

from collections.abc import Mapping

from initquiz.language import tr
from initquiz.prose.spans import Line, Span, width_of
from initquiz.schedule.model import Rating
from initquiz.study.card_phrases import why_alike
from initquiz.study.phrases import missed_again, rating_name, short_interval
from initquiz.study.review.stuck import Remedies
from initquiz.study.review.view import ShownCard
from initquiz.tui.layout import clickable, joined, offer, styled


def footer_lines(card: ShownCard, width: int) -> list[Line]:
    lines = []
    if card.remedies:
        lines.append(_remedy_bar(card.remedies, is_graded=not card.working.is_revealed))
    if card.suggested:
        bar = _rating_bar(card.suggested, card.intervals, width)
        explained = [*bar, Span(f" ({reason})", "muted")] if (reason := why_alike(card)) else bar
        lines.append(explained if width_of(explained) <= width else bar)
    return lines


def _rating_bar(suggested: Rating, intervals: Mapping[Rating, int] | None, width: int) -> Line:
    buttons = []
    for rating in Rating:
        label = [Span(f"{rating.value} ", "key"), Span(rating_name(rating))]
        if intervals:
            label.append(Span(f" {short_interval(intervals[rating])}", "muted"))
        if rating == suggested:
            button = styled([Span("▸", "key"), *label, Span(" ")], "selected")
        else:
            button = [Span(" "), *label, Span(" ")]
        buttons.append(clickable(button, f"screen.rate({rating.value})"))
    roomy = joined(buttons, "  ")
    return roomy if width_of(roomy) <= width else joined(buttons, "")


def _remedy_bar(remedies: Remedies, *, is_graded: bool) -> Line:
    """What might help after a second miss."""
    offers = [
        offer("r", tr("Step by step"), "screen.retry") if remedies.has_steps else [],
        offer("ctrl+l", tr("Lesson"), "screen.lesson") if remedies.has_lesson else [],
        offer("w", tr("What it builds on"), "screen.basics") if remedies.has_basics else [],
    ]
    lead = missed_again(is_graded=is_graded)
    return joined([[Span(f" {lead}", "warning")], *offers], "   ")
