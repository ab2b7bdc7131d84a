"""A deck's cards to a bank of questions."""

from collections.abc import Collection, Iterator, Sequence

from initquiz.cards.card import Card
from initquiz.cards.follow_through import earlier_answers_in
from initquiz.cards.question import Field, Question
from initquiz.cards.shapes import as_list
from initquiz.errors import ProblemError
from initquiz.formats.bank.embedding import embedded_cloze, embedded_fields, gaps_needed
from initquiz.formats.bank.fields import LONGEST_TEXT, can_be_typed, is_an_array, questions_for
from initquiz.formats.bank.gap_syntax import EMBEDDED
from initquiz.formats.bank.ids import slug
from initquiz.formats.bank.question import MOODLE, BankQuestion, Program
from initquiz.formats.bank.rendering import Renderer
from initquiz.formats.bank.texts import one_line
from initquiz.formats.format import Export, Loss
from initquiz.formats.html.markup import plain_text
from initquiz.formats.markdown import paragraphs
from initquiz.formats.variants import variants
from initquiz.language import tr

_NAME_CHARACTERS = 60
_LONGEST_ID = 100  # Moodle's import stops at a value that does not fit its column.


def bank_of(
    export: Export, types: Collection[str], losses: list[Loss], program: Program = MOODLE
) -> Iterator[BankQuestion]:
    """`types` has those of "cloze", "blanks" and "ordering" that the format can spell.

    Blanks are a cloze whose gaps take only words, and share its points equally.
    """
    for cards in filter(None, export.notes):
        out = Renderer(cards[0].deck.folder, program)
        try:
            yield from _note_questions(cards, export.variants, types, out)
        except ProblemError as error:
            out.lose(error.problem.message)
        losses += [Loss(str(cards[0].note.place), reason) for reason in out.losses]


def _note_questions(
    cards: Sequence[Card], count: int, types: Collection[str], out: Renderer
) -> Iterator[BankQuestion]:
    _, note, logic, *_ = cards[0]
    if any(each.measure or each.demo for each in (logic, *logic.parts)):
        out.lose(tr("Its experiment runs only in initquiz."))
    if whole := _whole_cloze(cards, types, out):
        yield _described(whole, cards[0]._replace(id=note.id), 0, out)
        return
    for card in cards:
        asked = _variants_as_written(card, count, out)
        for number, question in enumerate(asked, 1):
            for made in _questions(question, types, out):
                yield _described(made, card, number if len(asked) > 1 else 0, out)


def _whole_cloze(
    cards: Sequence[Card], types: Collection[str], out: Renderer
) -> BankQuestion | None:
    note = cards[0].note
    if not note.gaps or note.fence or not all(map(can_be_typed, note.gaps)):
        return None
    if "blanks" in types:
        blanks = embedded_cloze(note._replace(points=1), out)
        return blanks._replace(points=note.points * len(cards))
    return embedded_cloze(note, out) if "cloze" in types else None


def _variants_as_written(card: Card, count: int, out: Renderer) -> list[Question]:
    """Moodle shuffles for itself, so the options keep their order. Each field says if it should."""
    note = card.note
    parts = tuple(part._replace(shuffle=False) for part in note.parts)
    asked = variants(
        card._replace(note=note._replace(shuffle=False, parts=parts)), count, out.figures
    )

    def with_own_cards(question: Question) -> Question:
        pairs = zip(question.fields, card.parts if question.stem else [card], strict=True)
        return question._replace(fields=tuple(field._replace(card=own) for field, own in pairs))

    return list(map(with_own_cards, asked))


def _questions(question: Question, types: Collection[str], out: Renderer) -> Iterator[BankQuestion]:
    """If there are several, each has as its name what tells it from the others."""
    if question.steps:
        out.lose(tr("Its steps are not asked one by one."))
        question = question._replace(fields=(_with_steps_as_help(question),))
    fields = question.fields
    if any(earlier_answers_in(field.card.logic) for field in fields):
        out.lose(
            tr(
                "{program} gives no credit for following through from a wrong answer.",
                program=out.program.name,
            )
        )
    needs_gaps = bool(question.stem) or is_an_array(fields[0])
    if "cloze" in types and needs_gaps and any(map(gaps_needed, fields)):
        yield embedded_fields(question, out)
        return
    if len(fields) > 1:
        out.lose(tr("Each of its parts is a question of its own."))
    for place, field in enumerate(fields):
        for made in questions_for(_alone(question, place), out, can_order="ordering" in types):
            yield made._replace(name=f"{field.label} {made.name}".strip())


def _with_steps_as_help(question: Question) -> Field:
    """Gaps of weight 0 would not do. Moodle shows them to all, and wants them filled in."""
    (field,) = question.fields
    asked = [step.labelled(_with_its_options(step)) for step in question.steps]
    worked = (
        paragraphs(prompt, step.shape.answer, step.explanation)
        for prompt, step in zip(asked, question.steps, strict=True)
    )
    return field._replace(
        hints=(*field.hints, *asked), explanation=paragraphs(*worked, field.explanation)
    )


def _with_its_options(field: Field) -> str:
    lists = zip([field.rows_to_match, sorted(field.options)], ["- ", "* "], strict=True)
    return paragraphs(field.prompt, *(as_list(texts, marker) for texts, marker in lists))


def _alone(question: Question, place: int) -> Field:
    """A part under the stem, and under the earlier parts if it builds on their answers."""
    field = question.fields[place]
    if not question.stem:
        return field
    earlier = question.fields[:place] if earlier_answers_in(field.card.logic) else ()
    prompts = (each.labelled(each.prompt) for each in (*earlier, field))
    task = tr("Answer only {label}.", label=field.label) if earlier else ""
    closing = question.explanation if place == len(question.fields) - 1 else ""
    return field._replace(
        prompt=paragraphs(question.stem, *prompts, task),
        explanation=paragraphs(field.explanation, closing),
    )


def _described(question: BankQuestion, card: Card, variant: int, out: Renderer) -> BankQuestion:
    """Variants, counted from 1, get a category from which a quiz can draw one at random."""
    note = card.note
    if question.points > out.program.most_points:
        out.lose(tr("Moodle allows at most {limit:,} points.", limit=out.program.most_points))
    if question.hints and question.type == "essay":
        out.lose(tr("{program} shows no hints for an essay.", program=out.program.name))
    titles = [one_line(title)[:LONGEST_TEXT] for title in (card.deck.title, note.topic)]
    words = card.id if note.id else _opening_words(question) or card.id
    name = _ending_in(words, question.name and f" {question.name}", LONGEST_TEXT)
    id_end = "".join(
        f"-{each}" for each in (slug(question.name), variant and f"v{variant}") if each
    )
    return question._replace(
        where=str(note.place),
        name=_ending_in(name, f" ({variant})" if variant else "", LONGEST_TEXT),
        id=_ending_in(card.id, id_end, _LONGEST_ID),
        category=tuple(filter(None, [*titles, name if variant else ""])),
        tags=note.tags,
        points=min(question.points, out.program.most_points),
        family=name if variant else "",
    )


def _opening_words(question: BankQuestion) -> str:
    """Without any gap, which would show its key."""
    html = question.text.text
    shown = EMBEDDED.sub("…", html) if question.type == "cloze" else html
    return one_line(plain_text(shown))[:_NAME_CHARACTERS].strip()


def _ending_in(text: str, end: str, longest: int) -> str:
    return text[: longest - len(end)] + end
