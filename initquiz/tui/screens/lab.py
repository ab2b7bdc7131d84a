"""Turn a knob, and watch a network die or explode."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from initquiz.cards.seeds import fresh_seed
from initquiz.cards.working import Working
from initquiz.errors import UserError
from initquiz.lab.arguments import Argument
from initquiz.lab.catalogue import find_experiment, load_experiments, spelled_plainly
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.pins import Pin
from initquiz.language import current_language, tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.study.card_experiment import CardExperiment, card_experiment
from initquiz.tui.latest import Latest
from initquiz.tui.layout import beside, text
from initquiz.tui.screens.base import BaseScreen, breadcrumb
from initquiz.tui.screens.prompt import PromptScreen
from initquiz.tui.screens.reading import ReadingScreen
from initquiz.tui.widgets.lab_layout import LabState, source_lines
from initquiz.tui.widgets.page import Page

_THIS_CARD = ""  # No other experiment can have this name.


class _Run(NamedTuple):
    name: str
    given: tuple[tuple[str, Any], ...]
    seed: int
    language: str


class _Request(NamedTuple):
    run: _Run
    pinned: _Run | None


class LabScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", translatable("Change"), key_display="←→"),
        Binding("left", "step(-1)"),
        Binding("up", "move(-1)", translatable("Move"), show=False, key_display="↑↓"),
        Binding("down", "move(1)"),
        Binding("tab,pagedown", "turn(1)", translatable("Experiment"), priority=True),
        Binding("shift+tab,pageup", "turn(-1)", translatable("Previous"), False, priority=True),
        Binding("space,r", "resample", translatable("New sample")),
        Binding("p", "pin", translatable("Pin")),
        Binding("p", "unpin", translatable("Unpin")),
        Binding("s", "source", translatable("Source")),
        Binding("enter", "type_value", translatable("Type a value"), show=False),
        Binding("backspace", "defaults", translatable("Back to the defaults"), show=False),
    ]

    def __init__(
        self,
        name: str | None = None,
        given: Mapping[str, Any] | None = None,
        card: CardExperiment | None = None,
    ) -> None:
        super().__init__()
        self._experiments, self._broken = load_experiments()
        if card:
            self._experiments = {_THIS_CARD: card, **self._experiments}
        self._defaults = {_THIS_CARD: card.start} if card else {}
        self._current = spelled_plainly(name) if name else next(iter(self._experiments))
        self._given: dict[str, Mapping[str, Any]] = {self._current: given} if given else {}
        # Experiments measure different things, so each has a pin of its own.
        self._pinned_runs: dict[str, _Run] = {}
        self._seed = 0
        self._cursor = 0
        self._outcome: Result | str | None = None
        self._pin: Pin | None = None
        self._outcome_of = lru_cache(maxsize=4)(self._carry_out)
        self._runs = Latest(self, self._compute, self._show)

    @classmethod
    def from_text(cls, words: str) -> Self:
        """Open `signal scheme=he depth=20`, as a lesson names it."""
        name, *assignments = words.split()
        return cls(name, find_experiment(name).parse(assignments))

    @classmethod
    def of_card(cls, working: Working) -> Self:
        """Open the chart that its feedback shows."""
        return cls(card=card_experiment(working))

    def compose_body(self) -> ComposeResult:
        yield Page(self.paint, margin=1, id="page")

    def on_mount(self) -> None:
        for message in self._broken:
            self.app.tell(message, trouble=True)

    def load(self) -> None:
        self._cursor = max(min(self._cursor, len(self._controls) - 1), 0)
        pinned = self._pinned_runs.get(self._current)
        self._runs.ask(_Request(self._run, pinned and pinned._replace(language=current_language())))

    def title_bar(self) -> tuple[Line, Line]:
        left = breadcrumb([Span(tr("Lab"), "heading")], [text(tr(self._experiment.title))])
        return left, [Span(tr("running…") if self._runs.is_busy else self._current, "muted")]

    def paint(self, width: int, height: int) -> list[Line]:
        left = min(max(width // 3, 30), 38)
        state = LabState(
            self._experiments, self._current, self._settings, self._cursor, self._seed, self._pin
        )
        right = state.result_lines(self._outcome, width - left - 2, height - 1)
        return beside(state.lines(left, height - 1), right, left)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("step", "move", "type_value", "defaults"):
            return bool(self._controls)
        if action in ("pin", "unpin"):
            return (self._current in self._pinned_runs) == (action == "unpin")
        return action != "resample" or self._experiment.is_random

    def action_move(self, step: int) -> None:
        self._cursor = (self._cursor + step) % len(self._controls)
        self.repaint()

    def action_step(self, direction: int, control: int | None = None) -> None:
        self._cursor = self._cursor if control is None else control
        if direction:
            name = self._controls[self._cursor].name
            self._set(self._experiment.stepped(self._settings, name, direction), name)
        self.repaint()

    def action_turn(self, step: int) -> None:
        self.action_open(list(self._experiments).index(self._current) + step)

    def action_open(self, index: int) -> None:
        self._current = list(self._experiments)[index % len(self._experiments)]
        self._cursor, self._outcome = 0, None
        self.reload()

    def action_resample(self) -> None:
        self._seed = fresh_seed()
        self.reload()

    def action_defaults(self) -> None:
        self._given.pop(self._current, None)
        self.reload()

    def action_pin(self) -> None:
        self._pinned_runs[self._current] = self._run
        self.reload()

    def action_unpin(self) -> None:
        del self._pinned_runs[self._current]
        self.reload()

    def action_source(self) -> None:
        source = self._experiment.source
        title = tr(self._experiment.title)
        self.app.push_screen(ReadingScreen(title, lambda width: source_lines(source, width)))

    def action_type_value(self) -> None:
        argument = self._controls[self._cursor]

        def accept(typed: str) -> None:
            value = argument.parse(typed)
            settings = self._experiment.with_value(self._settings, argument.name, value)
            self._set(self._experiment.complete(settings), argument.name)

        now = argument.describe(self._settings.get(argument.name, argument.default))
        self.app.push_screen(PromptScreen(tr(argument.label), accept, placeholder=now))

    @property
    def _experiment(self) -> Experiment:
        return self._experiments[self._current]

    @property
    def _settings(self) -> Mapping[str, Any]:
        return self._given.get(self._current, self._defaults.get(self._current, {}))

    @property
    def _run(self) -> _Run:
        return _Run(self._current, tuple(self._settings.items()), self._seed, current_language())

    @property
    def _controls(self) -> list[Argument]:
        return self._experiment.controls(self._settings)

    def _set(self, settings: Mapping[str, Any], changed: str) -> None:
        self._given[self._current] = settings
        # A change can bring other controls out or put them away.
        names = [control.name for control in self._controls]
        self._cursor = names.index(changed) if changed in names else self._cursor
        self.load()

    def _compute(self, request: _Request) -> tuple[Result | str, Pin | None]:
        pin, run = None, request.pinned
        if run and isinstance(pinned := self._outcome_of(run), Result) and pinned.chart.series:
            pin = Pin(pinned.chart, dict(run.given), run.seed)
        return self._outcome_of(request.run), pin

    def _carry_out(self, run: _Run) -> Result | str:
        try:
            return self._experiments[run.name].run(dict(run.given), run.seed)
        except UserError as error:
            return str(error)

    def _show(self, request: _Request, found: tuple[Result | str, Pin | None]) -> None:
        if request.run.name == self._current:
            self._outcome, self._pin = found
        self.repaint()
