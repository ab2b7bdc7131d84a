"""What the author changed between two versions of a deck."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from initquiz.cards.making import make_cards
from initquiz.deck.files import sources_among
from initquiz.deck.fingerprints import Fingerprint, fingerprint_of_block
from initquiz.deck.model import Deck
from initquiz.deck.notes import NO_TOPIC, parse_note
from initquiz.deck.pairing import pair_notes
from initquiz.deck.pieces import Piece, pieces_of
from initquiz.study.decks.wordings import wording_of_card
from initquiz.study.handout.origin import Origin


class Changes(NamedTuple):
    """A note goes by its heading."""

    added: list[str]
    reworded: list[str]  # Changed in anything but the answer.
    corrected: list[str]
    removed: list[str]
    files: list[str]  # Those that changed outside their notes: lessons, translations and media.


def changes_between(old: Origin, new: Origin) -> Changes:
    names = sorted(_differing(old.texts, new.texts))
    sources = set(sources_among({*old.texts, *new.texts}))
    before, now = (
        list(_notes_in({name: side.texts[name] for name in sources & {*names} & side.texts.keys()}))
        for side in (old, new)
    )
    pairs = pair_notes(*([fingerprint_of_block(p.block) for p in side] for side in (before, now)))
    edited = {n: o for o, n in pairs.items() if before[o].block.source != now[n].block.source}
    corrected = {n for n, o in edited.items() if _answers_of(before[o]) != _answers_of(now[n])}
    paired = set(pairs.values())
    others = (
        n for n in names if n not in sources or _around_notes(old, n) != _around_notes(new, n)
    )
    return Changes(
        added=[note.heading for n, note in enumerate(now) if n not in paired],
        reworded=[now[n].heading for n in sorted(edited.keys() - corrected)],
        corrected=[now[n].heading for n in sorted(corrected)],
        removed=[note.heading for n, note in enumerate(before) if n not in pairs],
        files=[*others, *sorted(_differing(old.media, new.media))],
    )


def fingerprints_in(texts: Mapping[str, str]) -> list[Fingerprint]:
    sources = {name: texts[name] for name in sources_among(texts)}
    return [fingerprint_of_block(note.block) for note in _notes_in(sources)]


def _differing(old: Mapping[str, str], new: Mapping[str, str]) -> set[str]:
    return {name for name in {*old, *new} if old.get(name) != new.get(name)}


def _notes_in(texts: Mapping[str, str]) -> Iterator[Piece]:
    for name in sorted(texts):
        yield from (piece for piece in pieces_of(texts[name]).pieces if not piece.block.is_topic)


def _answers_of(piece: Piece) -> list[str]:
    note = parse_note(piece.block, "", [], NO_TOPIC)
    cards = make_cards(Deck("", Path()), note, []) if note else []
    return [wording_of_card(card).answer for card in cards]


def _around_notes(version: Origin, name: str) -> list[str]:
    file = pieces_of(version.texts.get(name, ""))
    return [*file.front_matter, *(p.block.source for p in file.pieces if p.block.is_topic)]
