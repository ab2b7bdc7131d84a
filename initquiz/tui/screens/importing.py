"""Finds a file by its path, imports it, and tells what came of that."""

import os
import unicodedata
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr, translatable
from initquiz.prose.spans import Line
from initquiz.study.handout.addresses import Address
from initquiz.study.handout.news import missing_from, news_of
from initquiz.study.handout.receiving import Delivery, add_from
from initquiz.study.handout.unpacking import is_pack
from initquiz.study.transfer import summary
from initquiz.study.transfer.importing import Report, import_file
from initquiz.tui.layout import paragraph, stack, text
from initquiz.tui.screens.base import app_title
from initquiz.tui.screens.menu import SearchScreen
from initquiz.tui.screens.reading import ReadingScreen
from initquiz.tui.screens.waiting import WaitingScreen

_MOST_LISTED = 500


class ImportScreen(SearchScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", translatable("Import"), priority=True),
        Binding("tab", "complete", translatable("Complete"), priority=True),
        Binding("ctrl+s", "import_folder", translatable("Import this folder")),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._folder = ""  # As it was typed, with its closing slash.
        self._names: list[str] = []  # A folder's ends in a slash.

    def load(self) -> None:
        self.line.placeholder = tr("The path of a file, such as ~/Downloads/Spanish.apkg")
        typed = _unquoted(self.line.value)
        start = os.path.basename(typed)  # noqa: PTH119 (a Path drops a closing slash)
        self._folder = typed.removesuffix(start)
        self._names = _names_in(_path_of(self._folder), start)
        self.cursor = 0

    def count(self) -> int:
        return min(len(self._names), _MOST_LISTED)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "import_folder":
            return bool(self._folder) and self._folder == _unquoted(self.line.value)
        return action not in ("open", "complete") or bool(self._names)

    def label_of(self, binding: Binding) -> str:
        opens = binding.action == "open" and self._names[self.cursor].endswith(os.sep)
        return tr("Open") if opens else super().label_of(binding)

    def title_bar(self) -> tuple[Line, Line]:
        return app_title(tr("Import")), []

    def paint(self, width: int, height: int) -> list[Line]:
        lines = []
        for index, name in enumerate(self._names[:_MOST_LISTED]):
            lines += self.entry(index, [[text(name, "accent" * name.endswith(os.sep))]], width)
        return lines or paragraph(tr("No file's path starts like this."), width, "muted")

    def action_complete(self) -> None:
        """As far as all the names agree, or else to the one under the cursor."""
        shared = self._folder + os.path.commonprefix(self._names)  # noqa: RUF071
        is_progress = not self.cursor and len(shared) > len(self.line.value)
        self._type(shared if is_progress else self._folder + self._names[self.cursor])

    def action_open(self) -> None:
        chosen = self._folder + self._names[self.cursor]
        if chosen.endswith(os.sep):
            self._type(chosen)
        else:
            self._import(_path_of(chosen))

    def action_import_folder(self) -> None:
        self._import(_path_of(self._folder))

    def _type(self, path: str) -> None:
        self.line.fill(path)
        self.reload()

    def _import(self, path: Path) -> None:
        if is_pack(path):
            add = partial(add_from, self.library, Address.of_file(path))
            self.app.push_screen(WaitingScreen(tr("Importing"), add, self._show_delivery))
            return
        self.app.push_screen(
            WaitingScreen(
                tr("Importing"),
                lambda progress: import_file(self.library, path, progress=progress),
                partial(self._show, path),
            )
        )

    def _show_delivery(self, delivery: Delivery) -> None:
        told = [*news_of(delivery), *missing_from(delivery)]

        self.app.pop_screen()
        self.app.push_screen(ReadingScreen(tr("Import"), partial(_sentences, told)))

    def _show(self, path: Path, report: Report) -> None:
        def lines(width: int) -> list[Line]:
            headline, *facts = summary.outcome(report)
            losses = summary.losses(report, tr("'initquiz import --json' lists them all."))
            parts = (facts, losses, summary.whereabouts(report, path))
            blocks = (_sentences(part, width) for part in parts)
            return stack(paragraph(headline, width, "good" if report.deck else "bad"), *blocks)

        if report.deck:
            self.app.pop_screen()
        self.app.push_screen(ReadingScreen(tr("Import"), lines))


def _sentences(told: Iterable[str], width: int) -> list[Line]:
    return [line for sentence in told for line in paragraph(sentence, width)]


def _unquoted(typed: str) -> str:
    """A terminal quotes the path of a file that is dropped on it, or escapes its spaces."""
    typed = typed.strip("'\"") if typed.startswith(("'", '"')) else typed
    return typed if os.name == "nt" else typed.replace("\\ ", " ")


def _path_of(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path raises for an unknown user)


def _names_in(folder: Path, start: str) -> list[str]:
    """Those that start like this, in any case. The very name is first."""
    try:
        entries = [e for e in os.scandir(folder) if _folded(e.name).startswith(_folded(start))]
        shown = [e for e in entries if start or not e.name.startswith(".")]
        shown.sort(key=lambda entry: (entry.name != start, _folded(entry.name)))
        return [e.name + os.sep * e.is_dir() for e in shown if e.name.isprintable()]
    except (OSError, ValueError):
        return []


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
