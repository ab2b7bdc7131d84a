"""Writes an import's files, and keeps all that the user has edited."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from initquiz.cards.making import make_cards
from initquiz.deck.files import HEADER_FILE, deck_files, file_inside, read_text, read_whole
from initquiz.deck.fingerprints import Fingerprint
from initquiz.deck.media import START_BYTES, is_media, media_inside
from initquiz.deck.model import Deck
from initquiz.deck.pieces import Pieces, pieces_of
from initquiz.deck.reader import describe_deck
from initquiz.deck.writer import write_front_matter
from initquiz.errors import UserError
from initquiz.formats.format import Loss, Source
from initquiz.formats.media import is_bare_name, linked_media, with_images_as_links
from initquiz.language import tr
from initquiz.store import log
from initquiz.store.database import Transaction
from initquiz.study.decks.home_decks import RECEIPT_NAME, can_hold
from initquiz.study.decks.journal import FileChange, digest_of, digest_of_file
from initquiz.study.decks.receipt import Receipt
from initquiz.study.library import Library
from initquiz.study.transfer.destination import Arrival, Destination
from initquiz.study.transfer.drafts import Draft, Drafts
from initquiz.study.transfer.edited_files import Conflict, EditedFiles
from initquiz.study.transfer.lasting_ids import with_lasting_ids
from initquiz.study.transfer.merging import Merger
from initquiz.study.transfer.outgrown import beside_studied_clozes
from initquiz.study.transfer.pages import Page, read_page, write_page

_CHUNK_BYTES = 1 << 20


def write_folder(
    library: Library, tx: Transaction, destination: Destination, arrival: Arrival, drafts: Drafts
) -> Merger:
    """The files stay only if `tx` commits. What is left out is added to the source's losses."""
    folder, before, _ = destination
    source = drafts.source
    intact = _intact_pages(destination)
    files = deck_files(folder) if folder.is_dir() else {}
    for name in before.fingerprints.keys() - files.keys():
        if (folder / name).is_symlink():
            message = tr("{path} is a link that leads out of the deck.", path=folder / name)
            raise UserError(f"{message} {tr('Put a copy of the file in its place.')}")
    if files.keys() <= {*intact, HEADER_FILE}:
        # A missing file's notes cannot have moved to another, so they are written anew.
        before = before._replace(fingerprints={name: before.fingerprints[name] for name in intact})
    edited = EditedFiles(
        {name: _pieces_in(file) for name, file in files.items() if name not in intact},
        [each for name, own in before.fingerprints.items() if name not in intact for each in own],
    )
    _drop_false_media(source, folder)
    is_studied = _studied(tx, folder)
    may_go = _deleted_at_source(destination.receipt, arrival, is_studied)
    in_intact = {note.fingerprint: note for page in intact.values() for note in page}

    def unedited(old: Fingerprint) -> Draft | None:
        return in_intact.get(old) or edited.untouched(old)

    notes = beside_studied_clozes(
        _without_missing_images(drafts, folder),
        before.all_fingerprints,
        unedited,
        is_studied,
    )
    notes = with_lasting_ids(
        notes, before.all_fingerprints, is_same_file=before.source == arrival.source
    )
    merger = Merger(notes, before, intact, edited, unedited, may_go)
    merger.merge(files)
    source.losses += map(_as_loss, edited.clashes)
    digests = before.digests | dict.fromkeys(merger.edited_fingerprints, "")
    fingerprints = before.fingerprints | merger.edited_fingerprints
    after = Receipt(
        before.deck, arrival.source, digests, fingerprints, merger.strays, arrival.content
    )
    change = FileChange(library, folder)
    if not (folder / HEADER_FILE).exists():
        header = write_front_matter(Deck(before.deck, folder, arrival.title))
        change.write(HEADER_FILE, header.encode(errors="replace"))
    for name, page in merger.files.items():
        _write_page(change, after, name, page)
    for name, text in edited.changed_texts().items():
        change.write(name, text.encode())
    _copy_media(change, folder, source, after.digests)
    change.write(
        RECEIPT_NAME,
        after._replace(fingerprints=dict(sorted(after.fingerprints.items()))).encoded(),
    )
    change.apply()
    change.commit_with(tx)
    return merger


def _pieces_in(file: Path) -> Pieces:
    return pieces_of(read_whole(file, str(file)))


def _as_loss(clash: Conflict) -> Loss:
    newer = " ".join(clash.source_note.text.split())
    if clash.place is None:
        reason = tr(
            "You have deleted this note, and it stays deleted. The source has: {note}", note=newer
        )
        return Loss(clash.source_note.where, reason)
    reason = tr("You have edited this note, and yours stays. The source has: {note}", note=newer)
    return Loss(str(clash.place), reason)


def _drop_false_media(source: Source, folder: Path) -> None:
    for bare_name, open_media in list(source.media.items()):
        name = f"media/{bare_name}"
        if is_bare_name(bare_name) and can_hold(folder, name):
            with open_media() as stream:
                if is_media(bare_name, stream.read(START_BYTES)):
                    continue
            reason = tr("This file is no picture and no sound, so it was left out.")
        else:
            reason = tr("A media file cannot have this name.")
        source.losses.append(Loss(name, reason))
        del source.media[bare_name]


def _without_missing_images(drafts: Drafts, folder: Path) -> Sequence[Draft]:
    """An image that the source lacks may still be there from an earlier import."""
    linked = set(linked_media(*(note.text for note in drafts.notes)))
    lacking = linked - drafts.source.media.keys()
    missing = {name for name in lacking if not media_inside(folder, f"media/{name}")}
    if not missing:
        return drafts.notes

    def with_links(draft: Draft) -> Draft:
        text = with_images_as_links(draft.text, missing)
        # Masks need their image. With a link, the note would be broken and its history stranded.
        is_kept = text == draft.text or draft.note.kind == "occlusion"
        return draft if is_kept else draft._replace(text=text)

    return list(map(with_links, drafts.notes))


def _intact_pages(destination: Destination) -> dict[str, Page]:
    folder, receipt, _ = destination
    intact = {}
    for name, fingerprints in receipt.fingerprints.items():
        data = file.read_bytes() if (file := file_inside(folder, name)) else b""
        # Git may change the line ends, and that is no edit.
        data = data.replace(b"\r\n", b"\n")
        if digest_of(data) == receipt.digests.get(name):
            intact[name] = read_page(data.decode(), fingerprints)
    return intact


def _studied(tx: Transaction, folder: Path) -> Callable[[Draft], bool]:
    """Without the header, the deck's id is in doubt, so any note may have been studied."""
    header = folder / HEADER_FILE
    if not header.is_file():
        return lambda _: True
    deck = cache(lambda: describe_deck(folder, read_text(header, HEADER_FILE).front_matter))

    def is_studied(draft: Draft) -> bool:
        return bool(log.with_events(tx, [card.key for card in make_cards(deck(), draft.note, [])]))

    return is_studied


def _deleted_at_source(
    receipt: Receipt, arrival: Arrival, is_studied: Callable[[Draft], bool]
) -> Callable[[Draft], bool]:
    """A note that the file lacks may go if it was in that very file, and is unstudied."""
    if receipt.source != arrival.source:
        return lambda _: False
    strays = set(receipt.strays)
    return lambda draft: draft.fingerprint not in strays and not is_studied(draft)


def _write_page(change: FileChange, receipt: Receipt, name: str, page: Page) -> None:
    if page:
        data = write_page(page).encode()
        receipt.digests[name] = digest_of(data)
        receipt.fingerprints[name] = [note.fingerprint for note in page]
        change.write(name, data)
    else:
        del receipt.digests[name], receipt.fingerprints[name]
        change.delete(name)


def _copy_media(change: FileChange, folder: Path, source: Source, digests: dict[str, str]) -> None:
    for bare_name, open_media in source.media.items():
        name = f"media/{bare_name}"
        with open_media() as stream:
            digest = change.copy(name, iter(partial(stream.read, _CHUNK_BYTES), b""))
        if digest_of_file(folder / name) in ("", digest, digests.get(name)):
            digests[name] = digest
            continue
        change.leave(name)
        if digest != digests.get(name):
            reason = tr("You have edited this file, so it was left as it is.")
            source.losses.append(Loss(name, reason))
