"""The app: its library, its theme, and the way between screens."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, ClassVar

from textual import app, events
from textual.binding import Binding, BindingType
from textual.screen import Screen

from initquiz.errors import UserError
from initquiz.language import LANGUAGES, current_language, tr
from initquiz.prose.spans import printable
from initquiz.study import preferences
from initquiz.study.library import Library
from initquiz.tui.keys import as_latin
from initquiz.tui.screens.base import BaseScreen, OrderlyScreen
from initquiz.tui.theme import THEMES
from initquiz.tui.widgets.field import Field


def _home() -> BaseScreen:
    from initquiz.tui.screens.home import HomeScreen

    return HomeScreen()


class App(app.App[None], inherit_bindings=False):
    TITLE = "initquiz"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "quit", priority=True)]
    CSS = """
    Toast { background: $panel; padding: 0 1; }
    ToastRack { margin-bottom: 2; }
    """

    def __init__(self, library: Library, first_screen: Callable[[], BaseScreen] = _home) -> None:
        super().__init__()
        self.library = library
        self._first_screen = first_screen
        self._typed: deque[events.Key | events.Paste] = deque()
        self._ready_screen: OrderlyScreen | None = None
        for theme in THEMES.values():
            self.register_theme(theme)
        self._apply_theme()

    def run_to_end(self) -> None:
        # All that is loaded by now lives to the end, so the collector need never look at it.
        gc.freeze()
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
        severity: Any = "warning" if trouble else "information"
        self.notify(
            printable(message), severity=severity, timeout=8 if trouble else 3, markup=False
        )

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
        if isinstance(event, events.Key | events.Paste) and isinstance(self.screen, OrderlyScreen):
            self.app_focus = True
            self._typed.append(event)
            await self._act_on_typed()
        else:
            await super().on_event(event)

    def screen_is_ready(self, screen: OrderlyScreen) -> None:
        self._ready_screen = screen
        self.call_later(self._act_on_typed)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[app.SystemCommand]:
        for key in screen.keys() if isinstance(screen, BaseScreen) else ():
            if key.action != "app.command_palette":
                run = partial(self.run_action, key.action, screen)
                yield app.SystemCommand(key.label, key.names[0], run)

    def action_command_palette(self) -> None:
        from textual.command import CommandPalette

        self.push_screen(CommandPalette(placeholder=tr("Search for a command…")))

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
            event = self._typed.popleft()
            field = self.focused if isinstance(self.focused, Field) else None
            if field and field.takes(event):
                continue
            if isinstance(event, events.Key):
                key = as_latin(event).key
                if not await self._check_bindings(key, priority=True):
                    await self._check_bindings(key)
