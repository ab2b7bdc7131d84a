"""Works a source's notes into the files of an earlier import, which may be none."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from initquiz.study.transfer import pages
from initquiz.study.transfer.drafts import Draft, Mark
from initquiz.study.transfer.pages import Page
from initquiz.study.transfer.pairing import pair_notes
from initquiz.study.transfer.receipt import Receipt


@dataclass
class Merger:
    """What the deck's files should hold. Notes keep their places, so few files change."""

    files: dict[str, Page] = field(default_factory=dict)  # An empty one is to be deleted.
    held_back: dict[str, Page] = field(default_factory=dict)  # Changes to the user's own files.
    strays: list[Mark] = field(default_factory=list)
    added: int = 0
    updated: int = 0
    removed: int = 0


def merge(
    notes: Sequence[Draft],
    receipt: Receipt,
    intact: Mapping[str, Page],
    *,
    names: Collection[str],
    may_go: Callable[[Draft], bool],
) -> Merger:
    """`intact` has the files that the user has not edited, and `names` all that are in use."""
    notes = pages.by_topic(notes)
    old = [mark for marks in receipt.marks.values() for mark in marks]
    pairs = pair_notes(old, [note.mark for note in notes])
    followers = _followers(notes, set(pairs.values()))
    # A file with less than half of the notes is an excerpt, and says nothing about the others.
    is_whole = 2 * len(pairs) >= len(old) - len(receipt.strays)
    merger = Merger(added=len(notes) - len(pairs))
    taken = {*names, *receipt.marks}

    def add_files(new_pages: list[Page], after: str) -> None:
        files = pages.named(new_pages, after, taken)
        merger.files.update(files)
        taken.update(files)

    start = 0
    for name, marks in receipt.marks.items():
        successors = [pairs.get(index) for index in range(start, start + len(marks))]
        leading = followers.pop(-1, []) if start == 0 and name in intact else []
        start += len(marks)
        if name in intact:
            page = leading
            for before, index in zip(intact[name], successors, strict=True):
                if index is not None:
                    merger.updated += notes[index].text != before.text
                    page += [notes[index], *followers.get(index, ())]
                elif is_whole and may_go(before):
                    merger.removed += 1
                else:
                    merger.strays.append(before.mark)
                    page.append(before)
            merger.files[name], *overflow = pages.cut(page) if pages.is_overfull(page) else [page]
        else:
            present = [(m, i) for m, i in zip(marks, successors, strict=True) if i is not None]
            if changed := [notes[index] for mark, index in present if notes[index].mark != mark]:
                merger.held_back[name] = changed
            overflow = pages.cut([note for _, i in present for note in followers.get(i, ())])
        add_files(overflow, name)
    # With no note in common, nothing says where the new ones belong, so they go last.
    add_files(pages.cut(followers.get(-1, [])), "" if pairs else max(receipt.marks, default=""))
    return merger


def _followers(notes: Sequence[Draft], known: Collection[int]) -> dict[int, Page]:
    """The new notes, by the index of the known one that they follow, or -1."""
    followers: dict[int, Page] = {}
    last_known = -1
    for index, note in enumerate(notes):
        if index in known:
            last_known = index
        else:
            followers.setdefault(last_known, []).append(note)
    return followers
