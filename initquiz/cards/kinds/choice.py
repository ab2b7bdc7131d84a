"""Options, of which one is right."""

from initquiz.cards.kind import Kind
from initquiz.cards.logic import Logic
from initquiz.cards.question import Field
from initquiz.cards.shapes import Pick, PickOption
from initquiz.cards.variant import Variant
from initquiz.deck.model import Note, Option
from initquiz.errors import ProblemError
from initquiz.language import tr


def _validate(note: Note, _logic: Logic) -> None:
    if len(note.options) < 2 or not all(option.text for option in note.options):
        message = tr("This note needs two or more options, each with a text.")
        raise ProblemError(note.place, message, tr("Write them as '- [x] right', '- [ ] wrong'."))
    keys = sum(option.right for option in note.options)
    if keys == 0:
        raise ProblemError(note.place, tr("No option is the key."), tr("Mark it with [x]."))
    if keys > 1 and note.kind == "choice":
        raise ProblemError(note.place, tr("A choice has one key."), tr("Use 'kind: multi'."))


def _wording(note: Note, _logic: Logic, _label: str) -> tuple[str, str]:
    return note.question, "\n".join(sorted(o.text for o in note.options if o.right))


def _ask(variant: Variant) -> Field:
    note = variant.card.note
    count = len(note.options)
    order = variant.shuffled(count) if note.shuffle else range(count)
    options = [_choice(variant, note.options[index]) for index in order]
    shape = Pick(tuple(options), many=note.kind == "multi")
    return variant.field(shape, traps=[option.trap for option in options if option.trap])


def _choice(variant: Variant, option: Option) -> PickOption:
    text = variant.fill(option.text)
    if not option.right and variant.card.trap(option.feedback):
        return PickOption(text, right=False, trap=option.feedback)
    return PickOption(text, option.right, variant.fill(option.feedback))


KIND = Kind(_validate, _ask, _wording, usual_seconds=12)
