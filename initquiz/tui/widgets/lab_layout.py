"""How the lab looks: its experiments and controls on the left, and the result on the right."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, String, is_token_subtype

from initquiz.charts.looks import PINNED
from initquiz.charts.terminal.drawing import draw
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.pins import Pin
from initquiz.language import tr
from initquiz.prose.spans import Line, Span, cells, fit, width_of
from initquiz.prose.wrapping import wrap
from initquiz.tui.layout import clickable, hanging, paragraph, row, spread, stack, text

_TALLEST_CHART = 28
_LEAST_LISTED = 3
_SYNTAX = (
    (Comment, "muted"),
    (String, "muted"),
    (Keyword, "math"),
    (Name.Function, "heading"),
    (Number, "code"),
)


class LabState(NamedTuple):
    experiments: Mapping[str, Experiment]
    current: str
    given: Mapping[str, Any]
    cursor: int
    seed: int
    pin: Pin | None

    def lines(self, width: int, height: int) -> list[Line]:
        controls = self._controls(width)
        # On a low screen the controls scroll, so that the chosen one stays in view.
        room = max(height - _LEAST_LISTED - 1, 1)
        controls = controls[max(self.cursor + 1 - room, 0) :][:room]
        rule = [Span("─" * width, "faint")]
        return [
            *self._list(width, max(height - max(len(controls), 8) - 1, _LEAST_LISTED)),
            rule,
            *controls,
        ]

    def result_lines(self, outcome: Result | str | None, width: int, height: int) -> list[Line]:
        """A string says why the experiment was refused."""
        if not isinstance(outcome, Result):
            return paragraph(outcome or "", width, "warning")
        notice, legend = paragraph(outcome.notice, width), self._pin_legend(outcome.chart, width)
        # A steady height for the sentence keeps the chart from jumping as a knob turns.
        below = max(len(notice), 3 if width < 60 else 2) + 1 + len(legend)
        chart = self.pin.added_to(outcome.chart) if self.pin else outcome.chart
        drawn = draw(chart, width, min(max(height - below, 8), _TALLEST_CHART))
        return stack(drawn + legend, notice)

    def _pin_legend(self, chart: Chart, width: int) -> list[Line]:
        if self.pin is None:
            return []
        words = self.pin.legend(self.experiments[self.current], self.given, self.seed, chart)
        marker = Span(f"{PINNED.marker} ", PINNED.style)
        return hanging([marker], paragraph(words, width - 2, PINNED.style))

    def _list(self, width: int, rows: int) -> list[Line]:
        names = list(self.experiments)
        first = max(min(names.index(self.current) - rows // 2, len(names) - rows), 0)
        lines = []
        for index, name in list(enumerate(names))[first : first + rows]:
            style = "heading" if name == self.current else "muted"
            title = [text(f"{'●' if name == self.current else ' '} ", style)]
            title.append(text(tr(self.experiments[name].title), style))
            more = "↑" if index == first > 0 else "↓" * (index == first + rows - 1 < len(names) - 1)
            line = spread(title, [Span(more, "muted")] * bool(more), width)
            lines.append(clickable(fit(line, width), f"open({index})"))
        return lines

    def _controls(self, width: int) -> list[Line]:
        experiment = self.experiments[self.current]
        idle = experiment.overridden(self.given)
        lines = []
        for index, argument in enumerate(experiment.controls(self.given)):
            shown = argument.describe(self.given.get(argument.name, argument.default))
            value = [text(shown, "muted strike" if argument.name in idle else "bold")]
            selected = index == self.cursor
            before, after = (
                clickable([Span(arrow if selected else " " * len(arrow), "key")], action)
                for arrow, action in (("‹ ", f"step(-1,{index})"), (" ›", f"step(1,{index})"))
            )
            line = spread([text(tr(argument.label))], [*before, *value, *after], width - 2)
            lines += row([line], width, selected=selected, action=f"step(0,{index})")
        return lines


def source_lines(source: str, width: int) -> list[Line]:
    rows: list[Line] = [[]]
    for token, words in PythonLexer().get_tokens(source):
        role = next((role for kind, role in _SYNTAX if is_token_subtype(token, kind)), "")
        first, *others = words.split("\n")
        rows[-1].append(text(first, role))
        rows += [[text(other, role)] for other in others]
    return [line for code in rows for line in _folded(code, width)]


def _folded(code: Line, width: int) -> list[Line]:
    """A long line of code goes on below, further in."""
    spans = [span for span in code if span.text]
    if width_of(spans) <= width:
        return [spans]
    indent = Span(" " * (cells(spans[0].text) - cells(spans[0].text.lstrip())))
    spans[0] = spans[0]._replace(text=spans[0].text.lstrip())
    first, *rest = wrap(spans, max(width - cells(indent.text) - 4, 8))
    return hanging([indent], [first, *([Span("    "), *line] for line in rest)])
