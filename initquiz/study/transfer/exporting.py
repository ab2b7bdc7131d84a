"""Writes a deck, or its review log, for another program or another learner."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.making import cards_of
from initquiz.deck.reader import read_deck
from initquiz.errors import UserError
from initquiz.formats import format_to_write
from initquiz.formats.format import Export, Loss
from initquiz.formats.review_log import write_review_log
from initquiz.language import tr, tr_count
from initquiz.store import local, log, whole_deck
from initquiz.study.decks.indexing import location_of
from initquiz.study.decks.journal import digest_of_file
from initquiz.study.decks.personal_remarks import all_remarks
from initquiz.study.decks.shelf import open_path
from initquiz.study.handout.packing import is_pack_name, write_pack
from initquiz.study.library import Library
from initquiz.study.output_files import drafting, require_replaceable
from initquiz.study.progress_bar import Progress
from initquiz.study.transfer.outgoing import Outgoing, outgoing


@dataclass(frozen=True)
class _Export:
    """How a file was left."""

    digest: str
    deck: str | None  # Its location, if that is known.


_EXPORTED = local.Value("exported", _Export)


class Exported(NamedTuple):
    notes: int  # Those that were offered to the format.
    losses: list[Loss]


def export_deck(
    library: Library,
    deck_path: Path,
    file: Path,
    *,
    variants: int,
    force: bool = False,
    progress: Progress | None = None,
) -> Exported:
    write = None if is_pack_name(file) else format_to_write(file).write
    deck_id = "" if write else open_path(library, deck_path).id
    with (
        _replacing(library, deck_path, file, "deck", force=force) as unfinished,
        outgoing(library, deck_path) as going,
    ):
        if not going.size:
            raise UserError(tr("{path} has no card to export.", path=deck_path))
        if write is None:
            losses = write_pack(going.deck.path, deck_id, unfinished)
            return Exported(sum(1 for _ in going.notes), [*_errors_in(going), *losses])
        notes = 0

        def counted() -> Iterator[Sequence[Card]]:
            nonlocal notes
            cards_done = 0
            for cards in going.notes:
                if progress and notes % 20 == 0:
                    progress(cards_done, going.size)
                notes += 1
                cards_done += len(cards)
                yield cards

        losses = write(Export(going.deck, counted(), variants), unfinished)
    return Exported(notes, [*_left_behind(library, going), *losses])


def _errors_in(going: Outgoing) -> list[Loss]:
    return [Loss(str(p.place), p.message) for p in going.problems if p.severity == "error"]


def _left_behind(library: Library, going: Outgoing) -> Iterator[Loss]:
    """What no format is offered."""
    yield from _errors_in(going)
    for topic in going.topics:
        if topic.lesson:
            yield Loss(str(topic.place), tr("A lesson is no card, so it is left out."))
    with library.db.read() as tx:
        if not whole_deck.any_with_events(tx, going.keys):
            return
    yield Loss(going.deck.id, tr("Your history stays here, so every card starts as new."))
    if count := len(all_remarks(library).keys() & going.keys):
        reason = tr_count(
            count,
            "Your remark on {count} card stays here.",
            "Your remarks on {count} cards stay here.",
        )
        yield Loss(going.deck.id, reason)


def export_reviews(library: Library, deck_path: Path, file: Path, *, force: bool = False) -> int:
    """Returns how many reviews were written."""
    if file.suffix.lower() != ".csv":
        raise UserError(tr("The review log is written as CSV. End the file's name with .csv."))
    contents = read_deck(deck_path)
    deck = contents.deck._replace(id=open_path(library, deck_path).id)
    cards = {card.key: card for card in cards_of(contents._replace(deck=deck))}
    with (
        _replacing(library, deck_path, file, "reviews", force=force) as unfinished,
        library.db.read() as tx,
    ):
        histories = ((cards[key], history) for key, history in log.histories(tx, cards))
        return write_review_log(histories, unfinished)


@contextmanager
def _replacing(
    library: Library, deck_path: Path, file: Path, kind: str, *, force: bool
) -> Iterator[Path]:
    """Gives a path to write to, which becomes `file` only once it is whole."""
    file = file.resolve()
    record = f"{kind} {file}"
    deck = location_of(library, deck_path)

    def is_as_left(existing: Path) -> bool:
        with library.db.read() as tx:
            left = _EXPORTED.get(tx, record)
        return (
            left is not None
            and left.digest == digest_of_file(existing)
            and left.deck in (deck, None)
        )

    require_replaceable(file, is_as_left, force=force)
    with drafting(file) as draft:
        yield draft
    with library.db.write() as tx:
        _EXPORTED.put(tx, _Export(digest_of_file(file), deck), record)
