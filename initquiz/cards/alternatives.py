"""An answer with `also:` lines. It works for every answer type."""

from dataclasses import dataclass

from initquiz.cards.typed import Blanks, Clash, NumberBlank, Typed, WordsBlank
from initquiz.cards.verdict import Mark, UnreadableError
from initquiz.cards.wrapping import Wrapping
from initquiz.language import tr


@dataclass(frozen=True)
class WithAlternatives(Wrapping):
    others: tuple[Typed, ...]

    @property
    def _all(self) -> tuple[Typed, ...]:
        return self.inner, *self.others

    def grade(self, response: str, *, exam: bool) -> Mark:
        marks, objection = [], None
        for each in self._all:
            try:
                marks.append(each.grade(response, exam=exam))
            except UnreadableError as error:
                objection = objection or error
        if right := next((mark for mark in marks if mark.right), None):
            return right
        if objection:
            raise objection
        if not marks[0].trap and (near := [mark for mark in marks if mark.is_near_miss]):
            return near[0]
        # How far off it is depends on which answer was meant.
        return marks[0]._replace(how_far_off="")

    @property
    def answer(self) -> str:
        first, *others = (each.answer for each in self._all)
        if "$$" in first:
            return f"\n\n{tr('or')}\n\n".join([first, *others])
        return f" {tr('or')} ".join([first, *others])

    @property
    def marking_advice(self) -> str:
        advice = dict.fromkeys(each.marking_advice for each in self._all)
        return "; ".join(filter(None, advice))

    @property
    def clash(self) -> Clash | None:
        return next(filter(None, (each.clash for each in self._all)), None)

    @property
    def blanks(self) -> Blanks | None:
        """Other programs take several answers only for a single blank."""
        first, *others = every = [each.blanks for each in self._all]
        if first is None or not all(b and sum(map(len, b.rows)) == 1 for b in every):
            return None
        if any(each and each.task != first.task for each in others):
            return None
        blank, rest = first.rows[0][0], [each.rows[0][0] for each in others if each]
        if isinstance(blank, NumberBlank):
            blank = blank._replace(
                also=tuple((b.value, b.tolerance) for b in rest if isinstance(b, NumberBlank))
            )
        else:
            more = (word for b in rest if isinstance(b, WordsBlank) for word in b.accepted)
            blank = blank._replace(accepted=(*blank.accepted, *more))
        return first._replace(rows=((blank,),))
