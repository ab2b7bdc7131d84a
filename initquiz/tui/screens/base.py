"""What all screens share: a title above, and below it the keys that work just now."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span, width_of
from initquiz.study.library import Library
from initquiz.tui.layout import joined, offer, spread, text
from initquiz.tui.widgets.line_input import LineInput
from initquiz.tui.widgets.page import Page
from initquiz.tui.window import OrderlyScreen

_KEY_NAMES = {"escape": "esc", "question_mark": "?", "comma": ",", "slash": "/"}
_KEY_NAMES |= {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_GAP = "   "


class Key(NamedTuple):
    """A binding that works just now, as the key bar, the help and the palette show it."""

    names: list[str]
    label: str
    action: str
    in_bar: bool
    is_command: bool  # False for a family of keys, such as the four ratings.


class BaseScreen(OrderlyScreen):
    """Give it BINDINGS with `translatable` descriptions; `check_action` says when they work."""

    DEFAULT_CSS = """
    BaseScreen { align-horizontal: center; overflow: hidden; }
    BaseScreen > #title { dock: top; height: 1; background: $surface; }
    BaseScreen > #keys { dock: bottom; height: 1; background: $surface; }
    BaseScreen > #body { max-width: 132; padding-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", translatable("Back")),
        Binding("question_mark,f1", "help", translatable("Help"), priority=True),
        Binding("f2", "app.next_language", translatable("Language"), show=False),
        Binding("f3,comma", "app.settings", translatable("Settings"), show=False),
        Binding("ctrl+p", "app.command_palette", translatable("Commands"), show=False),
        Binding("ctrl+q,ctrl+c", "app.quit", translatable("Quit"), show=False, priority=True),
    ]

    @property
    def library(self) -> Library:
        return self.app.library

    def compose(self) -> ComposeResult:
        yield Page(lambda width, _: [spread(*self.title_bar(), width)], margin=1, id="title")
        with Vertical(id="body"):
            yield from self.compose_body()
        yield Page(lambda width, _: [self._key_bar(width)], margin=1, id="keys")

    def compose_body(self) -> ComposeResult:
        yield Page(self.paint, id="page")

    def paint(self, width: int, height: int) -> list[Line]:
        """The body of a screen that is one page."""
        return []

    def title_bar(self) -> tuple[Line, Line]:
        """Its left and its right end."""
        return app_title(), []

    def load(self) -> None:
        """Fetch what is shown. Runs at first, on return to the screen, and on new settings."""

    def reload(self) -> None:
        with self.app.reporting_errors():
            self.load()
        self.repaint()

    def refocused(self) -> None:
        """The learner is back from another window."""

    def repaint(self) -> None:
        for page in self.query(Page):
            page.repaint()

    def repaint_bars(self) -> None:
        for bar in ("title", "keys"):
            self.get_child_by_id(bar, Page).repaint()

    def on_screen_resume(self) -> None:
        self.reload()

    def label_of(self, binding: Binding) -> str:
        return tr(binding.description)

    def keys(self) -> list[Key]:
        """This screen's own bindings first, and then those that it inherits."""
        found: dict[str, Key] = {}
        typed_key = "question_mark" if any(f.is_free_text for f in self.query(LineInput)) else ""
        for binding in self._declared_bindings():
            action = binding.action.partition("(")[0]
            if binding.description and self.check_action(action, ()):
                names = [
                    _KEY_NAMES.get(key, key) for key in binding.key.split(",") if key != typed_key
                ]
                names = [binding.key_display] if binding.key_display else names
                label = self.label_of(binding)
                is_command = not binding.key_display and action != "app.command_palette"
                key = Key(names, label, binding.action, binding.show, is_command)
                found.setdefault(binding.action, key)
        return list(found.values())

    def action_picture(self) -> None:
        self.app.enlarge()

    def action_back(self) -> None:
        self.app.go_back()

    def action_help(self) -> None:
        self.app.show_help()

    def action_scroll(self, rows: int) -> None:
        self.get_widget_by_id("page", Page).scroll_rows(rows)

    def _declared_bindings(self) -> Iterator[Binding]:
        for cls in type(self).__mro__:
            if issubclass(cls, BaseScreen):
                yield from (b for b in vars(cls).get("BINDINGS", ()) if isinstance(b, Binding))

    def _key_bar(self, width: int) -> Line:
        keys = [key for key in self.keys() if key.in_bar]
        entries = [offer(key.names[0], key.label, key.action) for key in keys]
        # Help comes last and always stays, since it lists whatever has to go.
        while len(entries) > 2 and width_of(joined(entries, _GAP[:2])) > width:
            del entries[-2]
        roomy = joined(entries, _GAP)
        return roomy if width_of(roomy) <= width else joined(entries, _GAP[:2])


SCROLLING: list[BindingType] = [
    Binding("up", "scroll(-1)"),
    Binding("down", "scroll(1)"),
    Binding("pageup", "scroll(-10)"),
    Binding("pagedown", "scroll(10)"),
]


def breadcrumb(*parts: Line) -> Line:
    return joined(parts, " › ")


def app_title(*places: str) -> Line:
    return breadcrumb([Span("initquiz", "heading")], *([text(place)] for place in places))
