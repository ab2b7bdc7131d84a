"""A round of reviews, a drill or a test."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from initquiz.cards.card import Card
from initquiz.cards.shapes import Pick
from initquiz.deck.model import Deck, Topic
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line
from initquiz.schedule.model import Rating
from initquiz.study.card_phrases import way_on
from initquiz.study.decks.bulk import Done
from initquiz.study.decks.lookup import has_pictures
from initquiz.study.decks.shelf import trouble_with
from initquiz.study.review.rounds import Round
from initquiz.study.review.session import Session
from initquiz.study.review.testing_out import PlacementRound
from initquiz.study.review.view import ShownCard
from initquiz.study.sounds import cue_of
from initquiz.tui.layout import one_line, text
from initquiz.tui.screens import editing
from initquiz.tui.screens.base import Key, breadcrumb
from initquiz.tui.screens.sounding import REPLAY, SoundingScreen
from initquiz.tui.widgets.question import QuestionView
from initquiz.tui.widgets.ratings import footer_lines
from initquiz.tui.widgets.round_status import round_status


class StudyScreen(SoundingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "proceed", translatable("Next"), priority=True),
        Binding("space", "proceed"),
        Binding("1", "rate(1)", translatable("Rate"), show=False, key_display="1 2 3 4"),
        *(Binding(str(rating), f"rate({rating})") for rating in (2, 3, 4)),
        Binding("tab", "hint", translatable("Hint"), priority=True),
        Binding("shift+tab", "steps", translatable("Step by step"), priority=True),
        REPLAY,
        Binding("r", "retry", translatable("New numbers")),
        Binding("w", "basics", translatable("What it builds on"), show=False),
        Binding("l", "lab", translatable("Lab")),
        Binding("ctrl+g,i", "picture", translatable("Picture")),
        Binding("ctrl+z,u", "undo", translatable("Undo")),
        Binding("ctrl+l", "lesson", translatable("Lesson"), show=False),
        Binding("ctrl+t", "postpone", translatable("Postpone to tomorrow"), show=False),
        Binding("ctrl+s", "suspend", translatable("Suspend"), show=False),
        Binding("m", "remark", translatable("Your remark"), show=False),
        Binding("ctrl+n,a", "add", translatable("Add a card"), show=False),
        Binding("ctrl+e,e", "edit", translatable("Edit the note"), show=False, priority=True),
        Binding("ctrl+o", "open_file", translatable("Open in your editor"), show=False),
        Binding("f6", "move", translatable("Move to another deck"), show=False),
        Binding("f8", "delete", translatable("Delete"), show=False),
        Binding("escape", "back", translatable("Home")),
    ]

    def __init__(self, round_: Round) -> None:
        super().__init__()
        self._session = Session(round_)
        self._drawn_token = self._session.view.token
        self._ready_to_give_up = False
        self._view = QuestionView(
            on_change=self._disarm, on_complete=self.action_proceed, footer=self._footer
        )

    def compose_body(self) -> ComposeResult:
        yield self._view

    def on_mount(self) -> None:
        for trouble in filter(None, map(trouble_with, self._session.round.dealer.shelf)):
            self.app.tell(trouble, trouble=True)
        if self._session.round.mode == "test":
            self.app.tell(tr("If you do not know an answer, press Enter twice."))
        with self.app.reporting_errors():
            self._session.start()
            self._draw()
        self.call_after_refresh(
            self.app.prepare_pictures,
            partial(has_pictures, self.library, self._session.round.waiting),
        )

    def on_screen_suspend(self) -> None:
        self._session.pause()

    def on_screen_resume(self) -> None:
        self._session.resume()

    def refocused(self) -> None:
        self.reload()

    def load(self) -> None:
        self._session.refresh()
        self._draw()

    def title_bar(self) -> tuple[Line, Line]:
        if (card := self._card) is None:
            return super().title_bar()
        deck = [text(self._asked.deck.title, "heading")]
        left = breadcrumb(deck, one_line(card.topic_title) if card.topic_title else [])
        return left, round_status(self._session, card)

    def keys(self) -> list[Key]:
        keys = super().keys()
        working = self._card and self._card.working
        shape = working.field.shape if working and not working.is_finished else None
        if isinstance(shape, Pick) and not shape.many:
            # The digit answers at once, and an Enter after it would skip the feedback.
            digits = f"1-{min(len(shape.options), 9)}"
            keys[0] = keys[0]._replace(names=[digits], label=tr("Choose"), is_command=False)
        return keys

    def label_of(self, binding: Binding) -> str:
        if (card := self._card) and binding.action == "hint" and not card.working.has_another_hint:
            return tr("Step by step")
        if card is None or binding.action != "proceed":
            return super().label_of(binding)
        return way_on(card)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if (card := self._card) is None:
            return action in ("back", "help") or action.startswith("app.")
        working = card.working
        may_see_the_note = working.is_finished or self._session.round.mode != "test"
        works = {
            "rate": card.suggested,
            "hint": working.has_another_hint or working.offers_steps,
            "steps": working.has_another_hint and working.offers_steps,
            "replay": self.has_sound,
            "retry": card.can_retry,
            "basics": card.remedies and card.remedies.has_basics,
            "lab": working.is_finished and working.solved_with_a_chart,
            "picture": action == "picture" and "![" in working.visible_markdown,
            "remark": working.is_finished,
            "edit": may_see_the_note,
            "open_file": may_see_the_note,
            "postpone": card.can_postpone,
            "undo": self._session.view.can_undo,
            "lesson": card.topic and card.topic.lesson,
        }
        return bool(works.get(action, True))

    def action_proceed(self) -> None:
        if (card := self._card) is None:
            return
        if card.working.is_finished:
            self.action_rate(None)
        elif self._view.response or self._ready_to_give_up or card.working.question.is_self_rated:
            self._run(self._session.submit, self._view.response or None)
        else:
            self._ready_to_give_up = True
            self._view.object_with(tr("No answer yet. Press Enter again to give up."))

    def action_rate(self, rating: int | None) -> None:
        self.app.clear_notifications()  # What was said of this card is not true of the next.
        self._run(self._session.rate, Rating(rating) if rating else None)

    def action_hint(self) -> None:
        self._run(self._session.hint)

    def action_steps(self) -> None:
        self._run(self._session.take_steps)

    def action_retry(self) -> None:
        self._run(self._session.retry)

    def action_basics(self) -> None:
        self._run(self._session.practise_basics)

    def action_undo(self) -> None:
        self._run(self._session.undo)
        self.app.tell(tr("Undone."))

    def action_postpone(self) -> None:
        self._run(self._session.postpone)
        self.app.tell(tr("Postponed to tomorrow."))

    def action_suspend(self) -> None:
        self._run(self._session.suspend)
        self.app.tell(tr("Suspended. You can resume it from Browse."))

    def action_lesson(self) -> None:
        self._run(self._session.look_up)
        self._show_lesson(leaves_round=False)

    def action_lab(self) -> None:
        from initquiz.tui.screens.lab import LabScreen

        assert self._card is not None
        self.app.push_screen(LabScreen.of_card(self._card.working))

    def action_remark(self) -> None:
        from initquiz.tui.screens.prompt import remark_prompt

        save = partial(self._run, self._session.set_remark)
        self.app.push_screen(remark_prompt(self._session.remark, save))

    def action_add(self) -> None:
        editing.add(self, self._asked.deck, StudyScreen)

    def action_edit(self) -> None:
        editing.edit(self, self._asked, self._note_changed)
        self._run(self._session.look_up)

    def action_open_file(self) -> None:
        assert self._card is not None
        editing.open_file(self, self._card.working.field.card)

    def action_move(self) -> None:
        editing.move(self, self._asked, self._note_changed)

    def action_delete(self) -> None:
        editing.delete(self, self._asked, self._note_changed)

    @property
    def _card(self) -> ShownCard | None:
        return self._session.view.card

    @property
    def _asked(self) -> Card:
        assert self._card is not None
        return self._card.working.question.card

    def _note_changed(self, done: Done) -> None:
        self.app.tell(done.message)
        if done.undo:
            self._session.note_changed(done.undo)
            self._draw()

    def _run(self, command: Callable[..., None], *arguments: object) -> None:
        command(self._drawn_token, *arguments)
        self._draw()

    def _draw(self) -> None:
        view = self._session.view
        for notice in self._session.take_notices():
            self.app.tell(notice, trouble=True)
        if view.token == self._drawn_token:
            return
        self._drawn_token, self._ready_to_give_up = view.token, False
        if view.card is None:
            self.sound(None)
            self._show_the_end()
            return
        self._view.show(view.card.working)
        self.repaint_bars()
        if view.card.opens_topic:
            self._show_lesson(leaves_round=True)
        self.sound(cue_of(view.card.working))

    def _show_the_end(self) -> None:
        from initquiz.tui.screens.placed import PlacedScreen
        from initquiz.tui.screens.summary import SummaryScreen

        if isinstance(round_ := self._session.round, PlacementRound):
            self.app.push_screen(PlacedScreen(round_, StudyScreen))
        else:
            self.app.push_screen(SummaryScreen(round_, self.action_undo, StudyScreen))

    def _show_lesson(self, *, leaves_round: bool) -> None:
        from initquiz.tui.screens.lesson import LessonScreen

        self.app.push_screen(LessonScreen(self._lesson, leaves_round=leaves_round))

    def _lesson(self) -> tuple[Deck, Topic] | None:
        self._session.refresh()
        if (card := self._card) is None:
            return None
        return card.working.question.card.deck, card.topic or Topic("")

    def _disarm(self) -> None:
        self._ready_to_give_up = False

    def _footer(self, width: int) -> list[Line]:
        return footer_lines(self._card, width) if self._card else []
