"""Is this the same card?"""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr, tr_count, translatable
from initquiz.prose.spans import Line, Span
from initquiz.prose.terminal import render
from initquiz.store.orphans import Wording
from initquiz.study.decks import links
from initquiz.study.decks.links import Link
from initquiz.tui.layout import hanging, paragraph, stack, styled, text
from initquiz.tui.screens.base import SCROLLING, BaseScreen, app_title


class LinkScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,1", "settle(True)", translatable("Yes, keep its history")),
        Binding("n,2", "settle(False)", translatable("No, another card")),
        Binding("escape", "back", translatable("Later")),
        *SCROLLING,
    ]

    def __init__(self, offered: Sequence[Link]) -> None:
        super().__init__()
        self._offered = list(offered)

    def title_bar(self) -> tuple[Line, Line]:
        left = app_title(tr("Link history"))
        return left, [Span(tr("{count} to go", count=len(self._offered)), "muted")]

    def paint(self, width: int, height: int) -> list[Line]:
        if not self._offered:
            return []
        old, new, reviews = self._offered[0]
        before = tr_count(reviews, "Before, with {count} review", "Before, with {count} reviews")
        return stack(
            paragraph(tr("Is this the same card?"), width, "heading"),
            _card(before, old, width),
            _card(tr("Now"), new, width),
        )

    def action_settle(self, same: bool) -> None:
        link = self._offered[0]
        links.decide(self.library, link, same=same)
        self._offered = [o for o in self._offered[1:] if not (same and o.new == link.new)]
        if self._offered:
            self.repaint()
        else:
            self.app.go_back()


def _card(label: str, card: Wording, width: int) -> list[Line]:
    answer = [styled(line, "good") for line in render(card.answer, width - 2)]
    body = hanging([Span("  ")], [*render(card.question, width - 2), *answer])
    return [[Span(label, "bold"), text(f"  {card.deck} › {card.file}", "muted")], *body]
