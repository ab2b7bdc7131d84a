"""GIFT, Moodle's plain-text format. What its questions mean is in the moodle package."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from initquiz.formats.format import Export, Format, Loss, ReadOptions, Source
from initquiz.formats.gift.syntax import CATEGORY, blocks, has_answers
from initquiz.formats.text import read_start, read_text


def _recognize(path: Path, options: ReadOptions) -> float:
    """Its files often end in .txt, as tables do. Their blocks have one pair of braces each."""
    found = [block.text for block in blocks(read_start(path, options.encoding))]
    asking = sum(has_answers(block) and block.count("{") == 1 for block in found)
    marked = sum(block.startswith(("::", CATEGORY)) for block in found)
    if not asking + marked:
        return 0.0
    return 0.95 if 3 * max(asking, marked) >= len(found) else 0.3


@contextmanager
def _read(path: Path, options: ReadOptions) -> Iterator[Source]:
    from initquiz.formats.bank.importing import source_of
    from initquiz.formats.gift.reading import read_questions

    yield source_of(list(read_questions(read_text(path, options.encoding), path.name)))


def _write(export: Export, path: Path) -> list[Loss]:
    from initquiz.formats.bank.exporting import bank_of
    from initquiz.formats.gift.writing import blocks_of

    losses: list[Loss] = []
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{block}\n\n" for block in blocks_of(bank_of(export, (), losses), losses))
    return list(dict.fromkeys(losses))


FORMAT = Format("gift", (".gift",), _recognize, _read, _write)
