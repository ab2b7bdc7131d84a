"""The app: its library, its theme, and the way between screens."""

import gc
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, ClassVar

from textual import app, events
from textual.binding import Binding, BindingType
from textual.screen import Screen

from initquiz.errors import UserError
from initquiz.language import LANGUAGES, current_language
from initquiz.prose.spans import printable
from initquiz.study import preferences
from initquiz.study.library import Library
from initquiz.tui.keys import as_latin
from initquiz.tui.screens.base import BaseScreen, OrderlyScreen
from initquiz.tui.theme import THEMES
from initquiz.tui.widgets.line_input import LineInput

# A key, pasted text, or the name of an action that was chosen in the palette.
_Input = events.Key | events.Paste | str

_NOTICE_SECONDS = 3
_TROUBLE_SECONDS = 8


def _home() -> BaseScreen:
    from initquiz.tui.screens.home import HomeScreen

    return HomeScreen()


@contextmanager
def _drawing_on_stdout() -> Iterator[None]:
    """Outside Windows, Textual draws on the process's stderr, which may lead to a log."""
    streams = vars(sys)
    stderr, streams["__stderr__"] = sys.__stderr__, sys.__stdout__
    try:
        yield
    finally:
        streams["__stderr__"] = stderr


class App(app.App[None], inherit_bindings=False):
    TITLE = "initquiz"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q,ctrl+c", "quit", priority=True)]
    ENABLE_COMMAND_PALETTE = False  # Textual's own takes keys out of order. See palette.py.
    CSS = """
    Toast { background: $panel; padding: 0 1; max-width: 75%; }
    ToastRack { margin-bottom: 2; }
    """

    def __init__(self, library: Library, first_screen: Callable[[], BaseScreen] = _home) -> None:
        super().__init__()
        self.library = library
        self._first_screen = first_screen
        self._typed: deque[_Input] = deque()
        self._ready_screen: OrderlyScreen | None = None
        self._troubles: dict[str, float] = {}  # Each with the time until which it is shown.
        for theme in THEMES.values():
            self.register_theme(theme)
        self._apply_theme()

    def run_to_end(self) -> None:
        # All that is loaded by now lives to the end, so the collector need never look at it.
        gc.freeze()
        with _drawing_on_stdout():
            self.run()
        if self.return_code:
            raise SystemExit(self.return_code)

    def get_default_screen(self) -> Screen[None]:
        return self._first_screen()

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return THEMES["dark"].variables

    def go_back(self, screens: int = 1) -> None:
        """From the screen that a command opened, the way back leads home."""
        for _ in range(screens):
            if len(self.screen_stack) == 1:
                self.push_screen(_home())
                return
            self.pop_screen()

    def apply_settings(self) -> None:
        self._apply_theme()
        if isinstance(self.screen, BaseScreen):
            self.screen.reload()

    def tell(self, message: str, *, trouble: bool = False) -> None:
        """Notices would pile up over the question, so only trouble outlasts the next one."""
        message, now = printable(message), time.monotonic()
        self._troubles = {told: until for told, until in self._troubles.items() if until > now}
        if trouble:
            self._troubles[message] = now + _TROUBLE_SECONDS
        # Through the queue, as notices go, so that it also clears those that are on their way.
        self.call_later(self.clear_notifications)
        for told, until in self._troubles.items():
            self.notify(told, severity="warning", timeout=until - now, markup=False)
        if not trouble:
            self.notify(message, timeout=_NOTICE_SECONDS, markup=False)

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """A full disk or a broken deck is told, and the app carries on."""
        try:
            yield
        except UserError as error:
            self.tell(str(error), trouble=True)

    @contextmanager
    def handing_over_the_terminal(self) -> Iterator[None]:
        """Let another program, such as an editor, have the screen."""
        with ExitStack() as stack:
            with suppress(app.SuspendNotSupported):
                stack.enter_context(self.suspend())
            # Inside, since Textual does not take the terminal back after an exception.
            with self.reporting_errors():
                yield

    async def run_action(self, *arguments: Any, **keywords: Any) -> bool:
        with self.reporting_errors():
            return await super().run_action(*arguments, **keywords)
        return True

    async def on_event(self, event: events.Event) -> None:
        """Act on keys strictly in the order typed, each after the one before has had its effect.

        Textual sends a key through each widget's own queue, where Enter can overtake the last
        characters of an answer and have half of it graded.
        """
        if isinstance(event, events.Key | events.Paste):
            self.app_focus = True
            self._typed.append(event)
            await self._act_on_typed()
        else:
            await super().on_event(event)

    def run_when_ready(self, action: str) -> None:
        """Run an action of the screen that is coming up, ahead of any keys typed since."""
        self._typed.appendleft(action)

    def screen_is_ready(self, screen: OrderlyScreen) -> None:
        self._ready_screen = screen
        self.call_later(self._act_on_typed)

    def watch_app_focus(self, has_focus: bool) -> None:
        """In another window, the learner may have added a deck or edited a note."""
        screen = self._ready_screen
        if has_focus and isinstance(screen, BaseScreen) and screen.is_active:
            screen.refocused()

    def action_command_palette(self) -> None:
        from initquiz.tui.screens.palette import PaletteScreen

        if isinstance(self.screen, BaseScreen) and not isinstance(self.screen, PaletteScreen):
            self.push_screen(PaletteScreen(self.screen))

    def action_settings(self) -> None:
        from initquiz.tui.screens.settings import SettingsScreen

        if not isinstance(self.screen, SettingsScreen):
            self.push_screen(SettingsScreen())

    def action_next_language(self) -> None:
        codes = list(LANGUAGES)
        code = codes[(codes.index(current_language()) + 1) % len(codes)]
        preferences.change(self.library, preferences.preference_named("language"), code)
        self.apply_settings()

    def _apply_theme(self) -> None:
        self.theme = THEMES.get(self.library.settings.theme, THEMES["dark"]).name

    async def _act_on_typed(self) -> None:
        while self._typed and self.screen_stack and self._ready_screen is self.screen:
            with self.reporting_errors():
                await self._act_on(self._typed.popleft())

    async def _act_on(self, event: _Input) -> None:
        if isinstance(event, str):
            await self.run_action(event, self.screen)
            return
        if isinstance(self.focused, LineInput) and self.focused.takes(event):
            return
        if isinstance(event, events.Key):
            active = self.screen.active_bindings.get(as_latin(event).key)
            if active:
                await self.run_action(active.binding.action, active.node)
