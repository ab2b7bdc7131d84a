"""A word or phrase to type."""

import re
import unicodedata
from dataclasses import dataclass

from initquiz.cards.kind import AnswerType
from initquiz.cards.logic import AnswerLine
from initquiz.cards.typed import (
    Blanks,
    Typed,
    WordsBlank,
    as_markdown,
)
from initquiz.cards.variant import Variant
from initquiz.cards.verdict import Mark, UnreadableError
from initquiz.deck.model import FenceLine
from initquiz.language import tr

_LOOK_ALIKES = str.maketrans("‘’“”‐–−⁄", "''\"\"---/", "\u200b\ufeff")
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+")


@dataclass(frozen=True)
class TypedText(Typed):
    accepted: tuple[str, ...]
    case_matters: bool

    is_free_text = True
    has_one_spelling = True

    @property
    def answer(self) -> str:
        return as_markdown(self.right_response)

    @property
    def right_response(self) -> str:
        return self.accepted[0]

    @property
    def guidance(self) -> str:
        return tr("case matters") if self.case_matters else ""

    @property
    def blanks(self) -> Blanks:
        return Blanks(((WordsBlank(self.accepted, self.case_matters),),))

    def grade(self, response: str, *, exam: bool) -> Mark:
        if not response.strip():
            raise UnreadableError(tr("Type an answer."))
        right = self._essence(response) in map(self._essence, self.accepted)
        return Mark("right" if right else "wrong", response.strip())

    def _essence(self, text: str) -> str:
        # NFKC alone would make 10² the same as 102.
        text = _SUPERSCRIPTS.sub(r"^\g<0>", text)
        text = "".join(unicodedata.normalize("NFKC", text).split()).translate(_LOOK_ALIKES)
        text = text.removesuffix("。")
        return text if self.case_matters else text.casefold()


def _read_line(line: FenceLine) -> AnswerLine:
    answers = filter(None, (text.strip() for text in _UNESCAPED_BAR.split(line.value)))
    return AnswerLine(texts=tuple(text.replace("\\|", "|") for text in answers))


def _ask(variant: Variant) -> TypedText:
    spellings = (
        each.fill(text, is_markdown=False)
        for each in (variant, variant._replace(in_digits=True))
        for text in variant.card.logic.answer_line.texts
    )
    return TypedText(tuple(dict.fromkeys(spellings)), variant.card.note.case_matters)


ANSWER_TYPE = AnswerType(("text",), _read_line, _ask, is_translated=True)
