"""Whether a translation file fits its source. What it leaves out is no problem."""

from collections.abc import Iterable, Iterator, Sequence

from initquiz.cards.answers import translated_keywords
from initquiz.cards.card import Card
from initquiz.cards.making import duplicate_id
from initquiz.cards.placeholders import (
    all_texts,
    asked_texts,
    placeholders_in,
    written_placeholders,
)
from initquiz.cards.validation import placeholder_problems
from initquiz.deck.blocks import Block
from initquiz.deck.inline import has_unclosed_gap
from initquiz.deck.model import Deck, Note, Topic, Trap
from initquiz.deck.notes import trap_names
from initquiz.deck.translation import (
    Overlay,
    counterpart,
    id_of,
    is_translated,
    options_match,
    paired_gaps,
    pairs_match,
)
from initquiz.errors import Place, Problem, did_you_mean
from initquiz.expr.tree import Node
from initquiz.language import tr
from initquiz.study.authoring.check.note import CheckedNote
from initquiz.study.authoring.check.prose import note_prose_problems, topic_prose_problems
from initquiz.study.authoring.check.traps import leftover_bullets


def overlay_problems(
    deck: Deck, overlay: Overlay, topics: Sequence[Topic], notes: Sequence[CheckedNote]
) -> Iterator[Problem]:
    """`topics` and `notes` are those of the file that `overlay` translates."""
    yield from overlay.problems
    yield from _topic_problems(deck, overlay, topics)
    by_id = {id_of(checked.block): checked for checked in reversed(notes)}
    for note_id, block in overlay.blocks:
        place = Place(overlay.file, block.line)
        if not note_id:
            remedy = tr("Give it the id of the note that it translates.")
            yield Problem(place, tr("This translation has no id."), remedy)
        elif note_id not in by_id:
            yield _no_such_id(place, note_id, by_id)
        elif (first := overlay.by_id[note_id]) is not block:
            yield duplicate_id(note_id, place, place._replace(line=first.line))
        elif cards := by_id[note_id].cards:
            problems: list[Problem] = []
            if other := counterpart(overlay, cards[0].note, problems):
                problems += _note_problems(cards[0], other, block)
                if len(cards[0].parts) == len(other.parts):
                    for part, its in zip(cards[0].parts, other.parts, strict=True):
                        problems += _note_problems(part, its, block.from_line(its.place.line))
            yield from problems


def _no_such_id(place: Place, wanted: str, known: Iterable[str]) -> Problem:
    remedy = did_you_mean(wanted, known, otherwise=tr("Correct the id, or remove the translation."))
    return Problem(place, tr("The source file has no id '{id}'.", id=wanted), remedy)


def _topic_problems(deck: Deck, overlay: Overlay, topics: Sequence[Topic]) -> Iterator[Problem]:
    ids = {topic.id for topic in topics}
    for topic, block in zip(overlay.topics, overlay.topic_blocks, strict=True):
        yield from topic_prose_problems(deck, topic, block)
        if topic.id and topic.id not in ids:
            yield _no_such_id(topic.place, topic.id, ids)
        elif not topic.id and not topic.traps and len(overlay.topics) != len(topics):
            message = tr("This topic cannot be paired with one in the source file.")
            yield Problem(topic.place, message, tr("Give both the same id."), "warning")
        for trap in topic.traps:
            place = topic.place._replace(line=block.line_of(f" {trap.name}"))
            yield from _shared_trap_problems(deck, trap, place)


def _shared_trap_problems(deck: Deck, trap: Trap, place: Place) -> Iterator[Problem]:
    if (source := deck.traps.get(trap.name)) is None:
        remedy = did_you_mean(trap.name, deck.traps, otherwise=tr("Remove it."))
        yield Problem(place, tr("The deck has no trap '{name}'.", name=trap.name), remedy)
        return
    # Only the source's placeholders are known to have a value in each note that uses the trap.
    known, found = (set(written_placeholders(t.title + t.feedback)) for t in (source, trap))
    for written in sorted(found - known):
        message = tr("The source's trap has no {placeholder}.", placeholder=written)
        yield Problem(place, message, tr("Remove it."))


def _note_problems(card: Card, other: Note, block: Block) -> Iterator[Problem]:
    note = card.note
    yield from note_prose_problems(
        card.deck, other, block, fills_values=card.logic.fills_placeholders
    )
    yield from leftover_bullets(card.deck, other, trap_names(note), block)
    for message in _mismatches(note, other):
        remedy = tr("Make it like the note at {place}.", place=note.place)
        yield Problem(other.place, message, remedy)
    for line in other.fence:
        if not is_translated(line, note, translated_keywords()):
            remedy = tr("Remove it: logic stands in the source file alone.")
            place = other.place._replace(line=line.line)
            yield Problem(place, tr("This line has no effect in a translation."), remedy)
    if card.logic.fills_placeholders:
        undefined = placeholder_problems(all_texts(other), other, card.logic, block)
        yield from undefined or _placeholder_mismatches(note, other)


def _mismatches(note: Note, other: Note) -> Iterator[str]:
    if other.options and not options_match(note, other):
        yield tr("The options differ from the source's in number, or in which are right.")
    if other.pairs and not pairs_match(note, other):
        yield tr("The table differs from the source's in its rows, distractors or repeats.")
    if other.sequence and (len(other.sequence), len(other.distractors)) != (
        len(note.sequence),
        len(note.distractors),
    ):
        yield tr("The steps differ from the source's in number.")
    if other.parts and len(other.parts) != len(note.parts):
        yield tr("The parts differ from the source's in number.")
    numbers = {gap.label for gap in note.gaps if gap.numbered}
    renumbered = numbers and any(gap.numbered and gap.label not in numbers for gap in other.gaps)
    unpaired = paired_gaps(note.gaps, other.gaps) is None or has_unclosed_gap(other.question)
    if note.gaps and other.question and (renumbered or unpaired):
        yield tr("The gaps differ from the source's.")


def _placeholder_mismatches(note: Note, other: Note) -> Iterator[Problem]:
    """Word order is free, but what is asked must show the same values, with the same digits."""
    for source, translated in zip(asked_texts(note), asked_texts(other), strict=False):
        wanted, found = _values_shown(source), _values_shown(translated)
        if translated and wanted.keys() != found.keys():
            message = tr(
                "This shows {found}, where the source shows {wanted}.",
                found=" ".join(found.values()) or "–",
                wanted=" ".join(wanted.values()) or "–",
            )
            remedy = tr("Make it like the note at {place}.", place=note.place)
            yield Problem(other.place, message, remedy)
            return


def _values_shown(text: str) -> dict[tuple[Node, str], str]:
    """Each placeholder as it is written, by its expression and its format."""
    return {(each.node, each.spec): each.written for each in placeholders_in(text)}
