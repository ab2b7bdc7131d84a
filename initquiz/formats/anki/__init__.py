"""Anki's packages, .apkg and .colpkg, and the collection of a profile."""

from contextlib import AbstractContextManager
from pathlib import Path

from initquiz.formats.anki.opening import recognize
from initquiz.formats.format import Export, Format, Loss, ReadOptions, Source


def _read(path: Path, options: ReadOptions) -> AbstractContextManager[Source]:
    from initquiz.formats.anki.reading import read

    return read(path, options)


def _write(export: Export, path: Path) -> list[Loss]:
    from initquiz.formats.anki.writing import write  # Importing needs none of its libraries.

    return write(export, path)


FORMAT = Format("anki", (".apkg", ".colpkg"), recognize, _read, _write)
