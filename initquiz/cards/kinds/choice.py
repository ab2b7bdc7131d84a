"""Options, of which one is right."""

from collections.abc import Sequence

from initquiz.cards.kind import Kind
from initquiz.cards.logic import Logic, value_of
from initquiz.cards.question import Field
from initquiz.cards.shapes import Pick, PickOption
from initquiz.cards.variant import Variant
from initquiz.deck.model import Note, Option
from initquiz.errors import ProblemError
from initquiz.expr.values import holds
from initquiz.language import tr


def _validate(note: Note, logic: Logic) -> None:
    if len(note.options) < 2 or not all(option.text for option in note.options):
        message = tr("This note needs two or more options, each with a text.")
        raise ProblemError(note.place, message, tr("Write them as '- [x] right', '- [ ] wrong'."))
    right = sum(option.right for option in note.options)
    if right == 0 and not logic.conditions:
        raise ProblemError(note.place, tr("No option is the key."), tr("Mark it with [x]."))
    if right > 1 and note.kind == "choice" and not note.pick:
        raise ProblemError(note.place, tr("A choice has one key."), tr("Use 'kind: multi'."))
    on_offer = len(note.options) - (max(right, 1) - 1) * (note.kind == "choice")
    if note.pick > on_offer:
        message = tr(
            "'pick: {count}' needs more wrong options than this note has.", count=note.pick
        )
        raise ProblemError(note.place, message, tr("Add some, or pick fewer."))


def _wording(note: Note, logic: Logic, _label: str) -> tuple[str, str]:
    right = [option.text for option in note.options if option.right]
    right += [
        f"{note.options[i].text} if {logic.written(rule)}" for i, rule in logic.conditions.items()
    ]
    return note.question, "\n".join(sorted(right))


def _ask(variant: Variant) -> Field:
    note, conditions = variant.card.note, variant.card.logic.conditions
    is_right = [
        holds(value_of(conditions[index], variant.values)) if index in conditions else option.right
        for index, option in enumerate(note.options)
    ]
    count = len(note.options)
    shown = _picked(variant, is_right) if note.pick else range(count)
    order = variant.shuffled(count) if note.shuffle else range(count)
    places = tuple(place for place in order if place in shown)
    options = [_option(variant, note.options[place], is_right[place]) for place in places]
    shape = Pick(tuple(options), note.kind == "multi", places)
    return variant.field(shape, traps=[option.trap for option in options if option.trap])


def _picked(variant: Variant, is_right: Sequence[bool]) -> list[int]:
    """A right option, and others up to `pick`. For a choice, those are wrong ones."""
    note = variant.card.note
    # In another order than the one that is shown, or the right one would tend to come first.
    mixed = variant.shuffled(len(is_right), "pick")
    first = [index for index in mixed if is_right[index]][:1]
    rest = (index for index in variant.shuffled(len(is_right), "others") if index not in first)
    others = [index for index in rest if note.kind == "multi" or not is_right[index]]
    return (first + others)[: note.pick]


def _option(variant: Variant, option: Option, is_right: bool) -> PickOption:
    text = variant.fill(option.text)
    if not option.right and variant.card.trap(option.feedback):
        return PickOption(text, is_right, trap="" if is_right else option.feedback)
    return PickOption(text, is_right, variant.fill(option.feedback))


KIND = Kind(_validate, _ask, _wording, usual_seconds=12)
