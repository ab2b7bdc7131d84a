"""An Aiken file to its questions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from initquiz.errors import Place
from initquiz.formats.bank.question import (
    FULL,
    BankAnswer,
    BankQuestion,
    Prose,
    place_of,
    refuse_a_larger_bank,
)
from initquiz.formats.format import Loss, line_name
from initquiz.language import tr

OPTION = re.compile(r"([A-Za-z])[.)]\s+(.*)")
KEY = re.compile(r"(?i:ANSWER)\s*[:：]\s*(?:([A-Za-z]\b(?:\s*,\s*[A-Za-z]\b)*)|$)")


@dataclass
class _Block:
    line: int = 0
    stem: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)


def read_questions(text: str, file: str, losses: list[Loss]) -> Iterator[BankQuestion | Loss]:
    for number, block in enumerate(_blocks(text), 1):
        refuse_a_larger_bank(number, Place(file, block.line))
        where = place_of(number, block.line)
        stem = "\n".join(block.stem).strip()
        if number == 1 and block.options and "\n\n" in stem:  # It has the file's title above it.
            stem = stem.partition("\n\n")[2]
            losses.append(Loss(line_name(block.line), tr("This text is in no card.")))
        places = [ord(key) - ord("A") for key in block.keys]
        if len(block.options) < 2:
            yield Loss(where, tr("It has fewer than two options."))
        elif not places or max(places) >= len(block.options):
            yield Loss(where, tr("It has no ANSWER line that names one of its options."))
        else:
            if [block.labels[place] for place in places] != block.keys:
                reason = tr("Its letters are out of order. The key goes by position, as in Moodle.")
                losses.append(Loss(where, reason))
            yield _question(stem, block.options, set(places))._replace(where=where)


def _question(stem: str, options: list[str], keys: set[int]) -> BankQuestion:
    share = FULL / len(keys)
    answers = (
        BankAnswer(Prose(option, "plain"), share if place in keys else -share)
        for place, option in enumerate(options)
    )
    return BankQuestion("multichoice", Prose(stem, "plain"), tuple(answers), single=len(keys) == 1)


def _blocks(text: str) -> Iterator[_Block]:
    """A block ends at its key or, if that was forgotten, where the options start again."""
    block = _Block()
    # The lines since the last label. What follows shows whether they are a stem or go on an option.
    loose: list[str] = []
    first_loose = 0
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        option, key = OPTION.fullmatch(line), KEY.match(line)
        if option and option[1] in "Aa" and (loose or block.options):
            if block.options:
                yield block
            block = _Block(first_loose if loose else number, loose, ["A"], [option[2]])
        elif option and block.options:
            _continue(block, loose)
            block.labels.append(option[1].upper())
            block.options.append(option[2])
        elif key:
            _continue(block, loose)
            block.line = block.line or (first_loose if loose else number)
            block.keys = re.findall("[A-Z]", (key[1] or "").upper())
            yield block
            block = _Block()
        elif line or loose:
            first_loose = first_loose if loose else number
            loose.append(line)
            continue
        loose = []
    if block.options or loose:
        yield block if block.options else _Block(first_loose, loose)


def _continue(block: _Block, lines: list[str]) -> None:
    if block.options and lines:
        block.options[-1] = "\n".join([block.options[-1], *lines]).strip()
