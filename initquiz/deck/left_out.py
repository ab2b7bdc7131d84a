"""The Markdown files in a deck's folder that are not read as their owner may expect."""

import re
from collections.abc import Iterator
from pathlib import Path

from initquiz.deck.conflicts import original_of, possible_original_of
from initquiz.deck.files import language_of, markdown_files, sources_among, start_of
from initquiz.errors import Place, Problem
from initquiz.language import tr

_START_BYTES = 16_000
_HEADING = re.compile(rb"(?m)^## +(\S.*?)\s*$")
_FIRST_NOTE = re.compile(
    rb"(?ims)^## .*?(?:<!--[^>]*?\bid\s*[:=]\s*([^\s;]+?)\s*(?:;|-->)|^##? |\Z)"
)


def left_out(path: Path) -> Iterator[Problem]:
    if not path.is_dir():
        return
    files = dict(markdown_files(path))
    names = [name for name, is_inside in files.items() if is_inside]
    for name in sorted(files.keys() - set(names)):
        message = tr("{name} is no file inside the deck's folder, so it is left out.", name=name)
        yield Problem(Place(name, 1), message, tr("Put a copy of the file in its place."))
    sources = set(sources_among(names))
    for name in sorted(sources):
        original = possible_original_of(name)
        if original != name and original in sources and _repeats(path / name, path / original):
            message = tr(
                "{name} looks like a copy of {original}, and the cards of both are asked.",
                name=name,
                original=original,
            )
            yield _about_a_copy(name, message)
    for name in sorted(set(names) - sources):
        if (original := original_of(name)) != name:
            message = tr(
                "{name} is a sync tool's copy of {original}, so it is left out.",
                name=name,
                original=original,
            )
            yield _about_a_copy(name, message)
        elif not _translates(path, name, source := name.replace(f".{language_of(name)}.", ".")):
            message = tr(
                "By its name, {name} is a translation of {source}, so it gives no cards.",
                name=name,
                source=source,
            )
            yield Problem(Place(name, 1), message, tr("If it is not one, rename it."), "warning")


def _about_a_copy(name: str, message: str) -> Problem:
    return Problem(Place(name, 1), message, tr("Merge the two, and delete the copy."), "warning")


def _repeats(copy: Path, original: Path) -> bool:
    """Whether most of its first questions are the original's."""
    own, others = (set(_HEADING.findall(start_of(file, _START_BYTES))) for file in (copy, original))
    return 2 * len(own & others) > len(own)


def _translates(folder: Path, name: str, source: str) -> bool:
    """Whether its first note, if it has one, has an id that the source has too."""
    note = _FIRST_NOTE.search(start_of(folder / name, _START_BYTES))
    try:
        return not note or bool(note[1] and note[1] in (folder / source).read_bytes())
    except OSError:
        return True
