"""The four ways to answer. Front ends and exporters know these, and no kind or answer type.

A response to a field is one line of text: what was typed, or option numbers such as "3 1 2".
"""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from initquiz.cards.typed import Typed
from initquiz.cards.verdict import Mark, Outcome, RowMark, UnreadableError
from initquiz.language import tr

UNMATCHED = "?"  # In a response, a row that is not matched yet.

_NO_PART_OF_A_LIST = re.compile(r"[^0-9\s,;.、]")
_VALUE_IN_BRACES = re.compile(r"\{(-?[0-9.]+)\}")


@dataclass(frozen=True, slots=True)
class Reveal:
    """The learner looks at the answer and rates themselves."""

    answer: str
    in_place: str = ""  # The question with its gaps filled, if it has any.


class PickOption(NamedTuple):
    text: str
    right: bool
    feedback: str = ""
    trap: str = ""


@dataclass(frozen=True, slots=True)
class Pick:
    """The learner picks one option, or all that apply."""

    options: tuple[PickOption, ...]
    many: bool
    places: tuple[int, ...] = ()  # Of the options, in their note.

    @property
    def answer(self) -> str:
        return as_list([option.text for option in self.options if option.right], "- ")

    @property
    def right_response(self) -> str:
        return response_of([i for i, option in enumerate(self.options) if option.right])

    @property
    def flaw(self) -> str:
        return repeated_among([option.text for option in self.options]) or self.miscount

    @property
    def miscount(self) -> str:
        """Conditions may make too few of the options right, or too many."""
        right = sum(option.right for option in self.options)
        if right == 0:
            return tr("No option is right.")
        return tr("{count} options are right.", count=right) if right > 1 and not self.many else ""

    def grade(self, response: str, *, exam: bool) -> Mark:
        picked = sorted(set(indexes_of(response, len(self.options))))
        if len(picked) > 1 and not self.many:
            raise UnreadableError(tr("Pick one option."))
        chosen = [self.options[index] for index in picked]
        wrong = [option for option in chosen if not option.right]
        missed = [o for i, o in enumerate(self.options) if o.right and i not in picked]
        trap = next((option.trap for option in wrong if option.trap), "")
        remarks = (wrong + missed if self.many else wrong) or chosen
        feedback = "\n\n".join(option.feedback for option in remarks if option.feedback)
        hits = len(chosen) - len(wrong)
        credit = max(hits - len(wrong), 0) / max(hits + len(missed), 1)
        rows = tuple(
            RowMark(index if index in picked else None, option.right == (index in picked))
            for index, option in enumerate(self.options)
        )
        read_as = response_of(picked)
        return Mark(
            "wrong" if wrong or missed else "right", read_as, trap, feedback, credit, rows=rows
        )

    def chosen_in(self, draft: str) -> list[int]:
        """What an unfinished response has picked. Nothing, if it cannot be read."""
        with suppress(UnreadableError):
            picked = sorted(set(indexes_of(draft, len(self.options))))
            return picked if self.many or len(picked) == 1 else []
        return []


@dataclass(frozen=True, slots=True)
class Arrange:
    """The learner gives an item for each prompt or, where there are no prompts, each place."""

    items: tuple[str, ...]
    solution: tuple[int, ...]  # For each prompt or place, the index of its item.
    prompts: tuple[str, ...] = ()
    places: tuple[int, ...] = ()  # Of the items, in their note.

    @property
    def answer(self) -> str:
        items = [self.items[index] for index in self.solution]
        if not self.prompts:
            return as_list(items, "1. ")
        return as_list([f"{a} → {b}" for a, b in zip(self.prompts, items, strict=True)], "- ")

    @property
    def right_response(self) -> str:
        return response_of(self.solution)

    @property
    def has_distractors(self) -> bool:
        return len(set(self.solution)) < len(self.items)

    @property
    def flaw(self) -> str:
        return repeated_among(self.items) or repeated_among(self.prompts)

    def grade(self, response: str, *, exam: bool) -> Mark:
        given = self._given(response, partly=exam)
        rows = tuple(RowMark(a, a == b) for a, b in zip(given, self.solution, strict=True))
        share = sum(row.right for row in rows) / len(rows)
        result: Outcome = "right" if share == 1 else "wrong"
        blank = given.count(None)
        return Mark(result, response_of(given), partial_credit=share, rows=rows, blank_rows=blank)

    def chosen_in(self, draft: str) -> list[int | None]:
        """What an unfinished response has put at each place. Nothing, if it cannot be read."""
        with suppress(UnreadableError):
            if self.prompts:
                return self._given(draft, partly=True)
            return list(dict.fromkeys(indexes_of(draft, len(self.items))))
        return []

    def _given(self, response: str, *, partly: bool) -> list[int | None]:
        given: list[int | None] = []
        for index, piece in enumerate(
            response.split(UNMATCHED) if partly and self.prompts else [response]
        ):
            given += [None] * (index > 0)
            given += indexes_of(piece, len(self.items)) if piece.strip() else []
        if len(given) != len(self.solution):
            raise UnreadableError(tr("Give {count} numbers.", count=len(self.solution)))
        if not self.prompts and len(set(given)) < len(given):
            raise UnreadableError(tr("Use each number once."))
        return given


Shape = Reveal | Typed | Pick | Arrange


def response_of(indexes: Sequence[int | None]) -> str:
    return " ".join(UNMATCHED if index is None else str(index + 1) for index in indexes)


def indexes_of(response: str, count: int) -> list[int]:
    """The options that a response such as "3 1 2" names, counted from zero."""
    text = unicodedata.normalize("NFKC", response)
    # With fewer than ten options, "312" needs no spaces.
    numbers = [int(digits) for digits in re.findall("[0-9]" if count < 10 else "[0-9]{1,6}", text)]
    if _NO_PART_OF_A_LIST.search(text) or not numbers or not all(0 < n <= count for n in numbers):
        raise UnreadableError(tr("Answer with numbers from 1 to {count}.", count=count))
    return [number - 1 for number in numbers]


def as_list(texts: Sequence[str], marker: str) -> str:
    if len(texts) == 1:
        return texts[0]
    return "\n".join(marker + text.replace("\n", "\n" + " " * len(marker)) for text in texts)


def repeated_among(texts: Sequence[str]) -> str:
    """Says which two look alike, if any do."""
    seen = set()
    for text in texts:
        # A value has braces round it in math, and none outside.
        look = _VALUE_IN_BRACES.sub(r"\1", " ".join(text.replace("$", "").split()))
        if look in seen:
            return tr("Two options are both '{text}'.", text=look)
        seen.add(look)
    return ""
