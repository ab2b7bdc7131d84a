"""Writes a note, as a front and a back or as Markdown, with a preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical

from initquiz.deck.model import Deck
from initquiz.errors import Place, Problem
from initquiz.language import tr, tr_count, translatable
from initquiz.prose.spans import Line, printable
from initquiz.prose.terminal import render
from initquiz.study.authoring.check.note import CheckedNote, check_experiments
from initquiz.study.decks.bulk import Done
from initquiz.study.editing import targets
from initquiz.study.editing.drafts import Draft
from initquiz.study.editing.editor import Editor
from initquiz.study.editing.findings import Findings, examine
from initquiz.study.review.rounds import Round
from initquiz.tui.latest import Latest
from initquiz.tui.layout import joined, offer, stack, styled, text
from initquiz.tui.screens.base import BaseScreen, app_title
from initquiz.tui.screens.target_choice import TargetChoiceScreen
from initquiz.tui.widgets.draft_preview import card_rows, problem_rows
from initquiz.tui.widgets.line_input import LineInput
from initquiz.tui.widgets.page import Page
from initquiz.tui.widgets.text_input import TextInput


class EditorScreen(BaseScreen):
    DEFAULT_CSS = """
    EditorScreen > #body { padding: 0; }
    EditorScreen #choices { height: 1; }
    EditorScreen #form { height: auto; margin: 0 2; }
    EditorScreen #front, EditorScreen #back { height: auto; max-height: 27vh; }
    EditorScreen #markdown { height: auto; min-height: 6; max-height: 55vh; }
    EditorScreen LineInput:blur { border-title-color: $muted; }
    EditorScreen.-wide #halves { layout: horizontal; }
    EditorScreen.-wide #form { width: 1fr; height: 1fr; margin: 0 0 0 2; }
    EditorScreen.-wide #page { width: 1fr; }
    EditorScreen.-wide #front, EditorScreen.-wide #back { min-height: 6; max-height: 40vh; }
    EditorScreen.-wide #markdown { height: 1fr; max-height: 100%; }
    """
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (104, "-wide")]  # noqa: RUF012
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "proceed", translatable("Next"), priority=True),
        Binding("ctrl+l", "study", translatable("Study now")),
        Binding("ctrl+z", "take_back", translatable("Undo"), priority=True),
        Binding("ctrl+s", "save", translatable("Save")),
        Binding("ctrl+j,shift+enter,alt+enter", "break_line", translatable("New line")),
        Binding("tab", "app.focus_next", translatable("Next field"), show=False),
        Binding("shift+tab", "app.focus_previous"),
        Binding("ctrl+d", "choose_deck", translatable("Choose the deck"), False, priority=True),
        Binding("ctrl+t", "switch", translatable("Markdown, or front and back"), show=False),
        Binding("pagedown", "scroll(5)", translatable("Scroll"), show=False, priority=True),
        Binding("pageup", "scroll(-5)", priority=True),
        Binding("f8", "discard", translatable("Discard the draft"), show=False),
    ]

    def __init__(
        self,
        editor: Editor,
        on_saved: Callable[[Done], object],
        study_screen: Callable[[Round], BaseScreen] | None = None,
    ) -> None:
        super().__init__()
        self._editor = editor
        self._on_saved = on_saved
        self._study_screen = study_screen
        self._front = TextInput(self._read, id="front")
        self._back = TextInput(self._read, id="back")
        self._tags = LineInput(on_change=self._read)
        self._tags.is_free_text = True
        self._markdown = TextInput(self._read, id="markdown")
        self._markdown.show_line_numbers = True
        self._findings = Findings()
        self._measured: list[Problem] = []
        self._examining: Latest[tuple[Draft, int], Findings] = Latest(
            self, lambda asked: examine(self.library, asked[0], editor.row), self._examined
        )
        self._measuring = Latest(self, check_experiments, self._show_measured)
        self._loads = 0  # The language or a deck may have changed, so a draft is examined anew.

    def compose_body(self) -> ComposeResult:
        yield Page(self._paint_choices, id="choices")
        with Container(id="halves"):
            yield Vertical(self._front, self._back, self._tags, self._markdown, id="form")
            yield Page(self.paint, id="page")

    def on_mount(self) -> None:
        self._show_draft()
        if self._editor.is_resumed:
            self.app.tell(tr("This is the draft that you left. f8 discards it."))

    def load(self) -> None:
        self._front.border_title, self._back.border_title = tr("Front"), tr("Back of the card")
        self._tags.border_title, self._markdown.border_title = tr("Tags"), "Markdown"
        self._loads += 1
        self._examining.ask((self._editor.draft, self._loads))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        editor = self._editor
        works = {
            "study": editor.added and self._study_screen,
            "take_back": editor.can_take_back,
            "save": editor.has_changes,
            "discard": editor.has_changes,
            "break_line": self.focused in (self._front, self._back),
        }
        return bool(works.get(action, True))

    def label_of(self, binding: Binding) -> str:
        if binding.action != "proceed" or self.focused is self._front:
            return super().label_of(binding)
        if self.focused is self._markdown:
            return tr("New line")
        return tr("Save") if self._editor.row else tr("Add the card")

    def title_bar(self) -> tuple[Line, Line]:
        row, added = self._editor.row, self._editor.added
        heading = tr("Edit the note") if row else tr("Add a card")
        count = tr_count(added, "{count} card added", "{count} cards added") if added else ""
        right = text(str(Place(row.file, row.line)) if row else count, "muted")
        return app_title(heading), [right]

    def paint(self, width: int, height: int) -> list[Line]:
        _, question, _, problems = self._findings
        is_markdown = self._editor.draft.is_markdown
        rows = problem_rows([*problems, *self._measured], width, numbered=is_markdown)
        if question is None and not rows:
            return [[], *(styled(line, "muted") for line in render(_advice(is_markdown), width))]
        if question is None:
            return [[], *rows]
        card = partial(card_rows, question, width)
        room = height - len(rows) - 2
        return [[], *stack(rows, self.app.with_pictures(question.card.deck.folder, card, room))]

    def on_descendant_focus(self) -> None:
        self.repaint_bars()

    def action_proceed(self) -> None:
        if self.focused is self._markdown:
            self._markdown.enter("\n")
        elif not self._front.text.strip():
            self.set_focus(self._front)
        elif self.focused is self._front or not self._back.text.strip():
            self.set_focus(self._back)
        else:
            self.action_save()

    def action_break_line(self) -> None:
        assert isinstance(self.focused, TextInput)
        self.focused.enter("\n")

    def action_save(self) -> None:
        self._read()
        done = self._editor.save()
        if self._editor.row:
            self._show_draft()
            self.app.go_back()
        else:
            self._findings = Findings(self._findings.deck)
            self._show_draft()
        self._on_saved(done)

    def action_back(self) -> None:
        self._read()
        if self._editor.has_changes:
            self.app.tell(tr("Your draft is kept."))
        super().action_back()

    def action_study(self) -> None:
        assert self._study_screen is not None
        self.app.push_screen(self._study_screen(self._editor.round()))

    def action_take_back(self) -> None:
        self._editor.take_back()
        self._show_draft()
        self.app.tell(tr("Undone."))

    def action_discard(self) -> None:
        self._editor.discard()
        self._show_draft()

    def action_switch(self) -> None:
        self._read()
        self._editor.switch()
        self._show_draft()

    def action_choose_deck(self) -> None:
        def choose(deck: Deck) -> None:
            name = targets.name_of(self.library, deck)
            self._editor.change(replace(self._editor.draft, deck=name))

        self.app.push_screen(TargetChoiceScreen(tr("Choose the deck"), choose))

    def _read(self) -> None:
        """Take what has been typed."""
        draft = self._editor.draft
        if draft.is_markdown:
            draft = replace(draft, markdown=self._markdown.text)
        else:
            front, back = self._front.text, self._back.text
            draft = replace(draft, front=front, back=back, tags=self._tags.value)
        with self.app.reporting_errors():
            self._editor.change(draft)
        self._examining.ask((draft, self._loads))
        self.repaint_bars()

    def _show_draft(self) -> None:
        draft = self._editor.draft
        self._front.fill(draft.front)
        self._back.fill(draft.back)
        self._tags.fill(printable(draft.tags))
        self._markdown.fill(draft.markdown)
        for field in (self._front, self._back, self._tags):
            field.display = not draft.is_markdown
        self._markdown.display = draft.is_markdown
        self.set_focus(self._markdown if draft.is_markdown else self._front)
        self.reload()

    def _examined(self, _: object, findings: Findings) -> None:
        if findings.checked != self._findings.checked:
            self._measured = []
        self._findings = findings
        if (checked := findings.checked) and (checked.to_measure or checked.to_draw):
            self._measuring.ask(checked)
        self.repaint()

    def _show_measured(self, checked: CheckedNote, problems: list[Problem]) -> None:
        if checked == self._findings.checked:
            self._measured = problems
            self.repaint()

    def _paint_choices(self, _width: int, _height: int) -> list[Line]:
        deck, draft = self._findings.deck, self._editor.draft
        name = deck.title if deck else draft.deck
        name += f" ({tr('new deck')})" if deck and not deck.path.exists() else ""
        other = tr("Front and back") if draft.is_markdown else "Markdown"
        choices = [
            offer("ctrl+d", printable(tr("Deck: {name}", name=name)), "choose_deck"),
            offer("ctrl+t", other, "switch"),
        ]
        return [joined(choices, "   ")]


def _advice(is_markdown: bool) -> str:
    if is_markdown:
        return tr("A note is a '## Question' and a '> Answer'.")
    return tr(
        "Type the front, Enter, the back, and Enter. "
        "`$x^2$`, `**bold**`, code and lists are Markdown, and all else shows as you type it."
    )
