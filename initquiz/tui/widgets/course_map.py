"""A deck's topics in two columns, each with how far the learner is in it."""

from collections.abc import Sequence, Sized

from initquiz.prose.spans import Line, Span, width_of
from initquiz.study.decks.topics import TopicProgress
from initquiz.study.home_phrases import stage_names
from initquiz.tui.layout import beside, joined, one_line, row, spread

_SIGNS = {
    "unseen": Span("○ ", "muted"),
    "begun": Span("◐ ", "accent"),
    "learned": Span("● ", "accent"),
    "mastered": Span("✓ ", "good"),
}
_FEWEST_ROWS = 3


def rows_in_a_column(topics: Sized) -> int:
    return (len(topics) + 1) // 2


def current_place(topics: Sequence[TopicProgress]) -> int:
    """Of the first topic that is left to learn."""
    return next((place for place, topic in enumerate(topics) if topic.is_left_to_learn), 0)


def map_lines(
    topics: Sequence[TopicProgress], cursor: int | None, offers: Line, width: int, height: int
) -> list[Line]:
    """As many rows as fit, around the cursor or else the topic that the learner is in."""
    rows, current = rows_in_a_column(topics), current_place(topics)
    room = max(height - 1, _FEWEST_ROWS)
    middle = (current if cursor is None else cursor) % rows
    first = max(min(middle - room // 2, rows - room), 0)
    half = width // 2

    def entry(place: int) -> Line:
        if place >= len(topics):
            return []
        line = topic_line(topics[place], half - 4, is_bold=place == current)
        return row([line], half, selected=place == cursor, action=f"open_topic({place})")[0]

    shown = range(rows)[first : first + room]
    hidden = "▲" * (first > 0) + "▼" * (shown.stop < rows)
    return [_rule(offers, hidden, width), *([*entry(y), *entry(y + rows)] for y in shown)]


def in_two_columns(lines: Sequence[Line], column_width: int) -> list[Line]:
    rows = rows_in_a_column(lines)
    return beside(lines[:rows], lines[rows:], column_width, gap=4)


def topic_line(topic: TopicProgress, width: int, *, is_bold: bool = False) -> Line:
    style = "bold" if is_bold else "muted" if topic.stage == "unseen" else ""
    count = [Span(f"{topic.learned}/{topic.cards}", "muted")] if topic.stage == "begun" else []
    return spread([_SIGNS[topic.stage], *one_line(topic.shown, style)], count, width)


def _legend() -> Line:
    names = stage_names()
    return joined(([_SIGNS[stage], Span(name, "muted")] for stage, name in names.items()), "   ")


def _rule(offers: Line, hidden: str, width: int) -> Line:
    left = [Span("  "), *offers, Span(" ")]
    right = [Span(" "), *_legend(), Span(f" {hidden}".rstrip(), "key")]
    if width_of(left) + width_of(right) > width:
        right = right[-1:]
    return [*left, Span("─" * (width - width_of(left) - width_of(right)), "faint"), *right]
