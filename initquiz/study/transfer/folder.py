"""Writes an import's files, and leaves alone each one that the user has edited."""

from collections.abc import Callable
from pathlib import Path

from initquiz.cards.making import make_cards
from initquiz.deck.blocks import Block
from initquiz.deck.files import HEADER_FILE, deck_files, file_inside, read_text
from initquiz.deck.model import Deck
from initquiz.deck.notes import parse_note
from initquiz.deck.reader import describe_deck
from initquiz.deck.writer import write_front_matter
from initquiz.formats.format import Loss, Source
from initquiz.formats.media import is_bare_name, linked_media, with_images_as_links
from initquiz.language import tr
from initquiz.store import log
from initquiz.store.database import Transaction
from initquiz.study.library import Library
from initquiz.study.transfer.destination import Arrival, Destination
from initquiz.study.transfer.drafts import Draft, Drafts
from initquiz.study.transfer.journal import FileChange, digest_of, digest_of_file
from initquiz.study.transfer.merging import Merger, merge
from initquiz.study.transfer.pages import Page, read_page, write_page
from initquiz.study.transfer.receipt import RECEIPT_NAME, Receipt


def write_folder(
    library: Library, tx: Transaction, destination: Destination, arrival: Arrival, drafts: Drafts
) -> Merger:
    """The files stay only if `tx` commits. What is left out is added to the source's losses."""
    folder, before = destination
    intact = _intact_pages(destination)
    names = set(deck_files(folder)) if folder.is_dir() else set()
    if names <= {*intact, HEADER_FILE}:
        # A missing file's notes cannot have moved to another, so they are written anew.
        before = before._replace(marks={name: before.marks[name] for name in intact})
    merger = merge(
        _without_missing_images(drafts, folder),
        before,
        intact,
        names=names,
        may_go=_deleted_at_source(tx, destination, arrival),
    )
    after = Receipt(
        before.deck, arrival.source, dict(before.digests), dict(before.marks), merger.strays
    )
    change = FileChange(library, tx, folder)
    if not (folder / HEADER_FILE).exists():
        header = write_front_matter(Deck(before.deck, folder, arrival.title))
        change.write(HEADER_FILE, header.encode(errors="replace"))
    for name, page in merger.files.items():
        _write_page(change, after, name, page)
    for name, page in merger.held_back.items():
        drafts.source.losses.append(_hold_back(change, folder, name, page))
    _copy_media(change, folder, drafts.source, after.digests)
    change.write(RECEIPT_NAME, after._replace(marks=dict(sorted(after.marks.items()))).encoded())
    change.apply()
    return merger


def _without_missing_images(drafts: Drafts, folder: Path) -> list[Draft]:
    """An image that the source lacks may still be there from an earlier import."""
    linked = set(linked_media(*(note.text for note in drafts.notes)))
    lacking = linked - drafts.source.media.keys()
    missing = {name for name in lacking if not file_inside(folder, f"media/{name}")}
    if not missing:
        return drafts.notes
    return [note._replace(text=with_images_as_links(note.text, missing)) for note in drafts.notes]


def _intact_pages(destination: Destination) -> dict[str, Page]:
    folder, receipt = destination
    intact = {}
    for name, marks in receipt.marks.items():
        data = (folder / name).read_bytes() if (folder / name).is_file() else b""
        # Git may change the line ends, and that is no edit.
        data = data.replace(b"\r\n", b"\n")
        if digest_of(data) == receipt.digests.get(name):
            intact[name] = read_page(data.decode(), marks)
    return intact


def _deleted_at_source(
    tx: Transaction, destination: Destination, arrival: Arrival
) -> Callable[[Draft], bool]:
    """A note that the file lacks may go if it was in that very file, and is unstudied."""
    folder, receipt = destination
    header = folder / HEADER_FILE
    if receipt.source != arrival.source or not header.is_file():
        return lambda _: False
    deck = describe_deck(folder, read_text(header, HEADER_FILE).front_matter)
    strays = set(receipt.strays)

    def may_go(draft: Draft) -> bool:
        note = parse_note(Block(False, 0, draft.text), "", [])
        keys = [card.key for card in make_cards(deck, note, [])] if note else []
        return draft.mark not in strays and not log.with_events(tx, keys)

    return may_go


def _write_page(change: FileChange, receipt: Receipt, name: str, page: Page) -> None:
    if page:
        data = write_page(page).encode()
        receipt.digests[name] = digest_of(data)
        receipt.marks[name] = [note.mark for note in page]
        change.write(name, data)
    else:
        del receipt.digests[name], receipt.marks[name]
        change.delete(name)


def _hold_back(change: FileChange, folder: Path, name: str, page: Page) -> Loss:
    data = write_page(page).encode()
    aside = f"{name}.new"  # Not read as part of the deck.
    while digest_of_file(folder / aside) not in ("", digest_of(data)):
        aside += ".new"
    change.write(aside, data)
    reason = tr(
        "You have edited this file, so it was left as it is. Its newer notes are in {path}.",
        path=folder / aside,
    )
    return Loss(name, reason)


def _copy_media(change: FileChange, folder: Path, source: Source, digests: dict[str, str]) -> None:
    for bare_name, open_media in source.media.items():
        name = f"media/{bare_name}"
        # A Markdown file would be read as part of the deck.
        if not is_bare_name(bare_name) or bare_name.lower().endswith(".md"):
            source.losses.append(Loss(name, tr("A media file cannot have this name.")))
            continue
        with open_media() as stream:
            digest = change.copy(name, stream)
        if digest_of_file(folder / name) in ("", digest, digests.get(name)):
            digests[name] = digest
            continue
        change.leave(name)
        if digest != digests.get(name):
            reason = tr("You have edited this file, so it was left as it is.")
            source.losses.append(Loss(name, reason))
