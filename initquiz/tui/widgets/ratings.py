"""The four ratings, each with the interval that it would give."""

from collections.abc import Mapping

from initquiz.prose.spans import Line, Span, width_of
from initquiz.schedule.model import Rating
from initquiz.study.phrases import rating_name, short_interval
from initquiz.tui.layout import clickable, joined, styled


def rating_bar(suggested: Rating, intervals: Mapping[Rating, int] | None, width: int) -> Line:
    buttons = []
    for rating in Rating:
        label = [Span(f"{rating.value} ", "key"), Span(rating_name(rating))]
        if intervals:
            label.append(Span(f" {short_interval(intervals[rating])}", "muted"))
        if rating == suggested:
            button = styled([Span("▸", "key"), *label, Span(" ")], "selected")
        else:
            button = [Span(" "), *label, Span(" ")]
        buttons.append(clickable(button, f"rate({rating.value})"))
    roomy = joined(buttons, "  ")
    return roomy if width_of(roomy) <= width else joined(buttons, "")
