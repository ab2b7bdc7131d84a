"""The Markdown files in a deck's folder that give no cards, though their owner may expect some."""

import re
from collections.abc import Iterator
from pathlib import Path

from initquiz.deck.conflicts import original_of
from initquiz.deck.files import language_of, markdown_files, sources_among
from initquiz.errors import Place, Problem
from initquiz.language import tr

_START_BYTES = 16_000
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
    for name in sorted(set(names) - set(sources_among(names))):
        if (original := original_of(name)) != name:
            message = tr(
                "{name} is a sync tool's copy of {original}, so it is left out.",
                name=name,
                original=original,
            )
            yield Problem(Place(name, 1), message, tr("Merge the two, and delete it."), "warning")
        elif not _translates(path, name, source := name.replace(f".{language_of(name)}.", ".")):
            message = tr(
                "By its name, {name} is a translation of {source}, so it gives no cards.",
                name=name,
                source=source,
            )
            yield Problem(Place(name, 1), message, tr("If it is none, rename it."), "warning")


def _translates(folder: Path, name: str, source: str) -> bool:
    """Whether its first note, if it has one, has an id that the source has too."""
    try:
        with (folder / name).open("rb") as file:
            note = _FIRST_NOTE.search(file.read(_START_BYTES))
        return not note or bool(note[1] and note[1] in (folder / source).read_bytes())
    except OSError:
        return True  # `check` tells of that.
