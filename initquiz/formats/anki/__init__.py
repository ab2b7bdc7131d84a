"""Anki's packages, .apkg and .colpkg, and the collection of a profile."""

from pathlib import Path

from initquiz.formats.anki.opening import recognize
from initquiz.formats.anki.reading import read
from initquiz.formats.format import Export, Format, Loss


def _write(export: Export, path: Path) -> list[Loss]:
    from initquiz.formats.anki.writing import write  # Importing needs none of its libraries.

    return write(export, path)


FORMAT = Format("anki", (".apkg", ".colpkg"), recognize, read, _write)
