"""Merges two edits of the same deck files, note by note. No text that either side wrote is lost."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeVar

from initquiz.deck.files import front_matter_key
from initquiz.deck.fingerprints import Fingerprint, fingerprint_of_block
from initquiz.deck.identity import CLASH_TAG, digest
from initquiz.deck.pairing import pair_notes
from initquiz.deck.pieces import RULE, Piece, Pieces, piece_of, pieces_of
from initquiz.deck.topics import parse_topic

_NO_FILE = Pieces([], "", [])

T = TypeVar("T")
Texts = Mapping[str, str]  # By the file's name.


class Merged(NamedTuple):
    texts: dict[str, str]
    clashes: list[str]  # The heading of each note or topic that now stands twice.


class _Placed(NamedTuple):
    file: str
    piece: Piece


# Each note and topic in order, under a name that is the same on every side.
_Side = dict[Hashable, _Placed]


def surviving(base: T | None, ours: T | None, theirs: T | None) -> list[T]:
    """What is left of one thing that both sides may have changed. None stands for its absence."""
    changed = [side for side in dict.fromkeys((ours, theirs)) if side != base] or [base]
    return [side for side in changed if side is not None]


def merge_texts(base: Texts, ours: Texts, theirs: Texts) -> Merged:
    files = [
        {name: pieces_of(side[name]) for name in sorted(side)} for side in (base, ours, theirs)
    ]
    sides = _with_shared_names(files)
    kept: dict[str, dict[Hashable, list[Piece]]] = {}
    clashes = []
    for key in {**sides[1], **sides[2]}:
        placed = [side.get(key) for side in sides]
        if pieces := _surviving_pieces(*(each and each.piece for each in placed)):
            kept.setdefault(_file_for(*placed), {})[key] = pieces
            clashes += [pieces[0].heading] * (len(pieces) - 1)
    orders = [_keys_by_file(side) for side in sides]
    texts = {}
    for name in sorted({*ours, *theirs}):
        before, *after = (side.get(name, _NO_FILE) for side in files)
        here = kept.get(name, {})
        topics = {key for key, pieces in here.items() if pieces[0].block.is_topic}
        keys = ([key for key in side.get(name, ()) if key in here] for side in orders)
        order = _merged_order(*keys, topics=topics)
        merged = Pieces(
            _merged_front_matter(*(each.front_matter for each in (before, *after))),
            "\n".join(surviving(*(each.preamble for each in (before, *after)))),
            [piece for key in order for piece in here[key]],
        )
        if (name in ours and name in theirs) or not _is_left_over(merged, after):
            texts[name] = _as_written(merged, [s[name] for s in (ours, theirs) if name in s])
    return Merged(texts, clashes)


def _with_shared_names(files: Sequence[Mapping[str, Pieces]]) -> list[_Side]:
    placed = [
        [_Placed(n, piece) for n, file in side.items() for piece in file.pieces] for side in files
    ]
    fingerprints = [
        [fingerprint_of_block(p.block) for _, p in side if not p.block.is_topic] for side in placed
    ]
    in_base = [
        {new: old for old, new in pair_notes(fingerprints[0], side).items()}
        for side in fingerprints
    ]
    asked = [Counter(fingerprint.question for fingerprint in side) for side in fingerprints]

    def name_of_new(fingerprint: Fingerprint) -> Hashable:
        is_asked_once = all(side[fingerprint.question] < 2 for side in asked)
        return fingerprint.id or (fingerprint.question, is_asked_once or fingerprint.answer)

    sides = []
    for side, its_fingerprints, its_pairs in zip(placed, fingerprints, in_base, strict=True):
        notes = (
            its_pairs.get(n, name_of_new(fingerprint))
            for n, fingerprint in enumerate(its_fingerprints)
        )
        names = [_name_of_topic(p) if p.piece.block.is_topic else next(notes) for p in side]
        sides.append(dict(zip(_numbered(names), side, strict=True)))
    return sides


def _name_of_topic(placed: _Placed) -> Hashable:
    topic = parse_topic(placed.piece.block, placed.file, [])
    return placed.file, topic.id or topic.title


def _numbered(names: Iterable[Hashable]) -> list[Hashable]:
    """Each with how often it has occurred, so that no two are equal."""
    seen: Counter[Hashable] = Counter()
    numbered: list[Hashable] = []
    for name in names:
        seen[name] += 1
        numbered.append((name, seen[name]))
    return numbered


def _surviving_pieces(*versions: Piece | None) -> list[Piece]:
    by_source = {piece.block.source: piece for piece in versions if piece}
    sources = surviving(*(piece and piece.block.source for piece in versions))
    pieces = [by_source[source] for source in sources]
    return [*pieces[:1], *map(_set_apart, pieces[1:])]


def _set_apart(piece: Piece) -> Piece:
    """The second text of a clash: with an id of its own, and a tag by which it is found."""
    source = piece.block.source

    def amended(key: str, amend: Callable[[str], str]) -> tuple[str, int]:
        pattern = (
            rf"(?im)^( *<!--(?:[^>]*?[;；\n])?\s*{key}\s*[:=：]\s*)(.*?)(?=\s*(?:[;；\n]|-->))"
        )
        return re.subn(pattern, lambda match: match[1] + amend(match[2]), source, count=1)

    source, _ = amended("id", lambda old: f"{old}-{digest(piece.block.source)[:4]}")
    if not piece.block.is_topic:  # A topic's tags would go to all its notes.
        source, has_tags = amended("tags", lambda old: f"{CLASH_TAG}, {old}")
        if not has_tags:
            heading, _, rest = source.partition("\n")
            source = f"{heading}\n<!-- tags: {CLASH_TAG} -->\n{rest}".rstrip()
    return piece_of(source)


def _file_for(base: _Placed | None, ours: _Placed | None, theirs: _Placed | None) -> str:
    files = [side.file for side in (ours, theirs) if side]
    return next((file for file in files if not base or file != base.file), files[0])


def _keys_by_file(side: _Side) -> dict[str, list[Hashable]]:
    found: dict[str, list[Hashable]] = {}
    for key, placed in side.items():
        found.setdefault(placed.file, []).append(key)
    return found


def _merged_order(
    base: Sequence[Hashable],
    ours: Sequence[Hashable],
    theirs: Sequence[Hashable],
    *,
    topics: Collection[Hashable] = (),
) -> list[Hashable]:
    """What both have goes in the order of the side that changed it, and the rest follows it."""
    shared = set(ours) & set(theirs)
    old = shared.intersection(base)
    is_reordered = [key for key in ours if key in old] != [key for key in base if key in old]
    leading = ours if is_reordered or not old else theirs
    followers = [_followers(side, shared) for side in (ours, theirs)]
    order: list[Hashable] = []
    for anchor in (None, *(key for key in leading if key in shared)):
        runs = [each.get(anchor, []) for each in followers]
        # One side's new topic must not take in the other side's new notes.
        starts = [list(takewhile(lambda key: key not in topics, run)) for run in runs]
        ends = [run[len(start) :] for run, start in zip(runs, starts, strict=True)]
        order += [anchor, *starts[0], *starts[1], *ends[0], *ends[1]]
    return order[1:]


def _followers(keys: Sequence[Hashable], shared: set[Hashable]) -> dict[Hashable, list[Hashable]]:
    found: dict[Hashable, list[Hashable]] = {}
    anchor = None
    for key in keys:
        if key in shared:
            anchor = key
        else:
            found.setdefault(anchor, []).append(key)
    return found


def _merged_front_matter(*sides: list[str]) -> list[str]:
    """Line by line. Of two values for one key, the second stays as a comment."""
    lines = [
        dict(zip(_numbered(front_matter_key(x) or x for x in side[1:-1]), side[1:-1], strict=True))
        for side in sides
    ]
    merged = []
    for key in _merged_order(*(list(side) for side in lines)):
        # Sorted, so that of 'spanish' and 'spanish-2' the plain id stays.
        kept = sorted(surviving(*(side.get(key) for side in lines)))
        merged += [*kept[:1], *(f"# {line}" for line in kept[1:])]
    return [RULE, *merged, RULE] if merged else []


def _is_left_over(merged: Pieces, sides: Sequence[Pieces]) -> bool:
    """Whether a file is down to nothing, or to headings that have lost their notes."""
    if merged.front_matter or merged.preamble.strip():
        return False
    had_notes = any(not piece.block.is_topic for side in sides for piece in side.pieces)
    return all(had_notes and p.block.is_topic and "\n" not in p.block.source for p in merged.pieces)


def _as_written(merged: Pieces, written: Sequence[str]) -> str:
    """A file that comes out as one side has it keeps that side's spacing."""
    text = merged.joined()
    return next((each for each in written if pieces_of(each).joined() == text), text)
