"""A word or phrase to type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from initquiz.cards.kind import AnswerType
from initquiz.cards.logic import AnswerLine
from initquiz.cards.typed import Blanks, Clash, Typed, WordsBlank, as_markdown, first_clash
from initquiz.cards.variant import Variant
from initquiz.cards.verdict import Mark, UnreadableError
from initquiz.cards.words import Comparison, comparison_for
from initquiz.deck.model import FenceLine
from initquiz.language import tr
from initquiz.prose.terminal import plain

_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")

Spellings = tuple[str, ...]


@dataclass(frozen=True)
class TypedText(Typed):
    accepted: Spellings
    comparison: Comparison
    traps: tuple[tuple[str, Spellings], ...] = ()

    is_free_text = True

    def grade(self, response: str, *, exam: bool) -> Mark:
        if not (typed := response.strip()):
            raise UnreadableError(tr("Type an answer."))
        if self._is_among(typed, self.accepted):
            return Mark("right", typed)
        trap = next((name for name, wrong in self.traps if self._is_among(typed, wrong)), "")
        if trap or not any(self.comparison.is_near(typed, right) for right in self.accepted):
            return Mark("wrong", typed, trap)
        if exam:
            return Mark("wrong", typed, how_far_off=tr("A near miss."), is_near_miss=True)
        advice = tr("Nearly. Check the spelling, and type nothing but the answer.")
        return Mark("again", typed, feedback=advice, is_near_miss=True)

    @property
    def has_one_spelling(self) -> bool:
        return True

    @property
    def answer(self) -> str:
        return as_markdown(self.right_response)

    @property
    def right_response(self) -> str:
        return self.accepted[0]

    @property
    def trap_responses(self) -> dict[str, str]:
        return {name: wrong[0] for name, wrong in self.traps}

    @property
    def guidance(self) -> str:
        return tr("case matters") if self.comparison.case_matters else ""

    @property
    def blanks(self) -> Blanks:
        return Blanks(((WordsBlank(self.accepted, self.comparison.case_matters, self.traps),),))

    @property
    def clash(self) -> Clash | None:
        return first_clash(self.accepted, self.traps, lambda a, b: not self._is_among(a[0], b))

    def _is_among(self, typed: str, spellings: Spellings) -> bool:
        return any(self.comparison.is_same(typed, spelling) for spelling in spellings)


def spellings_of(
    texts: Sequence[str], variant: Variant, *, are_markdown: bool = False
) -> Spellings:
    """A value counts as it is shown, in digits, in the source's language and without markup."""
    bare = {k: plain(v) if isinstance(v, str) else v for k, v in variant.values.items()}
    ways = (
        variant,
        variant._replace(in_digits=True),
        variant._replace(as_the_source=True),
        variant._replace(values=bare),
    )
    filled = (way.fill(text, is_markdown=are_markdown) for way in ways for text in texts)
    return tuple(dict.fromkeys(map(plain, filled) if are_markdown else filled))


def _read_line(line: FenceLine) -> AnswerLine:
    answers = filter(None, (text.strip() for text in _UNESCAPED_BAR.split(line.value)))
    return AnswerLine(texts=tuple(text.replace("\\|", "|") for text in answers))


def _ask(variant: Variant) -> TypedText:
    logic = variant.card.logic
    traps = tuple(
        (trap.name, spellings_of(trap.texts, variant)) for trap in logic.traps if trap.texts
    )
    accepted = spellings_of(logic.answer_line.texts, variant)
    return TypedText(accepted, comparison_for(variant.card.note), traps)


ANSWER_TYPE = AnswerType(("text",), _read_line, _ask, read_trap=_read_line, is_translated=True)
