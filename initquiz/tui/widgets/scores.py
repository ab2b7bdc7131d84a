"""An exam's strip of numbered questions, and its scores as meters."""

from collections.abc import Sequence

from initquiz.language import tr
from initquiz.prose.spans import Line, Span, cells, fit, width_of
from initquiz.schedule.days import iso_date
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.history import PastExam
from initquiz.study.exam.scoring import Score, ScoredItem
from initquiz.tui.layout import clickable, meter, spread, styled

RIGHT, PARTLY_RIGHT, WRONG = Span("✓", "good bold"), Span("◐", "warning"), Span("✗", "bad bold")

_PASSING_SHARE = 0.6


def strip(signs: Sequence[Line], place: int | None, width: int, most_rows: int) -> list[Line]:
    """Each question's number with its signs, and brackets round `place`. A click runs `go_to`."""
    digits = len(str(len(signs)))
    entries = []
    for index, sign in enumerate(signs):
        here = index == place
        number = Span(f"{index + 1:>{digits}}", "bold" if here else "muted")
        entry = [
            Span("[" if here else " ", "key"),
            number,
            *sign,
            Span("]" if here else " ", "key"),
        ]
        entries.append(clickable(styled(entry, "selected" if here else ""), f"go_to({index})"))
    fitting = max((width - 1) // width_of(entries[0]), 1)
    by_fives = fitting - fitting % 5
    in_a_row = by_fives if fitting < len(entries) <= by_fives * most_rows else fitting
    rows = [
        [span for entry in entries[start : start + in_a_row] for span in entry]
        for start in range(0, len(entries), in_a_row)
    ]
    first = min((place or 0) // in_a_row, max(len(rows) - most_rows, 0))
    *shown, last = rows[first : first + most_rows]
    return [*shown, [*last, Span("…", "muted")] if first + most_rows < len(rows) else last]


def sign_of(scored: ScoredItem) -> Line:
    return [RIGHT if scored.verdict.right else PARTLY_RIGHT if scored.verdict.credit else WRONG]


def score_meter(score: Score, width: int) -> Line:
    return meter(score.share, width, "good" if score.share >= _PASSING_SHARE else "warning")


def score_rows(heading: str, scores: Sequence[tuple[Line, Score]], width: int) -> list[Line]:
    if not scores:
        return []
    fraction_width = max(cells(exam_phrases.fraction(score)) for _, score in scores)
    label_width = max(width_of(label) for label, _ in scores)
    bar = min(max(width - label_width - fraction_width - 9, width // 4), 24)
    lines = [[Span(heading, "bold")]]
    for label, score in scores:
        fraction = Span(f"  {exam_phrases.fraction(score):>{fraction_width}}", "muted")
        figures = [*score_meter(score, bar), Span(f" {score.share:>4.0%}"), fraction]
        lines.append(fit(spread(label, figures, width), width))
    return lines


def trend_rows(exams: Sequence[PastExam], width: int) -> list[Line]:
    scores = [([Span(iso_date(exam.day), "muted")], exam.score) for exam in exams]
    return score_rows(tr("Your last exams"), scores, width)
