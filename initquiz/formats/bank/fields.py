"""A field as a question of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from itertools import product, starmap
from textwrap import indent
from typing import assert_never

from initquiz.cards.question import Field
from initquiz.cards.shapes import Arrange, Pick, Reveal
from initquiz.cards.tolerance import Tolerance
from initquiz.cards.typed import Blank, Blanks, NumberBlank, Typed, WordsBlank, as_markdown
from initquiz.deck.model import Gap
from initquiz.expr.spelling import exact
from initquiz.formats.bank.keys import key_and_margin, written_numbers
from initquiz.formats.bank.question import (
    FULL,
    MAX_KEYS,
    BankAnswer,
    BankQuestion,
    Prose,
    Subquestion,
)
from initquiz.formats.bank.rendering import Renderer, is_plain
from initquiz.formats.bank.texts import one_line
from initquiz.formats.bank.units import with_unit
from initquiz.formats.bank.words import patterns
from initquiz.formats.markdown import paragraphs
from initquiz.language import tr
from initquiz.prose.terminal import plain

LONGEST_TEXT = 255  # Moodle's import stops at a longer name of a category, or item in a menu.


def questions_for(field: Field, out: Renderer, *, can_order: bool) -> list[BankQuestion]:
    """One, unless it takes one for each entry of an array. Those are named for their entries."""
    base = BankQuestion(
        "essay",
        out.prose(field.prompt),
        points=field.points,
        general_feedback=out.prose(field.explanation),
        hints=tuple(map(out.prose, field.hints)),
    )
    match shape := field.shape:
        case Pick():
            return [_picked(base, field, shape, out)]
        case Arrange():
            return [_arranged(base, field.prompt, shape, out, can_order=can_order)]
        case Typed():
            return list(_typed(base, field, shape.blanks, out))
        case Reveal():
            return [_revealed(base, field, shape, out)]
        case _:
            assert_never(shape)


def asking_for(blank: Blank, field: Field, feedback: Callable[[str], Prose]) -> BankQuestion:
    """A question that has only its answers."""
    match blank:
        case NumberBlank():
            written = written_numbers(field.card.logic)

            def answer(value: float, tolerance: Tolerance, trap: str = "") -> BankAnswer:
                key, margin = key_and_margin(value, tolerance, written)
                said = feedback(field.traps[trap].markdown if trap else "")
                return BankAnswer(Prose(key), 0 if trap else FULL, said, margin)

            right = starmap(answer, [(blank.value, blank.tolerance), *blank.also])
            wrong = (answer(value, blank.tolerance, name) for name, value in blank.traps)
            return BankQuestion("numerical", Prose(), (*right, *wrong))
        case WordsBlank(accepted, case_matters, traps):
            asking = asking_for_words(accepted)
            mistakes = (
                BankAnswer(Prose(pattern, "plain"), 0, feedback(field.traps[name].markdown))
                for name, spellings in traps
                for pattern in patterns(spellings)
            )
            return asking._replace(answers=(*asking.answers, *mistakes), case_matters=case_matters)
        case _:
            assert_never(blank)


def asking_for_words(accepted: Iterable[str]) -> BankQuestion:
    keys = (BankAnswer(Prose(pattern, "plain"), FULL) for pattern in patterns(accepted))
    return BankQuestion("shortanswer", Prose(), tuple(keys))


def with_task(prompt: str, blanks: Blanks, out: Renderer) -> str:
    if blanks.loss:
        out.lose(blanks.loss)
    return paragraphs(prompt, blanks.task)


def with_menu(prompt: str, items: Sequence[str], out: Renderer) -> tuple[str, dict[str, str]]:
    """The prompt, and the HTML for each item in a menu, which shows only words."""
    menu = {item: escape(one_line(plain(item)), quote=False) for item in items}
    # Moodle merges equal items, and stops at a blank one.
    can_be_offered = len(set(menu.values())) == len(menu) and all(
        "![" not in item and 0 < len(words) <= LONGEST_TEXT for item, words in menu.items()
    )
    if not can_be_offered:
        out.lose(tr("The answers to match are listed in the question, and picked by number."))
        return with_list(prompt, items), {item: str(n) for n, item in enumerate(items, 1)}
    if not all(map(is_plain, menu)):
        out.lose(tr("The answers to match are shown as plain text."))
    return prompt, menu


def with_list(prompt: str, items: Iterable[str]) -> str:
    return paragraphs(prompt, "---", *(f"1.  {indent(item, '    ').lstrip()}" for item in items))


def is_an_array(field: Field) -> bool:
    blanks = field.typed.blanks if field.typed else None
    return blanks is not None and sum(map(len, blanks.rows)) > 1


def can_be_typed(gap: Gap) -> bool:
    is_one_line = gap.setting == "prose" and "\n" not in gap.answer
    return is_one_line and is_plain(gap.answer) and bool(plain(gap.answer).strip())


def _typed(
    base: BankQuestion, field: Field, blanks: Blanks | None, out: Renderer
) -> Iterator[BankQuestion]:
    if blanks is None:
        out.lose(
            tr("{program} cannot grade its answer, so it is an essay.", program=out.program.name)
        )
        yield _explained(base, field.shape.answer, field, out)
    elif is_an_array(field):
        yield from _array(base, field, blanks, out)
    else:
        if blanks.task:
            base = base._replace(text=out.prose(with_task(field.prompt, blanks, out)))
            base = _explained(base, field.shape.answer, field, out)
        yield _with_answers(base, asking_for(blanks.rows[0][0], field, out.prose), field.unit)


def _array(
    base: BankQuestion, field: Field, blanks: Blanks, out: Renderer
) -> Iterator[BankQuestion]:
    """Where there are no embedded answers."""
    field = field._replace(prompt=with_task(field.prompt, blanks, out))
    said = paragraphs(field.explanation, *wrong_answers(field))
    base = base._replace(general_feedback=out.prose(said))
    first, *others = blanks.rows
    exact_ones = [b.value for b in first if isinstance(b, NumberBlank) and not b.tolerance.amount]
    if len(exact_ones) == len(first) and not others:
        out.lose(tr("Its list of numbers is compared as text."))
        unit = field.unit and tr("Answer in {unit}.", unit=as_markdown(field.unit))
        text = paragraphs(field.prompt, tr("Type the numbers with commas between them."), unit)
        yield _with_answers(base._replace(text=out.prose(text)), _as_a_text(exact_ones), "")
        return
    out.lose(tr("Each entry of its array is a question of its own."))
    base = base._replace(points=base.points / sum(map(len, blanks.rows)))
    for row, entries in enumerate(blanks.rows, 1):
        for column, blank in enumerate(entries, 1):
            place = f"{row}, {column}" if others else str(column)
            task = (
                tr("Give the entry in row {row}, column {column}.", row=row, column=column)
                if others
                else tr("Give entry {number}.", number=column)
            )
            one = base._replace(name=f"[{place}]", text=out.prose(paragraphs(field.prompt, task)))
            yield _with_answers(one, asking_for(blank, field, out.prose), field.unit)


def _as_a_text(values: Sequence[float]) -> BankQuestion:
    lists = [comma.join(map(exact, values)) for comma in (", ", ",")]
    return asking_for_words(
        form.format(each) for form, each in product(["{}", "({})", "[{}]"], lists)
    )


def wrong_answers(field: Field) -> list[str]:
    """An array's traps, which belong to none of its entries, as Markdown."""
    return [f"✗ {given}: {said}" for given, said in field.known_wrong_answers]


def _with_answers(base: BankQuestion, asking: BankQuestion, unit: str) -> BankQuestion:
    made = base._replace(type=asking.type, answers=asking.answers, case_matters=asking.case_matters)
    return with_unit(made, unit)


def _revealed(base: BankQuestion, field: Field, shape: Reveal, out: Renderer) -> BankQuestion:
    hidden = [gap for gap in field.card.note.gaps if gap.label == field.card.label]
    if len(hidden) == 1 and can_be_typed(hidden[0]):
        return _with_answers(base, asking_for_words([plain(shape.answer)]), "")
    return _explained(base, shape.in_place or shape.answer, field, out)


def _explained(base: BankQuestion, answer: str, field: Field, out: Renderer) -> BankQuestion:
    return base._replace(general_feedback=out.prose(paragraphs(answer, field.explanation)))


def _picked(base: BankQuestion, field: Field, shape: Pick, out: Renderer) -> BankQuestion:
    keys = sum(option.right for option in shape.options)
    words = [option.text for option in shape.options]
    if keys > out.program.most_keys:
        out.lose(tr("Moodle cannot share its marks among so many keys, so it is an essay."))
        listed = base._replace(text=out.prose(paragraphs(field.prompt, *words)))
        return _explained(listed, shape.answer, field, out)
    shares = _shares(keys)
    penalty = -shares[0] if shape.many else 0.0
    answers = tuple(
        BankAnswer(
            out.prose(option.text),
            shares.pop() if option.right else penalty,
            out.prose(field.said_of(option)),
        )
        for option in shape.options
    )
    is_truth = not shape.many and words in (["True", "False"], [tr("True"), tr("False")])
    return base._replace(
        type="truefalse" if is_truth else "multichoice",
        answers=answers,
        single=not shape.many,
        shuffle=is_truth or field.card.note.shuffle,
    )


def _shares(keys: int) -> list[float]:
    """Fractions from Moodle's list that add up to the whole, the least one first."""
    if not 10 < keys <= MAX_KEYS:
        return [round(FULL / keys, 5)] * keys
    return [5.0] * (2 * keys - MAX_KEYS) + [10.0] * (MAX_KEYS - keys)


def _arranged(
    base: BankQuestion, prompt: str, shape: Arrange, out: Renderer, *, can_order: bool
) -> BankQuestion:
    items: Sequence[str] = shape.items
    in_order = [items[index] for index in shape.solution]
    if shape.prompts or shape.has_distractors:
        if not shape.prompts:
            out.lose(tr("Its steps are matched to their numbers, not put in order."))
        asked = shape.prompts or [f"{place}\\." for place in range(1, len(in_order) + 1)]
        spare = [item for item in items if item not in in_order]
        pairs = [*zip(asked, in_order, strict=True), *(("", item) for item in spare)]
    elif can_order:
        steps = (BankAnswer(out.prose(step), place) for place, step in enumerate(in_order, 1))
        return base._replace(type="ordering", answers=tuple(steps))
    else:
        out.lose(tr("Its steps are matched to their numbers, not put in order."))
        pairs = [(step, str(place)) for place, step in enumerate(in_order, 1)]
        items = [place for _, place in pairs]
    prompt, menu = with_menu(prompt, items, out)
    rows = (Subquestion(out.prose(a), Prose(menu[b], "moodle")) for a, b in pairs)
    return base._replace(type="matching", text=out.prose(prompt), subquestions=tuple(rows))
