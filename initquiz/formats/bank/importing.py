"""A bank of questions to notes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from initquiz.deck.model import Note
from initquiz.errors import UserError
from initquiz.formats.bank import gaps, numbers, options, parts, words
from initquiz.formats.bank.ids import note_ids
from initquiz.formats.bank.note_builder import NoteBuilder
from initquiz.formats.bank.own_parts import GRADED
from initquiz.formats.bank.question import BankQuestion, UnsupportedError, refuse_too_many
from initquiz.formats.bank.units import without_unit_line
from initquiz.formats.format import Loss, Source, SourceEntry
from initquiz.language import tr

_CONVERTERS: dict[str, Callable[[NoteBuilder], list[Note]]] = {
    **GRADED,
    "calculatedmulti": options.multiple_choice,
    "truefalse": options.true_or_false,
    "essay": words.essay,
    "calculated": numbers.numerical,
    "calculatedsimple": numbers.numerical,
    "cloze": parts.embedded_answers,
    "gapselect": gaps.missing_words,
    "ddwtos": gaps.missing_words,
}


def source_of(found: Sequence[BankQuestion | Loss]) -> Source:
    """`found` has a loss for each question that could not be read."""
    questions = [question for question in found if isinstance(question, BankQuestion)]
    shared = _shared_category(questions)
    source = Source((), size=len(found))

    def entries() -> Iterator[SourceEntry]:
        ids = iter(note_ids(questions))
        for question in found:
            if isinstance(question, Loss):
                source.skipped.append(question)
                continue
            try:
                topic = " / ".join(question.category[shared:])
                builder = NoteBuilder(without_unit_line(question), next(ids), topic)
                notes = _notes(builder)
            except UserError as error:
                source.skipped.append(Loss(question.where, str(error)))
                continue
            source.losses += [Loss(question.where, reason) for reason in builder.losses]
            source.media |= builder.media
            yield SourceEntry(question.where, notes)

    source.entries = entries()
    return source


def _notes(builder: NoteBuilder) -> list[Note]:
    question = builder.question
    if question.type == "description":
        raise UnsupportedError(tr("A description asks nothing."))
    if question.type not in _CONVERTERS:
        raise UnsupportedError(tr("The type '{type}' is not supported.", type=question.type))
    refuse_too_many(question.answers or question.subquestions)
    return _CONVERTERS[question.type](builder)


def _shared_category(questions: Sequence[BankQuestion]) -> int:
    """How many names all paths start with, such as the course's, which no topic needs."""
    paths = {question.category for question in questions}
    levels = zip(*paths, strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return min(shared, max([1, *map(len, paths)]) - 1)
