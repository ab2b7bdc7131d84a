"""Works a source's notes into the files of an earlier import, which may be none."""

from collections.abc import Callable, Collection, Mapping, Sequence

from initquiz.deck.fingerprints import Fingerprint
from initquiz.deck.pairing import pair_notes
from initquiz.deck.retouching import is_retouched
from initquiz.study.decks.receipt import Receipt
from initquiz.study.transfer import pages
from initquiz.study.transfer.drafts import Draft
from initquiz.study.transfer.edited_files import EditedFiles
from initquiz.study.transfer.outgrown import outgrows
from initquiz.study.transfer.pages import Page

# An earlier note's fingerprint, and the index of the source's note that it has become, if any.
_Successions = Sequence[tuple[Fingerprint, int | None]]


class Merger:
    """What the deck's files should hold. Notes keep their places, so few files change."""

    def __init__(
        self,
        notes: Sequence[Draft],
        receipt: Receipt,
        intact: Mapping[str, Page],
        edited: EditedFiles,
        unedited: Callable[[Fingerprint], Draft | None],
        may_go: Callable[[Draft], bool],
    ) -> None:
        """`intact` has the files that the user has not edited."""
        self._notes = pages.by_topic(notes)
        self._receipt, self._intact, self._edited = receipt, intact, edited
        old = receipt.all_fingerprints
        self._pairs = self._paired(old, unedited)
        self._followers = self._new_notes()
        # A file with less than half of the notes is an excerpt, and says nothing about the others.
        is_whole = 2 * len(self._pairs) >= len(old) - len(receipt.strays)
        self._may_go = may_go if is_whole else lambda _: False
        self.files: dict[str, Page] = {}  # To be written afresh. An empty one is to be deleted.
        self.edited_fingerprints: dict[str, list[Fingerprint]] = {}  # Of the other files.
        self.strays: list[Fingerprint] = []
        self.added = sum(map(len, self._followers.values()))
        self.updated = self.removed = 0

    def merge(self, names: Collection[str]) -> None:
        """`names` are those of all the deck's files."""
        taken = {*names, *self._receipt.fingerprints}

        def add_files(new_pages: list[Page], after: str) -> None:
            files = pages.named(new_pages, after, taken)
            self.files.update(files)
            taken.update(files)

        start = 0
        for name, fingerprints in self._receipt.fingerprints.items():
            successions = [
                (fingerprint, self._pairs.get(n))
                for n, fingerprint in enumerate(fingerprints, start)
            ]
            if name in self._intact:
                page = self._followers.pop(-1, []) if start == 0 else []
                page += self._rewritten(self._intact[name], successions)
                self.files[name], *overflow = pages.cut(page) if pages.is_overfull(page) else [page]
            else:
                overflow = pages.cut(self._patch(name, successions))
            add_files(overflow, name)
            start += len(fingerprints)
        # With no note in common, nothing says where the new ones belong, so they go last.
        last = "" if self._pairs else max(self._receipt.fingerprints, default="")
        add_files(pages.cut(self._followers.get(-1, [])), last)
        self.updated += self._edited.updated

    def _paired(
        self, old: Sequence[Fingerprint], unedited: Callable[[Fingerprint], Draft | None]
    ) -> dict[int, int]:
        """An equal answer alone makes no note the correction of another."""
        pairs = pair_notes(old, [note.fingerprint for note in self._notes])

        def is_same_note(fingerprint: Fingerprint, new: Draft) -> bool:
            if fingerprint.question == new.fingerprint.question or (
                fingerprint.id and fingerprint.id == new.fingerprint.id
            ):
                return True
            before = unedited(fingerprint)
            if before is None:
                return True
            was, now = before.note, new.note
            return is_retouched(was.question, now.question) and not outgrows(now, was)

        return {o: n for o, n in pairs.items() if is_same_note(old[o], self._notes[n])}

    def _new_notes(self) -> dict[int, Page]:
        """By the index of the known note that they follow, or -1."""
        followers: dict[int, Page] = {}
        known, last_known = set(self._pairs.values()), -1
        for index, note in enumerate(self._notes):
            if index in known:
                last_known = index
            elif not self._edited.has_already(note):
                followers.setdefault(last_known, []).append(note)
        return followers

    def _rewritten(self, before: Page, successions: _Successions) -> Page:
        page: Page = []
        for old, (_, index) in zip(before, successions, strict=True):
            if index is not None:
                self.updated += self._notes[index].text != old.text
                page += [self._notes[index], *self._followers.get(index, ())]
            elif self._may_go(old):
                self.removed += 1
            else:
                self.strays.append(old.fingerprint)
                page.append(old)
        return page

    def _patch(self, name: str, successions: _Successions) -> Page:
        """Returns the new notes that have no place in the learner's files."""
        fingerprints = self.edited_fingerprints[name] = []
        unplaced: Page = []
        for fingerprint, index in successions:
            if index is not None:
                fingerprints.append(self._edited.update(fingerprint, self._notes[index]))
                following = self._followers.get(index, [])
                added = set(self._edited.add_after(fingerprint, following))
                fingerprints += [note.fingerprint for note in following if note in added]
                unplaced += [note for note in following if note not in added]
            elif (old := self._edited.untouched(fingerprint)) and self._may_go(old):
                self._edited.remove(fingerprint)
                self.removed += 1
            else:
                fingerprints.append(fingerprint)  # If the learner has deleted it, it stays deleted.
                self.strays += [fingerprint] * self._edited.has(fingerprint)
        return unplaced
