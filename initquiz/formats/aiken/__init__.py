"""Aiken, Moodle's simplest format: a question, lettered options, and `ANSWER: B`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from initquiz.formats.format import Export, Format, Loss, ReadOptions, Source
from initquiz.formats.text import read_start, read_text

# A quote or a tab after the key would end the cell of a table.
_OPTION_AND_KEY = re.compile(
    r'^[ \t]*[A-Z][.)][ \t].*\n\s*ANSWER *[:：] *[A-Z]\b[^"\t\n]*+\s*$', re.I | re.MULTILINE
)


def _recognize(path: Path, options: ReadOptions) -> float:
    start = read_start(path, options.encoding)
    # A card of a Markdown format may hold a question like this, and that format comes first.
    return 0.75 if _OPTION_AND_KEY.search(start) else 0.0


@contextmanager
def _read(path: Path, options: ReadOptions) -> Iterator[Source]:
    from initquiz.formats.aiken.reading import read_questions
    from initquiz.formats.bank.importing import source_of

    losses: list[Loss] = []
    source = source_of(list(read_questions(read_text(path, options.encoding), path.name, losses)))
    source.losses += losses
    yield source


def _write(export: Export, path: Path) -> list[Loss]:
    from initquiz.formats.aiken.writing import blocks_of

    losses: list[Loss] = []
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{block}\n\n" for block in blocks_of(export, losses))
    return list(dict.fromkeys(losses))


FORMAT = Format("aiken", (".aiken",), _recognize, _read, _write)
