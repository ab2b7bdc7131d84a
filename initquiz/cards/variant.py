"""A card with its values drawn, from which a kind or an answer type builds its field."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.figures import Figure, figures_of
from initquiz.cards.question import Field
from initquiz.cards.seeds import random_below
from initquiz.cards.shapes import Shape
from initquiz.deck.model import Trap
from initquiz.expr.values import Value


class Variant(NamedTuple):
    card: Card
    seed: int
    values: Mapping[str, Value]
    in_digits: bool = False  # Whether even a listed expression, such as 1/3, is shown by its value.
    as_the_source: bool = False  # Whether its words are left untranslated.

    @property
    def figures(self) -> tuple[Figure, ...]:
        return figures_of(self.card.logic, self.values, self.seed, self.card.deck)

    @property
    def unit(self) -> str:
        return self.fill(self.card.logic.unit, is_markdown=False)

    def fill(self, text: str, *, is_markdown: bool = True) -> str:
        logic = self.card.logic
        if not logic.fills_placeholders or "@{" not in text:
            return text
        # A deck of plain cards starts sooner without these.
        from initquiz.cards.filling import fill
        from initquiz.cards.formulas import Formulas

        expressions = {} if self.in_digits else logic.expressions_for(self.values)
        formulas = Formulas(logic, self.values) if logic.symbols else None
        return fill(
            text,
            self.values,
            logic.parameter_names,
            expressions,
            is_markdown=is_markdown,
            formulas=formulas,
            words={} if self.as_the_source else self.card.words,
        )

    def shuffled(self, count: int, *purpose: str) -> list[int]:
        # Without the id, all the cards of one seed would have their answer in the same place.
        return sorted(
            range(count), key=lambda i: random_below(1 << 64, self.seed, self.card.id, i, *purpose)
        )

    def field(
        self,
        shape: Shape,
        *,
        prompt: str | None = None,
        explanation: str | None = None,
        traps: Sequence[str] = (),
    ) -> Field:
        note = self.card.note
        return Field(
            self.card,
            self.seed,
            self.values,
            self.fill(note.question if prompt is None else prompt),
            shape,
            self.fill(note.quote if explanation is None else explanation),
            tuple(map(self.fill, note.hints)),
            {name: self._trap(name) for name in traps},
            points=note.points,
            figures=self.figures,
        )

    def _trap(self, name: str) -> Trap:
        trap = self.card.trap(name) or Trap(name)
        return Trap(name, self.fill(trap.title) or name, self.fill(trap.feedback))
