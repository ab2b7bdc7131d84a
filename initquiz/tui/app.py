"""The app: its theme, and the ways between screens."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from initquiz.language import LANGUAGES, current_language
from initquiz.pictures.picture import Picture
from initquiz.study import preferences
from initquiz.study.library import Library
from initquiz.tui.pictures.slices import pictures_in
from initquiz.tui.screens.base import BaseScreen
from initquiz.tui.theme import THEMES
from initquiz.tui.widgets.page import Page
from initquiz.tui.window import Window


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


class App(Window, inherit_bindings=False):
    TITLE = "initquiz"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q,ctrl+c", "quit", priority=True)]
    ENABLE_COMMAND_PALETTE = False  # Textual's own takes keys out of order. See palette.py.

    def __init__(
        self, library: Library, first_screen: Callable[[], BaseScreen] | None = None
    ) -> None:
        super().__init__(library)
        self._first_screen = first_screen or _home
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

    def show_help(self) -> None:
        from initquiz.tui.screens.help import HelpScreen

        if isinstance(self.screen, BaseScreen):
            self.push_screen(HelpScreen(self.screen.keys()))

    def repaint(self) -> None:
        for page in self.screen.query(Page) if self.screen_stack else ():
            page.repaint(follow="")

    def enlarge(self, picture: Picture | None = None) -> None:
        """The screen's pictures, from this one or else from the first that is in view."""
        from initquiz.tui.screens.picture import PictureScreen

        pages = [page for page in self.screen.query(Page) if page.region]
        pictures = pictures_in(line for page in pages for line in page.lines)
        in_view = pictures_in(line for page in pages for line in page.lines_in_view)
        if pictures:
            first = picture or [*in_view, *pictures][0]
            self.push_screen(PictureScreen(pictures, pictures.index(first)))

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
