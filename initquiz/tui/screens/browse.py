"""Search as you type, with a preview and the card's history, and act on the cards found."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType

from initquiz.language import tr, tr_count, translatable
from initquiz.locations import COURSES
from initquiz.prose.inspection import images
from initquiz.prose.spans import Line, Span, width_of
from initquiz.study.decks import browse, bulk, links
from initquiz.study.decks.browse import Browser
from initquiz.study.decks.bulk import Action, Done
from initquiz.study.decks.lookup import Listed
from initquiz.study.decks.personal_remarks import remark_of, set_remark
from initquiz.study.decks.shelf import deck_paths, listed_decks
from initquiz.tui.latest import Latest
from initquiz.tui.layout import beside, paragraph
from initquiz.tui.screens import editing
from initquiz.tui.screens.base import app_title
from initquiz.tui.screens.link import LinkScreen
from initquiz.tui.screens.menu import SearchScreen
from initquiz.tui.screens.prompt import remark_prompt
from initquiz.tui.screens.reading import ReadingScreen
from initquiz.tui.screens.study import StudyScreen
from initquiz.tui.screens.waiting import change_many
from initquiz.tui.widgets.card_details import card_preview, card_row
from initquiz.tui.widgets.card_filters import CardFilters
from initquiz.tui.widgets.card_list import CardList

_SIDE_BY_SIDE_FROM = 104


class _Change(NamedTuple):
    cards: int
    undo: Callable[[], object]
    edits_files: bool


def _load_what_a_course_needs() -> None:
    """Or else the first letter of a search would wait for the math and numpy of its matches."""
    for module in ("prose.blocks", "prose.math", "lab.sampling"):
        import_module(f"initquiz.{module}")


class BrowseScreen(SearchScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", translatable("View"), priority=True),
        Binding("ctrl+z", "undo", translatable("Undo")),
        Binding("ctrl+n", "add", translatable("Add")),
        Binding("ctrl+e", "edit", translatable("Edit"), priority=True),
        Binding("ctrl+x", "mark(1)", translatable("Mark"), priority=True),
        Binding("shift+down", "mark(1)"),
        Binding("shift+up", "mark(-1)"),
        Binding("ctrl+a", "mark_all", translatable("Mark all"), priority=True),
        Binding("ctrl+s", "suspend", translatable("Suspend")),
        Binding("f8", "delete", translatable("Delete")),
        Binding("f6", "move_notes", translatable("Move to another deck")),
        Binding("ctrl+y", "change('make due')", translatable("Make due today")),
        Binding("ctrl+r", "change('reset')", translatable("Reset")),
        Binding("f4", "remark", translatable("Your remark"), show=False),
        Binding("ctrl+o", "open_file", translatable("Open in your editor"), show=False),
        Binding("ctrl+g", "picture", translatable("Picture"), show=False),
        Binding("ctrl+l", "link", translatable("Link history"), show=False),
        Binding("tab", "next_state", translatable("Filter by state"), False, priority=True),
        Binding("ctrl+d", "next_deck", translatable("Filter by deck"), False, priority=True),
        Binding("ctrl+t", "next_tag", translatable("Filter by tag"), show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._filters = CardFilters()
        self._list = CardList(Browser(self.library, []))
        self._first_row = 0
        self._is_searchable = False
        self._done: list[_Change] = []
        self._indexing: Latest[Browser, None] = Latest(
            self, lambda _: browse.catch_up(self.library), self._caught_up
        )

    def on_mount(self) -> None:
        if any(deck_id in COURSES for deck_id in deck_paths(self.library)):
            self.call_after_refresh(self.run_worker, _load_what_a_course_needs, thread=True)

    def line_changed(self) -> None:
        self._refilter()

    def load(self) -> None:
        self.line.placeholder = tr("Search")
        shelf = [shelved for shelved in listed_decks(self.library) if not shelved.missing]
        self._list.browser = Browser(self.library, shelf)
        self._filters.offer(shelf)
        self._is_searchable = False
        self._search()
        self._indexing.ask(self._list.browser)

    def refocused(self) -> None:
        self.reload()

    def count(self) -> int:
        return len(self._list.found)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("open", "edit", "open_file", "remark", "link"):
            return self._chosen is not None and not self._list.marked
        if action in ("mark", "mark_all", "suspend", "change", "move_notes", "delete"):
            return self._chosen is not None
        if action == "picture":
            question = self._chosen and self._chosen.question
            return bool(question and images(question.asked_markdown + question.solution_markdown))
        if action == "add":
            return not self._list.marked
        return action != "undo" or bool(self._done)

    def label_of(self, binding: Binding) -> str:
        if binding.action == "suspend" and self._resumes():
            return tr("Unsuspend")
        if binding.action == "back" and self._list.marked:
            return tr("Clear the marks")
        return super().label_of(binding)

    def title_bar(self) -> tuple[Line, Line]:
        count = tr_count(self.count(), "{count} card", "{count} cards")
        if marked := len(self._list.marked):
            count = tr("{marked:,} of {total:,} marked", marked=marked, total=self.count())
        waits = self.line.value.strip() and not self._is_searchable
        left = app_title(tr("Browse"))
        return left, [Span(tr("indexing…") if waits else count, "muted")]

    def paint(self, width: int, height: int) -> list[Line]:
        top = [self._filters.line(), []]
        if (chosen := self._chosen) is None:
            advice = tr("No card matches. Try fewer words, or another filter.")
            return top + (paragraph(advice, width) if self._is_searchable else [])
        preview = self._preview(chosen)
        height -= len(top)
        if width >= _SIDE_BY_SIDE_FROM:
            left = width * 3 // 5
            right = preview(width - left - 3, height)[:height]
            return top + beside(self._rows(left, height), right, left, gap=3)
        rows = max(height // 2, 1)
        listing = self._rows(width, rows)
        rule = [*([[]] * (rows - len(listing))), [Span("─" * width, "faint")]]
        return (top + listing + rule + preview(width, height - rows - 1))[: height + len(top)]

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def action_next_state(self) -> None:
        self._filters.next_state()
        self._refilter()

    def action_next_deck(self) -> None:
        self._filters.next_deck()
        self._refilter()

    def action_next_tag(self) -> None:
        self._filters.next_tag(self.library)
        self._refilter()

    def action_open(self) -> None:
        chosen = self._the_card
        preview = self._preview(chosen, is_for_scrolling=True)
        self.app.push_screen(
            ReadingScreen(chosen.card.id, lambda width: preview(width, self.app.size.height))
        )

    def action_add(self) -> None:
        shelved = self._filters.deck
        editing.add(self, shelved.deck if shelved else None, StudyScreen)

    def action_edit(self) -> None:
        editing.edit(self, self._the_card.card, partial(self._changed, 1))

    def action_move_notes(self) -> None:
        numbers = self._list.chosen(self.cursor)
        editing.move(self, numbers, partial(self._changed, len(numbers)))

    def action_delete(self) -> None:
        numbers = self._list.chosen(self.cursor)
        editing.delete(self, numbers, partial(self._changed, len(numbers)))

    def action_open_file(self) -> None:
        editing.open_file(self, self._the_card.card)

    def action_remark(self) -> None:
        key = self._the_card.card.key
        save = partial(set_remark, self.library, key)
        self.app.push_screen(remark_prompt(remark_of(self.library, key), save))

    def action_back(self) -> None:
        if self._list.marked:
            self._list.marked.clear()
            self.repaint()
        else:
            super().action_back()

    def action_mark(self, step: int) -> None:
        self._list.toggle(self.cursor)
        self.action_move(step)

    def action_mark_all(self) -> None:
        self._list.toggle_all()
        self.repaint()

    def action_suspend(self) -> None:
        self.action_change("resume" if self._resumes() else "suspend")

    def action_change(self, action: Action) -> None:
        numbers = self._list.chosen(self.cursor)
        job = partial(bulk.change_cards, self.library, numbers, action)
        change_many(
            self, len(numbers), job, partial(self._changed, len(numbers), edits_files=False)
        )

    def action_undo(self) -> None:
        # One that fails is dropped too, or it would stand before the earlier ones for good.
        cards, undo, edits_files = self._done.pop()

        def job() -> Done:
            undo()
            return Done(tr("Undone."))

        change_many(self, cards, job, partial(self._changed, cards, edits_files=edits_files))

    def action_link(self) -> None:
        if offered := links.links_for(self.library, self._the_card.card):
            self.app.push_screen(LinkScreen(offered))
        else:
            self.app.tell(tr("All your history has its card."))

    @property
    def _chosen(self) -> Listed | None:
        return self._list.at(self.cursor)

    @property
    def _the_card(self) -> Listed:
        assert self._chosen is not None
        return self._chosen

    def _preview(
        self, listed: Listed, *, is_for_scrolling: bool = False
    ) -> Callable[[int, int], list[Line]]:
        history = self._list.browser.history(listed.card.key)
        lines = partial(card_preview, listed, history)
        return lambda width, height: self.app.with_pictures(
            listed.card.deck.folder,
            partial(lines, width),
            height,
            is_for_scrolling=is_for_scrolling,
        )

    def _resumes(self) -> bool:
        """The first of the chosen cards says which way the key goes."""
        first = self._list.fetch(self._list.chosen(self.cursor)[:1])
        return any(listed.memory.suspended for listed in first.values())

    def _caught_up(self, *_: object) -> None:
        self._is_searchable = True
        if self.line.value:
            with self.app.reporting_errors():
                self._search()
        self.repaint()

    def _search(self) -> None:
        wanted = browse.filter_of(self.line.value, self._filters.tag, self._filters.state)
        self._list.show(self._list.browser.find(wanted, self._filters.deck))
        self.keep_cursor_in_range()

    def _refilter(self) -> None:
        self.cursor = 0
        self._list.marked.clear()
        self._search()
        self.repaint()

    def _changed(self, cards: int, done: Done, *, edits_files: bool = True) -> None:
        if done.undo:
            self._done.append(_Change(cards, done.undo, edits_files))
        self.app.tell(done.message)
        if edits_files:
            self.reload()
        else:
            self._search()
            self.repaint()

    def _rows(self, width: int, count: int) -> list[Line]:
        first = self._first_row = min(max(self._first_row, self.cursor - count + 1), self.cursor)
        numbers = self._list.found[first : first + count]
        cards, today, marked = self._list.fetch(numbers), self.library.today, self._list.marked
        lines = []
        for index, number in enumerate(numbers, first):
            if number in cards:
                mark = [Span("● " if number in marked else "  ", "key")] if marked else []
                row = card_row(cards[number], today, width - 2 - width_of(mark))
                lines += self.entry(index, [mark + row], width)
        return lines
