"""A word or phrase to type."""

import re
import unicodedata
from dataclasses import dataclass

from initquiz.cards.card import Kind, Question, Variant, no_answer_line
from initquiz.cards.logic import Logic
from initquiz.cards.shapes import Typed, UnreadableError, Verdict, as_markdown
from initquiz.deck.model import Note
from initquiz.language import tr

_LOOK_ALIKES = str.maketrans("‘’“”‐–−⁄", "''\"\"---/", "\u200b\ufeff")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+")


@dataclass(frozen=True)
class TypedText(Typed):
    accepted: tuple[str, ...]
    case_matters: bool

    is_free_text = True

    @property
    def answer(self) -> str:
        return as_markdown(self.right_response)

    @property
    def right_response(self) -> str:
        return self.accepted[0]

    @property
    def guidance(self) -> str:
        return tr("case matters") if self.case_matters else ""

    def grade(self, response: str, *, exam: bool) -> Verdict:
        if not response.strip():
            raise UnreadableError(tr("Type an answer."))
        right = self._essence(response) in map(self._essence, self.accepted)
        return Verdict("right" if right else "wrong", response.strip())

    def _essence(self, text: str) -> str:
        # NFKC alone would make 10² the same as 102.
        text = _SUPERSCRIPTS.sub(r"^\g<0>", text)
        text = "".join(unicodedata.normalize("NFKC", text).split()).translate(_LOOK_ALIKES)
        text = text.removesuffix("。")
        return text if self.case_matters else text.casefold()


def _validate(note: Note, logic: Logic) -> None:
    if not logic.texts:
        raise no_answer_line(note, "text")


def _ask(variant: Variant) -> Question:
    spellings = (
        each.fill(text, is_markdown=False)
        for each in (variant, variant._replace(in_digits=True))
        for text in variant.card.logic.texts
    )
    accepted = tuple(dict.fromkeys(spellings))
    return variant.question(TypedText(accepted, variant.card.note.case_matters))


KIND = Kind(_validate, _ask, lambda note, logic, _: (note.question, logic.texts[0]))
