"""A deck's text, pictures, sounds and charts, as a page refers to them."""

import re
from collections.abc import Container
from pathlib import Path

from markupsafe import Markup

from initquiz.cards.figures import Figure
from initquiz.cards.question import Field
from initquiz.cards.verdict import Mark
from initquiz.cards.working import Working
from initquiz.deck.masks import has_masks, split_address
from initquiz.deck.media import picture_inside, sound_inside
from initquiz.deck.model import Deck
from initquiz.errors import UserError
from initquiz.language import current_language, tr
from initquiz.prose.html import to_html
from initquiz.store.disk import stamp_of
from initquiz.web.computing import evidence_job, figure_job, masked_job, portable
from initquiz.web.visitors import Visitor

# The content security policy allows no style attribute. A deck's own quotes are escaped.
_ALIGNMENT = re.compile(r' style="text-align:(left|center|right)"')
_ONE_PARAGRAPH = re.compile(r"<p>((?:(?!</p>).)*)</p>", re.DOTALL)


class Prose:
    """Whatever it gives an address is added to `shown`."""

    def __init__(self, visitor: Visitor, shown: dict[str, object]) -> None:
        self._visitor = visitor
        self._shown = shown

    def block(self, markdown: str, deck: Deck | None = None, plays: Container[str] = ()) -> Markup:
        """`plays` has the paths of the sounds that start by themselves."""
        if not markdown:
            return Markup()
        html = to_html(
            markdown,
            image_source=lambda path: deck and self._picture(deck.folder, path),
            player=lambda path: self._player(deck.folder, path, path in plays) if deck else "",
        )
        return Markup(_ALIGNMENT.sub(r' class="\1"', html))

    def line(self, markdown: str, deck: Deck | None = None, plays: Container[str] = ()) -> Markup:
        html = self.block(markdown, deck, plays)
        return Markup(match[1]) if (match := _ONE_PARAGRAPH.fullmatch(html)) else html

    def figure(self, figure: Figure) -> str:
        job = figure_job(figure, explains=self._visitor.role != "student")
        return self._address(
            job, figure.rule, figure.samples, figure.values, figure.seed, figure.is_bare
        )

    def evidence(self, field: Field, mark: Mark | None) -> str:
        labels = field.card.id, field.card.note.fence, field.seed, field.values, mark
        return self._address(evidence_job(field, mark), *labels)

    def lab(self, working: Working) -> str:
        """Where the lab opens with this card's chart."""
        fields = tuple(map(portable, working.question.fields))
        card = working._replace(question=working.question._replace(fields=fields, steps=()))
        return f"/lab/{self.token(card, card.question.card.key, card.question.seed, card.marks)}"

    def token(self, thing: object, *labels: object) -> str:
        token = self._visitor.token_for(current_language(), *labels)
        self._shown[token] = thing
        return token

    def _address(self, thing: object, *labels: object) -> str:
        path = "/teach/shown" if self._visitor.role == "instructor" else "/shown"
        return f"{path}/{self.token(thing, *labels)}"

    def _picture(self, folder: Path, written: str) -> str | None:
        try:
            file = picture_inside(folder, split_address(written)[0])
        except UserError:
            return None
        if file is None:
            return None
        thing = masked_job(folder, written) if has_masks(written) else file
        return self._address(thing, file, written, stamp_of(file))

    def _player(self, folder: Path, written: str, plays: bool) -> str:
        if (file := sound_inside(folder, written)) is None:
            return ""
        html = Markup('<audio controls preload="none" aria-label="{}" src="{}"{}></audio>').format(
            tr("Sound"), self._address(file, file, stamp_of(file)), " data-plays" if plays else ""
        )
        return str(html)  # Markup would escape the HTML that it is joined to.
