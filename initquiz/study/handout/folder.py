"""Brings a deck's folder to a new version, and keeps what the learner has changed in it."""

from collections.abc import Mapping
from pathlib import Path

from initquiz.deck.files import is_markdown, read_whole
from initquiz.deck.media import mentioned
from initquiz.deck.merging_files import Listing, merge_files, texts_in
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store.contents import chunks_of_file
from initquiz.study.decks.home_decks import ORIGIN_NAME, RECORD_NAMES, can_hold
from initquiz.study.decks.journal import FileChange, digest_of, digest_of_file
from initquiz.study.handout.origin import Origin
from initquiz.study.history.deck_sync.copies import candidates_in


class _Contents:
    """What the files of all three sides hold, by its digest."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._files: dict[str, Path] = {}

    def text_of(self, content_id: str) -> str | None:
        return self._texts.get(content_id)

    def add_text(self, text: str) -> str:
        digest = digest_of(text.encode())
        self._texts[digest] = text
        return digest

    def add_file(self, name: str, file: Path, digest: str = "") -> str:
        if is_markdown(name):
            return self.add_text(read_whole(file, str(file)))
        digest = digest or digest_of_file(file)
        self._files[digest] = file
        return digest

    def listing_of(self, version: Origin) -> Listing:
        return version.media | {name: self.add_text(t) for name, t in version.texts.items()}

    def stage(self, change: FileChange, name: str, digest: str) -> None:
        if digest in self._texts:
            change.write(name, self._texts[digest].encode())
        else:
            change.copy(name, chunks_of_file(self._files[digest]))


def stage_version(
    change: FileChange, old: Origin | None, new: Origin, media: Mapping[str, Path]
) -> list[str]:
    """Returns the headings or the file names of what both the author and the learner changed."""
    contents, folder = _Contents(), change.folder
    files = {name: file for name, file in candidates_in(folder).items() if name not in RECORD_NAMES}
    learners = {name: contents.add_file(name, file) for name, file in files.items()}
    for name, file in media.items():
        contents.add_file(name, file, new.media[name])
    base = contents.listing_of(old) if old else {}
    # The author's side leads, so that in a clash the history goes on with the corrected note.
    merged, clashes = merge_files(contents, base, contents.listing_of(new), learners)
    # A picture stays for as long as any note shows it.
    at_hand = learners | new.media
    shown = mentioned(at_hand.keys() - merged.keys(), texts_in(contents, merged, merged).values())
    merged = {**merged, **{name: at_hand[name] for name in shown}}

    def as_on_disk(name: str) -> str:
        return files[name].relative_to(folder).as_posix() if name in files else name

    for name in (name for name in merged if merged[name] != learners.get(name)):
        if not can_hold(folder, name):
            raise UserError(tr("{path} is in the way. Move it, and try again.", path=folder / name))
        contents.stage(change, as_on_disk(name), merged[name])
    # Where letter case does not count, a file with a new name may be the one with the old.
    renamed = {name.casefold() for name in merged.keys() - files.keys() if (folder / name).exists()}
    for name in learners.keys() - merged.keys():
        if name.casefold() not in renamed:
            change.delete(as_on_disk(name))
    change.write(ORIGIN_NAME, new.encoded())
    return clashes
