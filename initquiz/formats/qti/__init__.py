"""QTI 1.2, in which Canvas imports and exports quizzes."""

from contextlib import AbstractContextManager
from pathlib import Path

from initquiz.formats.format import Export, Format, Loss, ReadOptions, Source
from initquiz.formats.qti.package import EXTENSION, recognize


def _read(path: Path, options: ReadOptions) -> AbstractContextManager[Source]:
    from initquiz.formats.qti.reading import read

    return read(path, options)


def _write(export: Export, path: Path) -> list[Loss]:
    from initquiz.formats.qti.writing import write

    return write(export, path)


FORMAT = Format("qti", (EXTENSION,), recognize, _read, _write)
