"""A picture with masks: one card for each mask, or for each name that masks share."""

from initquiz.cards.kind import Kind
from initquiz.cards.logic import Logic
from initquiz.cards.occlusion import is_an_answer, picture_in
from initquiz.cards.question import Field
from initquiz.cards.shapes import Reveal
from initquiz.cards.variant import Variant
from initquiz.deck.identity import visible_text
from initquiz.deck.masks import Paint, address_ending
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.language import tr


def _validate(note: Note, logic: Logic) -> None:
    picture_in(note.question, note)
    if not (logic.occlusion and logic.occlusion.masks):
        remedy = tr("In a quiz fence, write 'mask 1: rect 10 20 30 12'.")
        raise ProblemError(note.place, tr("This note has no mask."), remedy)
    if logic.answer:
        cause = tr("This answer takes no '{key}' line.", key=logic.answer.keyword)
        raise ProblemError(logic.answer.place, cause, tr("Remove it."))


def _wording(note: Note, logic: Logic, label: str) -> tuple[str, str]:
    # The other masks do not count, so that adding one leaves this card as it is.
    shapes = logic.occlusion and logic.occlusion.masks.get(label)
    return note.question, " ".join([label, *map(str, shapes)]) if shapes else note.quote


def _ask(variant: Variant) -> Field:
    note, label = variant.card.note, variant.card.label
    occlusion, field = variant.card.logic.occlusion, variant.field(Reveal(""))
    assert occlusion is not None
    picture = picture_in(field.prompt, note)

    def drawn(markdown: str, paint: Paint) -> str:
        return picture.with_ending(markdown, address_ending(occlusion.drawing(label, paint)))

    name = variant.fill(variant.card.words.get(label.lower(), label))
    named = f"\n\n<mark>{name}</mark>" if is_an_answer(label) else ""
    shown = (drawn(markdown, "revealed") + named for markdown in (picture.image, field.prompt))
    return field._replace(
        prompt=drawn(field.prompt, "asked"),
        shape=Reveal(*shown),
        hints=tuple(drawn(hint, "asked") for hint in field.hints),
    )


def _labels(note: Note) -> list[str]:
    names = (visible_text(line.name) for line in note.fence if line.keyword == "mask")
    return list(dict.fromkeys(names))


KIND = Kind(_validate, _ask, _wording, _labels, grades_itself=False)
