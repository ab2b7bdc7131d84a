"""Shows that a long job is running, over the screen that began it."""

from collections.abc import Callable
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.prose.spans import Line
from initquiz.study.decks.bulk import Done
from initquiz.study.progress_bar import Progress
from initquiz.tui.layout import meter, paragraph
from initquiz.tui.widgets.page import Page
from initquiz.tui.window import OrderlyScreen

Outcome = TypeVar("Outcome")

_SECONDS_BETWEEN_PAINTS = 0.1
_MOST_WITHOUT_WAITING = 1000


class WaitingScreen(OrderlyScreen, Generic[Outcome]):
    """It takes no key but to quit, since the job holds the database."""

    DEFAULT_CSS = """
    WaitingScreen { align: center middle; background: $background 70%; }
    WaitingScreen > Vertical { width: 56; height: 5; padding: 1 2; background: $surface; }
    """

    def __init__(
        self, label: str, job: Callable[[Progress], Outcome], finish: Callable[[Outcome], object]
    ) -> None:
        super().__init__()
        self._label = label
        self._job = job
        self._finish = finish
        self._share: float | None = None
        self._page = Page(self._paint, margin=0)

    def compose(self) -> ComposeResult:
        yield Vertical(self._page)

    def on_mount(self) -> None:
        self.set_interval(_SECONDS_BETWEEN_PAINTS, self._page.repaint)
        self.run_worker(self._work, thread=True)

    def _work(self) -> None:
        try:
            outcome = self._job(self._advance)
        except UserError as error:
            self._fail(str(error))
        except OSError as error:
            self._fail(
                tr("Cannot use {path}: {reason}.", path=error.filename, reason=error.strerror)
            )
        else:
            self.call_later(self._leave, lambda: self._finish(outcome))

    def _fail(self, message: str) -> None:
        self.call_later(self._leave, lambda: self.app.tell(message, trouble=True))

    def _advance(self, done: int, total: int) -> None:
        self._share = done / max(total, 1)

    def _leave(self, then: Callable[[], object]) -> None:
        self.app.pop_screen()
        with self.app.reporting_errors():
            then()

    def _paint(self, width: int, _height: int) -> list[Line]:
        bar = [] if self._share is None else [[], meter(self._share, width)]
        return paragraph(f"{self._label}…", width, "bold") + bar


def change_many(
    screen: OrderlyScreen, cards: int, job: Callable[[], Done], finish: Callable[[Done], object]
) -> None:
    """Run a job on so many cards: at once, unless it is long enough to wait for."""
    if cards > _MOST_WITHOUT_WAITING:
        screen.app.push_screen(WaitingScreen(tr("Changing the cards"), lambda _: job(), finish))
    else:
        finish(job())
