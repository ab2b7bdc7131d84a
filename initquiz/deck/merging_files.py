"""Merges two edits of a whole deck: its Markdown note by note, and any other file as a whole."""

from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from pathlib import PurePosixPath
from typing import Protocol

from initquiz.deck.files import is_markdown, language_of, sources_among
from initquiz.deck.media import mentioned
from initquiz.deck.merging import merge_texts, surviving

Listing = Mapping[str, str]  # The content id of each file, by its name within the deck.


class TextStore(Protocol):
    def text_of(self, content_id: str) -> str | None:
        """None if it is no text."""

    def add_text(self, text: str) -> str:
        """Returns its content id."""


def texts_in(store: TextStore, listing: Listing, names: Iterable[str]) -> dict[str, str]:
    wanted = (name for name in names if name in listing and is_markdown(name))
    texts = {name: store.text_of(listing[name]) for name in wanted}
    return {name: text for name, text in texts.items() if text is not None}


def merge_files(
    store: TextStore, base: Listing, ours: Listing, theirs: Listing, *, either: Collection[str] = ()
) -> tuple[Listing, list[str]]:
    """The merged files, and the headings or the file names of what clashed.

    In a clash, ours keeps the id or the name. Of a file named in `either`, theirs is then dropped.
    """
    sides = (base, ours, theirs)
    names = sorted({*base, *ours, *theirs})
    changed = [name for name in names if len({side.get(name) for side in sides}) > 1]
    texts = [texts_in(store, side, changed) for side in sides]
    notes = [
        name
        for name in changed
        if all(name in read for side, read in zip(sides, texts, strict=True) if name in side)
    ]
    merged, clashes = _merge_whole_files(sorted({*names} - {*notes}), sides, either)
    known = {
        text: side[name]
        for side, read in zip(sides, texts, strict=True)
        for name, text in read.items()
    }
    sources = set(sources_among(names))

    # A translation repeats its source's ids, so each language is merged by itself.
    def group_of(name: str) -> str:
        return "" if name in sources else language_of(name) or name

    for _, group in groupby(sorted(notes, key=group_of), group_of):
        together = set(group)
        result = merge_texts(*({n: read[n] for n in together & read.keys()} for read in texts))
        merged |= {name: known.get(t) or store.add_text(t) for name, t in result.texts.items()}
        clashes += result.clashes
        # One side may have deleted a picture that the other has just put in a note.
        lacking = {n: content for n, content in {**ours, **theirs}.items() if n not in merged}
        merged |= {name: lacking[name] for name in mentioned(lacking, result.texts.values())}
    return merged, clashes


def _merge_whole_files(
    names: Iterable[str], sides: Collection[Listing], either: Collection[str]
) -> tuple[dict[str, str], list[str]]:
    merged, clashes = {}, []
    for name in names:
        contents = surviving(*(side.get(name) for side in sides))
        if contents:
            merged[name] = contents[0]
        if len(contents) > 1 and name not in either:
            path = PurePosixPath(name)
            merged[str(path.with_stem(f"{path.stem}-{contents[1][:4]}"))] = contents[1]
            clashes.append(name)
    return merged, clashes
