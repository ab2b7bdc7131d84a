"""A deck's cards to a bank of questions."""

import re
from collections.abc import Collection, Iterator, Sequence
from html import escape

from initquiz.cards.card import Card, Question
from initquiz.cards.kinds.cloze import with_gaps
from initquiz.cards.kinds.number import TypedNumber
from initquiz.cards.kinds.text import TypedText
from initquiz.cards.shapes import Arrange, Choice, Pick, Reveal, Typed, Verdict
from initquiz.deck.model import Gap
from initquiz.errors import ProblemError
from initquiz.expr.spelling import rounded
from initquiz.formats.format import Export, Loss
from initquiz.formats.markup import plain_text
from initquiz.formats.moodle.gaps import write_gap
from initquiz.formats.moodle.question import FULL, Answer, BankQuestion, Prose, Subquestion, Unit
from initquiz.formats.moodle.rendering import is_plain, prose_of
from initquiz.formats.moodle.texts import one_line
from initquiz.formats.moodle.words import literal
from initquiz.formats.variants import variants
from initquiz.language import tr
from initquiz.prose.escaping import escape as escape_markdown
from initquiz.prose.terminal import plain

MAX_KEYS = 20  # Moodle's least fraction is 5%.

_NAME_CHARACTERS = 60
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
            asked = variants(card._replace(note=card.note._replace(shuffle=False)), count)
            for number, question in enumerate(asked, 1):
                made = self._described(self._asked(question), card.id, question.hints)
                yield _as_variant(made, number) if len(asked) > 1 else made

    def _described(
        self, question: BankQuestion, card_id: str, hints: Sequence[str]
    ) -> BankQuestion:
        note = self._note
        name = card_id if note.id else one_line(plain_text(question.text.text))[:_NAME_CHARACTERS]
        return question._replace(
            where=self.where,
            name=name.strip() or card_id,
            id=card_id,
            category=tuple(filter(None, map(one_line, (self._deck.title, note.topic)))),
            tags=note.tags,
            points=note.points,
            hints=tuple(map(self._prose, hints)),
        )

    def _asked(self, question: Question) -> BankQuestion:
        base = BankQuestion(
            "essay",
            self._prose(question.prompt),
            general_feedback=self._prose(question.explanation),
        )
        shape = question.shape
        if isinstance(shape, Pick):
            return self._picked(base, question, shape)
        if isinstance(shape, Arrange):
            return self._arranged(base, shape)
        if isinstance(shape, TypedNumber):
            return self._numerical(base, question, shape)
        if isinstance(shape, Typed):
            return self._typed(base, question, shape)
        return self._revealed(base, question, shape)

    def _revealed(self, base: BankQuestion, question: Question, shape: Reveal) -> BankQuestion:
        hidden = [gap for gap in self._note.gaps if gap.label == question.card.part]
        if len(hidden) == 1 and _can_be_typed(hidden[0]):
            key = Answer(Prose(literal(plain(shape.answer)), "plain"), FULL)
            return base._replace(type="shortanswer", answers=(key,))
        return self._essay(base, shape.in_place or shape.answer, question)

    def _essay(self, base: BankQuestion, answer: str, question: Question) -> BankQuestion:
        feedback = "\n\n".join(filter(None, [answer, question.explanation]))
        return base._replace(general_feedback=self._prose(feedback))

    def _picked(self, base: BankQuestion, question: Question, shape: Pick) -> BankQuestion:
        keys = sum(option.right for option in shape.options)
        if keys > MAX_KEYS:
            self.lose(tr("Moodle cannot share its marks among so many keys, so it is an essay."))
            listed = "\n\n".join([question.prompt, *(option.text for option in shape.options)])
            return self._essay(base._replace(text=self._prose(listed)), shape.answer, question)
        shares = _shares(keys)
        penalty = -shares[0] if shape.many else 0.0
        answers = tuple(
            Answer(
                self._prose(option.text),
                shares.pop() if option.right else penalty,
                self._prose(_feedback(question, option)),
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

    def _arranged(self, base: BankQuestion, shape: Arrange) -> BankQuestion:
        in_order = [shape.items[index] for index in shape.solution]
        if shape.prompts:
            spare = [item for item in shape.items if item not in in_order]
            pairs = [*zip(shape.prompts, in_order, strict=True), *(("", item) for item in spare)]
        elif "ordering" in self._types:
            steps = (Answer(self._prose(step), place) for place, step in enumerate(in_order, 1))
            return base._replace(type="ordering", answers=tuple(steps))
        else:
            self.lose(tr("Its steps are matched to their numbers, not put in order."))
            pairs = [(step, str(place)) for place, step in enumerate(in_order, 1)]
        rows = (Subquestion(self._prose(left), self._menu_item(right)) for left, right in pairs)
        return base._replace(type="matching", subquestions=tuple(rows))

    def _numerical(
        self, base: BankQuestion, question: Question, shape: TypedNumber
    ) -> BankQuestion:
        def answer(value: float, fraction: float, feedback: str) -> Answer:
            margin = rounded(shape.tolerance.margin(value), 12)
            return Answer(Prose(rounded(value, 15)), fraction, self._prose(feedback), margin)

        traps = (answer(value, 0, _trap_feedback(question, name)) for name, value in shape.traps)
        return base._replace(
            type="numerical",
            answers=(answer(shape.value, FULL, ""), *traps),
            units=(Unit(shape.unit),) if shape.unit else (),
        )

    def _typed(self, base: BankQuestion, question: Question, shape: Typed) -> BankQuestion:
        if isinstance(shape, TypedText):
            keys = [Answer(Prose(literal(words), "plain"), FULL) for words in shape.accepted]
            return base._replace(
                type="shortanswer", answers=tuple(keys), case_matters=shape.case_matters
            )
        self.lose(tr("Moodle compares a formula letter by letter, so it takes no other form."))
        spellings = [(shape.key, FULL, "")]
        spellings += [(key, 0, _trap_feedback(question, n)) for n, key in shape.wrong_keys.items()]
        answers = (
            Answer(Prose(literal(words), "plain"), fraction, self._prose(feedback))
            for key, fraction, feedback in spellings
            for words in dict.fromkeys([key, key.replace(" ", "")])
        )
        guided = f"{question.prompt}\n\n({escape_markdown(shape.guidance)})"
        stem = self._prose(guided) if shape.guidance else base.text
        return base._replace(type="shortanswer", text=stem, answers=tuple(answers))

    def _embedded_answers(self) -> BankQuestion:
        note = self._note
        weight = max(round(note.points), 1)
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

    def _menu_item(self, markdown: str) -> Prose:
        """The answers of a matching question stand in a menu, which shows no markup."""
        if not is_plain(markdown):
            self.lose(tr("The answers to match are shown as plain text."))
        return Prose(escape(one_line(plain(markdown)), quote=False), "moodle")

    def _prose(self, markdown: str) -> Prose:
        return prose_of(markdown, self._deck.folder, self.lose)


def _as_variant(question: BankQuestion, number: int) -> BankQuestion:
    """Variants get a category of their own, from which a quiz can draw one at random."""
    return question._replace(
        name=f"{question.name} ({number})",
        id=f"{question.id}-v{number}",
        category=(*question.category, question.name),
    )


def _shares(keys: int) -> list[float]:
    """Fractions from Moodle's list that add up to the whole, the least one first."""
    if keys <= 10:
        return [round(FULL / keys, 5)] * keys
    return [5.0] * (2 * keys - MAX_KEYS) + [10.0] * (MAX_KEYS - keys)


def _feedback(question: Question, option: Choice) -> str:
    return _trap_feedback(question, option.trap) if option.trap else option.feedback


def _trap_feedback(question: Question, name: str) -> str:
    return question.remark(Verdict("wrong", trap=name, feedback=question.traps[name].feedback))


def _can_be_typed(gap: Gap) -> bool:
    return "\n" not in gap.answer and is_plain(gap.answer)
