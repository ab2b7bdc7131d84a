"""A deck's cards to a bank of questions."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from html import escape
from textwrap import indent
from typing import assert_never

from initquiz.cards.card import Card
from initquiz.cards.question import Field, Question
from initquiz.cards.shapes import Arrange, Pick, PickOption, Reveal
from initquiz.cards.typed import Blanks, NumberBlank, Typed, WordsBlank
from initquiz.deck.gaps import with_gaps
from initquiz.deck.model import Gap
from initquiz.errors import ProblemError
from initquiz.formats.bank.gaps import write_gap
from initquiz.formats.bank.keys import key_and_margin, written_numbers
from initquiz.formats.bank.question import FULL, BankAnswer, BankQuestion, Prose, Subquestion
from initquiz.formats.bank.rendering import is_plain, prose_of
from initquiz.formats.bank.texts import one_line
from initquiz.formats.bank.units import with_unit
from initquiz.formats.bank.words import patterns
from initquiz.formats.format import Export, Loss
from initquiz.formats.html.markup import plain_text
from initquiz.formats.variants import variants
from initquiz.language import tr
from initquiz.prose.terminal import plain

MAX_KEYS = 20  # Moodle's least fraction is 5%.

_NAME_CHARACTERS = 60
# Moodle's import stops at a value that does not fit its column.
_LONGEST_ID = 100
_LONGEST_TEXT = 255  # Of a category's name, and of an item in a menu.
_MOST_POINTS = 99_999
_HELD = re.compile("\ufdea([0-9]+)\ufdeb")


def bank_of(export: Export, types: Collection[str], losses: list[Loss]) -> Iterator[BankQuestion]:
    """`types` has those of "cloze" and "ordering" that the format can spell."""
    for cards in export.notes:
        if not cards:
            continue
        writer = _Writer(cards[0], types)
        try:
            yield from writer.questions(cards, export.variants)
        except ProblemError as error:
            writer.lose(error.problem.message)
        losses += [Loss(writer.where, reason) for reason in writer.losses]


class _Writer:
    """Turns the cards of one note into questions."""

    def __init__(self, card: Card, types: Collection[str]) -> None:
        self.where = str(card.note.place)
        self.losses: list[str] = []
        self._types = types
        self._deck = card.deck
        self._note = card.note
        self._figures: dict[str, bytes] = {}

    def lose(self, reason: str) -> None:
        if reason not in self.losses:
            self.losses.append(reason)

    def questions(self, cards: Sequence[Card], count: int) -> Iterator[BankQuestion]:
        if cards[0].logic.measure or cards[0].logic.demo:
            self.lose(tr("Its experiment runs only in initquiz."))
        gaps = self._note.gaps
        if (
            "cloze" in self._types
            and gaps
            and not self._note.fence
            and all(map(_can_be_typed, gaps))
        ):
            yield self._embedded_answers()
            return
        for card in cards:
            # Moodle shuffles for itself, so the options go out as they were written.
            in_order = card._replace(note=card.note._replace(shuffle=False))
            asked = variants(in_order, count, self._figures)
            for number, question in enumerate(asked, 1):
                made = self._described(self._whole(question), card.id, question.fields[0].hints)
                yield _as_variant(made, number) if len(asked) > 1 else made

    def _whole(self, question: Question) -> BankQuestion:
        if not question.stem:
            return self._asked(question.fields[0])
        self.lose(tr("Moodle cannot grade its answer, so it is an essay."))
        asked, solved = (
            self._prose(question.asked_markdown),
            self._prose(question.solution_markdown),
        )
        return BankQuestion("essay", asked, general_feedback=solved)

    def _described(
        self, question: BankQuestion, card_id: str, hints: Sequence[str]
    ) -> BankQuestion:
        note = self._note
        if note.points > _MOST_POINTS:
            self.lose(tr("Moodle allows at most {limit:,} points.", limit=_MOST_POINTS))
        if hints and question.type == "essay":
            self.lose(tr("Moodle shows no hints for an essay."))
        titles = (one_line(title)[:_LONGEST_TEXT] for title in (self._deck.title, note.topic))
        name = card_id if note.id else one_line(plain_text(question.text.text))[:_NAME_CHARACTERS]
        return question._replace(
            where=self.where,
            name=(name.strip() or card_id)[:_LONGEST_TEXT],
            id=card_id[:_LONGEST_ID],
            category=tuple(filter(None, titles)),
            tags=note.tags,
            points=min(note.points, _MOST_POINTS),
            hints=tuple(map(self._prose, hints)),
        )

    def _asked(self, field: Field) -> BankQuestion:
        base = BankQuestion(
            "essay",
            self._prose(field.prompt),
            general_feedback=self._prose(field.explanation),
        )
        match shape := field.shape:
            case Pick():
                return self._picked(base, field, shape)
            case Arrange():
                return self._arranged(base, field.prompt, shape)
            case Typed():
                return self._typed(base, field, shape.blanks)
            case Reveal():
                return self._revealed(base, field, shape)
            case _:
                assert_never(shape)

    def _typed(self, base: BankQuestion, field: Field, blanks: Blanks | None) -> BankQuestion:
        if blanks is None or sum(map(len, blanks.rows)) > 1:
            return self._ungraded(base, field)
        if blanks.task:
            self.lose(tr("Moodle cannot compare formulas, so it asks for the formula's value."))
            base = base._replace(text=self._prose(f"{field.prompt}\n\n{blanks.task}"))
            base = self._essay(base, field.shape.answer, field)
        match blank := blanks.rows[0][0]:
            case NumberBlank():
                return self._numerical(base, field, blank)
            case WordsBlank(accepted, case_matters):
                return _short_answer(base, accepted)._replace(case_matters=case_matters)
            case _:
                assert_never(blank)

    def _revealed(self, base: BankQuestion, field: Field, shape: Reveal) -> BankQuestion:
        hidden = [gap for gap in self._note.gaps if gap.label == field.card.label]
        if len(hidden) == 1 and _can_be_typed(hidden[0]):
            return _short_answer(base, [plain(shape.answer)])
        return self._essay(base, shape.in_place or shape.answer, field)

    def _essay(self, base: BankQuestion, answer: str, field: Field) -> BankQuestion:
        feedback = "\n\n".join(filter(None, [answer, field.explanation]))
        return base._replace(general_feedback=self._prose(feedback))

    def _ungraded(self, base: BankQuestion, field: Field) -> BankQuestion:
        self.lose(tr("Moodle cannot grade its answer, so it is an essay."))
        return self._essay(base, field.shape.answer, field)

    def _picked(self, base: BankQuestion, field: Field, shape: Pick) -> BankQuestion:
        keys = sum(option.right for option in shape.options)
        if keys > MAX_KEYS:
            self.lose(tr("Moodle cannot share its marks among so many keys, so it is an essay."))
            listed = "\n\n".join([field.prompt, *(option.text for option in shape.options)])
            return self._essay(base._replace(text=self._prose(listed)), shape.answer, field)
        shares = _shares(keys)
        penalty = -shares[0] if shape.many else 0.0
        answers = tuple(
            BankAnswer(
                self._prose(option.text),
                shares.pop() if option.right else penalty,
                self._prose(_feedback(field, option)),
            )
            for option in shape.options
        )
        words = [option.text for option in shape.options]
        is_truth = not shape.many and words in (["True", "False"], [tr("True"), tr("False")])
        return base._replace(
            type="truefalse" if is_truth else "multichoice",
            answers=answers,
            single=not shape.many,
            shuffle=is_truth or self._note.shuffle,
        )

    def _arranged(self, base: BankQuestion, prompt: str, shape: Arrange) -> BankQuestion:
        in_order = [shape.items[index] for index in shape.solution]
        if shape.prompts:
            spare = [item for item in shape.items if item not in in_order]
            pairs = [*zip(shape.prompts, in_order, strict=True), *(("", item) for item in spare)]
        elif "ordering" in self._types:
            steps = (BankAnswer(self._prose(step), place) for place, step in enumerate(in_order, 1))
            return base._replace(type="ordering", answers=tuple(steps))
        else:
            self.lose(tr("Its steps are matched to their numbers, not put in order."))
            pairs = [(step, str(place)) for place, step in enumerate(in_order, 1)]
        # The answers stand in a menu, which shows only words.
        menu = {item: escape(one_line(plain(item)), quote=False) for _, item in pairs}
        if not _can_be_offered(menu):
            self.lose(tr("The answers to match are listed in the question, and picked by number."))
            menu = {item: str(number) for number, item in enumerate(shape.items, 1)}
            listed = (f"1.  {indent(item, '    ').lstrip()}" for item in menu)
            base = base._replace(text=self._prose("\n\n".join([prompt, "---", *listed])))
        elif not all(map(is_plain, menu)):
            self.lose(tr("The answers to match are shown as plain text."))
        rows = (Subquestion(self._prose(a), Prose(menu[b], "moodle")) for a, b in pairs)
        return base._replace(type="matching", subquestions=tuple(rows))

    def _numerical(self, base: BankQuestion, field: Field, blank: NumberBlank) -> BankQuestion:
        written = written_numbers(field.card.logic)

        def answer(value: float, fraction: float, feedback: str) -> BankAnswer:
            key, margin = key_and_margin(value, blank.tolerance, written)
            return BankAnswer(Prose(key), fraction, self._prose(feedback), margin)

        traps = (answer(value, 0, _trap_feedback(field, name)) for name, value in blank.traps)
        answers = (answer(blank.value, FULL, ""), *traps)
        return with_unit(base._replace(type="numerical", answers=answers), field.unit)

    def _embedded_answers(self) -> BankQuestion:
        note = self._note
        weight = max(round(min(note.points, _MOST_POINTS / len(note.gaps))), 1)
        if weight != note.points:
            self.lose(tr("The points of a gap are rounded to a whole number."))

        def held(gap: Gap) -> str:
            return f"\ufdea{note.gaps.index(gap)}\ufdeb" + (f" ({gap.hint})" if gap.hint else "")

        stem = self._prose(with_gaps(note, held))
        # No text of the note's own may pass for a gap.
        html = re.sub(r"\{(?=[0-9]*:[A-Z]|#[0-9])", "&#123;", stem.text)
        html = _HELD.sub(lambda at: write_gap(plain(note.gaps[int(at[1])].answer), weight), html)
        made = BankQuestion(
            "cloze", stem._replace(text=html), general_feedback=self._prose(note.quote)
        )
        return self._described(made, note.id, note.hints)

    def _prose(self, markdown: str) -> Prose:
        return prose_of(markdown, self._deck.folder, self.lose, self._figures)


def _as_variant(question: BankQuestion, number: int) -> BankQuestion:
    """Variants get a category of their own, from which a quiz can draw one at random."""
    suffix = f"-v{number}"
    return question._replace(
        name=f"{question.name} ({number})",
        id=question.id[: _LONGEST_ID - len(suffix)] + suffix,
        category=(*question.category, question.name),
    )


def _short_answer(base: BankQuestion, accepted: Iterable[str]) -> BankQuestion:
    keys = (BankAnswer(Prose(pattern, "plain"), FULL) for pattern in patterns(accepted))
    return base._replace(type="shortanswer", answers=tuple(keys))


def _can_be_offered(menu: Mapping[str, str]) -> bool:
    """`menu` has the words for each item. Moodle merges equal ones, and stops at a blank one."""
    are_distinct = len(set(menu.values())) == len(menu)
    return are_distinct and all(
        "![" not in item and 0 < len(words) <= _LONGEST_TEXT for item, words in menu.items()
    )


def _shares(keys: int) -> list[float]:
    """Fractions from Moodle's list that add up to the whole, the least one first."""
    if keys <= 10:
        return [round(FULL / keys, 5)] * keys
    return [5.0] * (2 * keys - MAX_KEYS) + [10.0] * (MAX_KEYS - keys)


def _feedback(field: Field, option: PickOption) -> str:
    return _trap_feedback(field, option.trap) if option.trap else option.feedback


def _trap_feedback(field: Field, name: str) -> str:
    return field.traps[name].markdown


def _can_be_typed(gap: Gap) -> bool:
    return "\n" not in gap.answer and is_plain(gap.answer) and bool(plain(gap.answer).strip())
