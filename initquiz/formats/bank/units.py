"""The line of a question that names its unit, since Moodle shows none that is optional."""

import re
from html import escape, unescape

from initquiz.formats.bank.filters import unfiltered
from initquiz.formats.bank.question import BankQuestion, Unit
from initquiz.language import tr

_LONGEST_UNIT = 50  # Moodle's import fails on a longer one.
_LINE = re.compile(r'<p class="answer-unit">[^<]*<b>([^<]+)</b>[^<]*</p>\Z')


def with_unit(question: BankQuestion, unit: str) -> BankQuestion:
    if not unit:
        return question
    words = tr("Answer in {unit}.", unit=f"<b>{escape(unit, quote=False)}</b>")
    line = unfiltered(f'<p class="answer-unit">{words}</p>')
    return question._replace(
        text=question.text._replace(text=question.text.text + line),
        units=(Unit(unit),) if len(unit) <= _LONGEST_UNIT else (),
    )


def without_unit_line(question: BankQuestion) -> BankQuestion:
    """What `with_unit` wrote is the unit again, also where the format has none."""
    line = _LINE.search(question.text.text) if question.type == "numerical" else None
    if line is None:
        return question
    return question._replace(
        text=question.text._replace(text=question.text.text[: line.start()]),
        units=question.units or (Unit(unescape(line[1])),),
    )
