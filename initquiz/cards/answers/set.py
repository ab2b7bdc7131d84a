"""Several numbers or words, in any order."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from initquiz.cards.any_unit import in_its_unit, mark_entry
from initquiz.cards.kind import AnswerType
from initquiz.cards.logic import ANSWER, AnswerLine, trap_values
from initquiz.cards.number_forms import FORMS
from initquiz.cards.number_rules import number_like, require_forms
from initquiz.cards.tolerance import split_tolerance
from initquiz.cards.typed import Clash, Typed, as_markdown, first_clash
from initquiz.cards.typed_number import TypedNumber
from initquiz.cards.units import with_a_unit
from initquiz.cards.variant import Variant
from initquiz.cards.verdict import NO_ANSWER, Mark, UnreadableError
from initquiz.cards.words import Comparison, comparison_for
from initquiz.deck.model import FenceLine
from initquiz.errors import Place, ProblemError
from initquiz.expr.parser import parse
from initquiz.expr.tree import ARRAY, Call, ExpressionError
from initquiz.expr.typed_lists import other_readings, read_members, read_words
from initquiz.expr.values import Value, entries_of, shape_of, words_in
from initquiz.language import tr, tr_count
from initquiz.prose.terminal import plain

MAX_MEMBERS = 30

Members = tuple[Value, ...]
_Match = tuple[int | None, Mark]  # The place of the member that a typed piece is taken for.


@dataclass(frozen=True)
class TypedSet(Typed):
    members: Members
    traps: tuple[tuple[str, Members], ...]
    like: TypedNumber  # What each number is, but for its value.
    comparison: Comparison
    words: Mapping[str, str]  # Their translations.

    def grade(self, response: str, *, exam: bool) -> Mark:
        typed = self._pieces(response)
        if self.unit != self.like.unit and not exam and not all(any(with_a_unit(t)) for t in typed):
            raise UnreadableError(tr("Give the unit too."))
        read = self._read(typed)
        read_as = ", ".join(mark.read_as for mark in read) or "{}"
        value = tuple(mark.value if mark.value is not None else mark.read_as for mark in read)
        marks = self._best_marks(typed, self.members, exam=exam)
        if all(mark.right for mark in marks):
            return Mark("right", read_as, value=value)
        if not any(mark.result == "wrong" for mark in marks):
            raise UnreadableError(next(mark.feedback for mark in marks if not mark.right))
        if not exam and self._is_right_with_other_commas(response):
            raise UnreadableError(
                tr("Commas part the values here. Write 1000 and 0.5 without any.")
            )
        trap = next((name for name, wrong in self.traps if self._is_near(typed, wrong)), "")
        feedback = "" if trap else self._what_differs(read, marks)
        return Mark("wrong", read_as, trap, feedback, value=value)

    def echo(self, response: str) -> str:
        return f"= {{{', '.join(mark.read_as for mark in self._read(self._pieces(response)))}}}"

    @property
    def unit(self) -> str:  # type: ignore[override]
        return in_its_unit(self.like).unit

    @property
    def answer(self) -> str:
        if self._is_of_words or not self.members:
            return as_markdown(self.right_response)
        return ", ".join(number.answer for number in self._numbers(self.members))

    @property
    def right_response(self) -> str:
        return self._spelled(self.members)

    @property
    def trap_responses(self) -> dict[str, str]:
        return {name: self._spelled(wrong) for name, wrong in self.traps}

    @property
    def exact_answers(self) -> tuple[Value, Mapping[str, Value]]:
        return self.members, dict(self.traps)

    @property
    def guidance(self) -> str:
        return self._with_what_is_wanted(in_its_unit(self.like).guidance)

    @property
    def exam_guidance(self) -> str:
        return self._with_what_is_wanted(in_its_unit(self.like).exam_guidance)

    @property
    def marking_advice(self) -> str:
        return self.guidance

    @property
    def clash(self) -> Clash | None:
        def differ(one: Members, other: Members) -> bool:
            return not self._is_near(self._pieces(self._spelled(one)), other)

        return first_clash(self.members, self.traps, differ)

    @property
    def _is_of_words(self) -> bool:
        return bool(words_in(self.members))

    def _with_what_is_wanted(self, how_near: str) -> str:
        wanted = tr("all of them, in any order")
        return wanted if self._is_of_words else f"{wanted}, {how_near}"

    def _numbers(self, members: Members) -> list[TypedNumber]:
        return self.like.for_each(entries_of(members), among=entries_of(members))

    def _spellings(self, word: str) -> list[str]:
        return [self.words.get(word.lower(), word), word, plain(word)]

    def _spelled(self, members: Members) -> str:
        words = [self._spellings(word)[0] for word in words_in(members)]
        numbers = [in_its_unit(number).right_response for number in self._numbers(members)]
        separator = "; " if any(", " in word for word in words) else ", "
        return separator.join(words + numbers) or "{}"

    def _pieces(self, response: str) -> list[str]:
        spellings = [s for word in words_in(self.members) for s in self._spellings(word)]
        pieces = read_words(response, spellings) if spellings else self._numbers_in(response)
        if len(pieces) > 2 * MAX_MEMBERS:
            raise UnreadableError(tr("Give at most {limit}.", limit=2 * MAX_MEMBERS))
        return pieces

    def _numbers_in(self, response: str) -> list[str]:
        """A unit at the end is that of each number that has none."""
        numbers, unit = next(with_a_unit(response) if self.like.unit else iter(()), (response, ""))
        pieces = read_members(numbers)
        return [text if any(with_a_unit(text)) else f"{text} {unit}".strip() for text in pieces]

    def _read(self, typed: Sequence[str]) -> list[Mark]:
        """Marks that tell only how each is read. Raises if one cannot be."""
        if self._is_of_words:
            return [Mark("wrong", text) for text in typed]
        return [in_its_unit(self.like).grade(text, exam=True) for text in typed]

    def _best_marks(self, typed: Sequence[str], members: Members, *, exam: bool) -> list[Mark]:
        """For each typed piece, and then for each member: the best of the pieces taken for it."""
        if self._is_of_words:
            matches = [self._match_word(text, words_in(members)) for text in typed]
        else:
            numbers = self._numbers(members)
            pairs = zip(typed, self._read(typed), strict=True)
            matches = [_match_number(text, read.value, numbers, exam=exam) for text, read in pairs]
        for_members = (
            min((mark for at, mark in matches if at == place), key=_rank, default=NO_ANSWER)
            for place in range(len(members))
        )
        return [*(mark for _, mark in matches), *for_members]

    def _match_word(self, text: str, words: Iterable[str]) -> _Match:
        for place, word in enumerate(words):
            if any(self.comparison.is_same(text, each) for each in self._spellings(word)):
                return place, Mark("right")
        return None, NO_ANSWER

    def _is_near(self, typed: Sequence[str], members: Members) -> bool:
        """Even if it is rounded too coarsely."""
        with suppress(ExpressionError):
            return all(m.result != "wrong" for m in self._best_marks(typed, members, exam=False))
        return False

    def _is_right_with_other_commas(self, response: str) -> bool:
        readings = () if self._is_of_words else other_readings(response, read_members)
        return any(self._is_near(typed, self.members) for typed in readings)

    def _what_differs(self, read: Sequence[Mark], marks: Sequence[Mark]) -> str:
        extra = [
            given.read_as
            for given, mark in zip(read, marks, strict=False)
            if mark.result == "wrong"
        ]
        missing = sum(mark.result == "wrong" for mark in marks[len(read) :])
        remarks = [
            tr("Not among them: {members}.", members=as_markdown(", ".join(extra)))
            if extra
            else "",
            tr_count(missing, "{count} is missing.", "{count} are missing.") if missing else "",
        ]
        return " ".join(filter(None, remarks))


def _match_number(
    text: str, value: Value | None, numbers: Sequence[TypedNumber], *, exam: bool
) -> _Match:
    """Only the nearest counts, so that one number cannot stand for two members."""
    if value is None or not numbers:
        return None, NO_ANSWER
    place = min(range(len(numbers)), key=lambda at: numbers[at].tolerances_from(value))
    return place, mark_entry(numbers[place], text, exam=exam)


def _rank(mark: Mark) -> int:
    return ("right", "again", "wrong").index(mark.result)


def _read_line(line: FenceLine) -> AnswerLine:
    listed, tolerance = split_tolerance(line.value)
    listed = listed.strip()
    listed = listed[1:-1] if listed.startswith("{") and listed.endswith("}") else listed
    if not listed.strip() and line.value:
        return AnswerLine(Call(ARRAY, ()))
    return AnswerLine(parse(f"[{listed}]"), tolerance=tolerance)


def _members(place: Place, value: Value) -> Members:
    """One vector stands for its entries."""
    assert isinstance(value, tuple)
    members = value[0] if len(value) == 1 and isinstance(value[0], tuple) else value
    is_mixed = len({isinstance(member, str) for member in members}) > 1
    if is_mixed or len(shape_of(members)) > 1 or len(members) > MAX_MEMBERS:
        message = tr("A set holds up to {limit} numbers, or as many words.", limit=MAX_MEMBERS)
        raise ProblemError(place, message, tr("Write {usage}.", usage="'set: 3, -3'"))
    return tuple(dict.fromkeys(members))


def _ask(variant: Variant) -> TypedSet:
    card, place = variant.card, variant.card.logic.answer_line.place
    members, like = _members(place, variant.values[ANSWER]), number_like(variant)
    require_forms(like.for_each(entries_of(members), entries_of(members)), place)
    wrong = trap_values(card.logic, variant.values)
    traps = tuple((rule.name, _members(rule.place, value)) for rule, value in wrong)
    return TypedSet(members, traps, like, comparison_for(card.note), card.words)


ANSWER_TYPE = AnswerType(
    ("set",), _read_line, _ask, read_trap=_read_line, forms=FORMS, usual_seconds=30
)
