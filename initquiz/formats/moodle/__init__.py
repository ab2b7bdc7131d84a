"""Moodle XML, and what it shares with GIFT: Moodle's questions, to and from our notes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from initquiz.formats.format import Export, Format, Loss, ReadOptions, Source
from initquiz.formats.text import read_start


def _recognize(path: Path, options: ReadOptions) -> float:
    text = read_start(path, options.encoding)
    return 1.0 if text.lstrip().startswith("<") and re.search(r"<quiz[\s/>]", text) else 0.0


@contextmanager
def _read(path: Path, options: ReadOptions) -> Iterator[Source]:
    from initquiz.formats.bank.importing import source_of
    from initquiz.formats.moodle.xml_reading import read_questions

    yield source_of(list(read_questions(path, options.encoding)))


def _write(export: Export, path: Path) -> list[Loss]:
    from initquiz.formats.bank.exporting import bank_of
    from initquiz.formats.moodle.xml_writing import lines_of

    losses: list[Loss] = []
    with path.open("w", encoding="utf-8", newline="\n") as file:
        lines = lines_of(bank_of(export, ("cloze", "ordering"), losses))
        file.writelines(f"{line}\n" for line in lines)
    return losses


FORMAT = Format("moodle-xml", (".xml",), _recognize, _read, _write)
