"""The four ways to answer. Widgets and exporters know these, and never the kinds of card.

A response is always one line of text: what was typed, or option numbers such as "3 1 2".
"""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple, TypeVar

from initquiz.cards.logic import ANSWER
from initquiz.errors import UserError
from initquiz.language import tr

Key = TypeVar("Key")

# Inline marks, and what would start a heading or a list.
_MARKUP = re.compile(r"[\\`*_\[\]<>$&~|]|^[#+-]|(?<=[0-9])[.)](?= )")
_NO_PART_OF_A_LIST = re.compile(r"[^0-9\s,;.、]")
_VALUE_IN_BRACES = re.compile(r"\{(-?[0-9.]+)\}")


class Verdict(NamedTuple):
    result: Literal["right", "wrong", "again"]  # "again" is no attempt: the learner types anew.
    read_as: str = ""
    trap: str = ""
    feedback: str = ""  # Markdown, but plain text after "again".
    partial_credit: float = 0.0
    value: float | None = None  # Of a typed number.

    @property
    def right(self) -> bool:
        return self.result == "right"

    @property
    def credit(self) -> float:
        return 1.0 if self.right else self.partial_credit


class UnreadableError(UserError):
    """A response is no attempt, for the reason given."""


def two_readings(one: str, other: str) -> UnreadableError:
    return UnreadableError(
        tr("Do you mean {one} or {other}? Leave out the comma.", one=one, other=other)
    )


class Clash(NamedTuple):
    """A trap that cannot be told from the answer, or from an earlier trap."""

    trap: str
    other: str


def first_clash(
    key: Key, traps: Sequence[tuple[str, Key]], differ: Callable[[Key, Key], bool]
) -> Clash | None:
    for (other, other_key), (trap, trap_key) in combinations([(ANSWER, key), *traps], 2):
        if trap != other and not differ(trap_key, other_key):
            return Clash(trap, other)
    return None


def as_markdown(plain: str) -> str:
    """A fence holds plain text, in which no character is markup."""
    return _MARKUP.sub(r"\\\g<0>", plain)


@dataclass(frozen=True, slots=True)
class Reveal:
    """The learner looks at the answer and rates themselves."""

    answer: str
    in_place: str = ""  # The question with its gaps filled, if it has any.


class Typed(ABC):
    """The learner types a number, a formula or a word."""

    unit = ""
    is_free_text = False  # Whether an answer may start with any character.

    @property
    @abstractmethod
    def answer(self) -> str:
        """The key as Markdown."""

    @property
    @abstractmethod
    def right_response(self) -> str:
        """A response that is right."""

    @property
    def trap_responses(self) -> Mapping[str, str]:
        """For each trap, a response that falls into it."""
        return {}

    @property
    def trap_answers(self) -> Mapping[str, str]:
        """The same as Markdown."""
        return self.trap_responses

    @property
    def guidance(self) -> str:
        """What to know before typing, such as the tolerance."""
        return ""

    @property
    def clash(self) -> Clash | None:
        """If there is one, this variant is drawn again."""
        return None

    def echo(self, response: str) -> str:
        """How the response is being read. It never depends on the key."""
        return ""

    @abstractmethod
    def grade(self, response: str, *, exam: bool) -> Verdict: ...


class Choice(NamedTuple):
    text: str
    right: bool
    feedback: str = ""
    trap: str = ""


@dataclass(frozen=True, slots=True)
class Pick:
    """The learner picks one option, or all that apply."""

    options: tuple[Choice, ...]
    many: bool

    @property
    def answer(self) -> str:
        return _listed([option.text for option in self.options if option.right], "- ")

    @property
    def right_response(self) -> str:
        return response_of([i for i, option in enumerate(self.options) if option.right])

    @property
    def flaw(self) -> str:
        return _repeated([option.text for option in self.options])

    def grade(self, response: str, *, exam: bool) -> Verdict:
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
        credit = max(hits - len(wrong), 0) / (hits + len(missed))
        result: Literal["right", "wrong"] = "wrong" if wrong or missed else "right"
        return Verdict(result, response_of(picked), trap, feedback, credit)


@dataclass(frozen=True, slots=True)
class Arrange:
    """The learner gives an item for each prompt or, where there are no prompts, each place."""

    items: tuple[str, ...]
    solution: tuple[int, ...]  # For each prompt or place, the index of its item.
    prompts: tuple[str, ...] = ()

    @property
    def answer(self) -> str:
        items = [self.items[index] for index in self.solution]
        if not self.prompts:
            return _listed(items, "1. ")
        return _listed([f"{a} → {b}" for a, b in zip(self.prompts, items, strict=True)], "- ")

    @property
    def right_response(self) -> str:
        return response_of(self.solution)

    @property
    def flaw(self) -> str:
        return _repeated(self.items) or _repeated(self.prompts)

    def grade(self, response: str, *, exam: bool) -> Verdict:
        given = indexes_of(response, len(self.items))
        if len(given) != len(self.solution):
            raise UnreadableError(tr("Give {count} numbers.", count=len(self.solution)))
        if not self.prompts and len(set(given)) < len(given):
            raise UnreadableError(tr("Use each number once."))
        share = sum(a == b for a, b in zip(given, self.solution, strict=True)) / len(given)
        return Verdict("right" if share == 1 else "wrong", response_of(given), partial_credit=share)


Shape = Reveal | Typed | Pick | Arrange


def response_of(indexes: Sequence[int]) -> str:
    return " ".join(str(index + 1) for index in indexes)


def indexes_of(response: str, count: int) -> list[int]:
    """The options that a response such as "3 1 2" names, counted from zero."""
    text = unicodedata.normalize("NFKC", response)
    # With fewer than ten options, "312" needs no spaces.
    numbers = [int(digits) for digits in re.findall("[0-9]" if count < 10 else "[0-9]{1,6}", text)]
    if _NO_PART_OF_A_LIST.search(text) or not numbers or not all(0 < n <= count for n in numbers):
        raise UnreadableError(tr("Answer with numbers from 1 to {count}.", count=count))
    return [number - 1 for number in numbers]


def _listed(texts: Sequence[str], marker: str) -> str:
    if len(texts) == 1:
        return texts[0]
    return "\n".join(marker + text.replace("\n", "\n" + " " * len(marker)) for text in texts)


def _repeated(texts: Sequence[str]) -> str:
    seen = set()
    for text in texts:
        # A value has braces round it in math, and none outside.
        look = _VALUE_IN_BRACES.sub(r"\1", " ".join(text.replace("$", "").split()))
        if look in seen:
            return tr("Two options are both '{text}'.", text=look)
        seen.add(look)
    return ""
