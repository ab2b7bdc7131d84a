"""The variables of a calculated question: their names, their values and their place in its text."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from html import unescape
from typing import cast
from urllib.parse import quote

from initquiz.cards.logic import ANSWER
from initquiz.cards.parameters import draw, parse_parameter
from initquiz.cards.placeholders import Placeholder
from initquiz.deck.model import FenceLine
from initquiz.expr.evaluate import evaluate, value_at
from initquiz.expr.spelling import exact, spell
from initquiz.expr.tokens import normalize
from initquiz.expr.tree import Node, names_in
from initquiz.formats.bank.formulas import translate
from initquiz.formats.bank.question import Dataset, UnsupportedError, read_number
from initquiz.formats.stand_ins import MOODLE_VARIABLES, Held
from initquiz.language import tr

Row = Mapping[str, float]

_MAX_VARIABLES = 70
_MAX_VARIANTS = 1000  # Moodle's editor stops at 100.
_TRIAL_DRAWS = 30
_RESERVED = (ANSWER, "and", "or", "not", "pi")
_WILDCARD = re.compile(r"\{=(?P<formula>(?>[^{}]|\{[^{}]*\})++)\}|\{(?P<name>[^{}]+)\}")


class Variables:
    """A question with no datasets has one variant, in which nothing varies."""

    def __init__(self, datasets: Sequence[Dataset], lose: Callable[[str], None]) -> None:
        if len(datasets) > _MAX_VARIABLES:
            raise UnsupportedError(tr("It has more than {limit} variables.", limit=_MAX_VARIABLES))
        self._lose = lose
        self._names = _our_names([dataset.name for dataset in datasets])
        self._datasets = {self._names[dataset.name]: dataset for dataset in datasets}
        self._used: set[str] = set()
        self._placeholders: Held[str] = Held(MOODLE_VARIABLES)
        self.are_stored = all(dataset.items for dataset in datasets)
        self.rows = self._stored_rows() if self.are_stored else self._drawn_rows()

    def formula(self, text: str) -> Node:
        """A formula that has a value in every variant that is left."""
        node = translate(text, self._names)
        self._used |= names_in(node)
        rows = [row for row in self.rows if value_at(node, row) is not None]
        if not rows:
            raise UnsupportedError(tr("The formula '{text}' has no value.", text=spell(node)[:80]))
        self.keep(rows, tr("The variants in which a formula has no value are left out."))
        return node

    def keep(self, rows: list[Row], reason: str) -> None:
        if len(rows) < len(self.rows):
            self._lose(reason)
        self.rows = rows

    def hold(self, text: str, shown_as: str = "") -> str:
        """`text` with stand-ins for its {a} and {=formula}. Other braces, such as TeX's, stay."""

        def held(match: re.Match[str]) -> str:
            if match["formula"]:
                formula = unescape(re.sub(r"</?[A-Za-z]+(?:\s[^<>]*)?>", "", match["formula"]))
                node = self.formula(formula)
                if not names_in(node) & self._used:
                    return Placeholder(node, shown_as).digits(evaluate(node, {}))
                inside = spell(node) + (f":{shown_as}" if shown_as else "")
            elif match["name"] in self._names:
                inside = self._names[match["name"]]
                self._used.add(inside)
            else:
                return match[0]
            return self._placeholders.stand_in(f"@{{{inside}}}")

        return _WILDCARD.sub(held, self._placeholders.cleared(text))

    def release(self, markdown: str) -> str:
        """Put placeholders where the stand-ins are, which in an address are percent-encoded."""
        for bracket in MOODLE_VARIABLES:
            markdown = markdown.replace(quote(bracket), bracket)
        return self._placeholders.restored(markdown)

    def fence(self) -> list[FenceLine]:
        """The lines that draw whichever variables have been used."""
        names = [name for name in self._datasets if name in self._used]
        if not names:
            return []
        if not self.are_stored:
            self._lose(tr("It has no stored values, so they are drawn from its ranges."))
            return [FenceLine("vary", name, _range(self._datasets[name])) for name in names]
        rows = dict.fromkeys(", ".join(exact(row[name]) for name in names) for row in self.rows)
        listed = rows if len(names) == 1 else (f"({row})" for row in rows)
        return [FenceLine("vary", ", ".join(names), ", ".join(listed))]

    def _stored_rows(self) -> list[Row]:
        """Variant n has item n of every variable."""
        if not self._datasets:
            return [{}]
        numbers = set.intersection(*(set(dataset.items) for dataset in self._datasets.values()))
        if not numbers:
            raise UnsupportedError(tr("Its variables have no variant in common."))
        if len(numbers) > _MAX_VARIANTS:
            self._lose(tr("Only its first {limit} variants are kept.", limit=_MAX_VARIANTS))
        return [
            {name: float(read_number(data.items[number])) for name, data in self._datasets.items()}
            for number in sorted(numbers)[:_MAX_VARIANTS]
        ]

    def _drawn_rows(self) -> list[Row]:
        ranges = [parse_parameter((name,), _range(data)) for name, data in self._datasets.items()]
        drawn = [draw(ranges, seed, 0) for seed in range(_TRIAL_DRAWS)]
        ends = (each.values(index, {}) for each in ranges for index in (0, each.size - 1))
        return cast(list[Row], [*drawn, *(drawn[0] | end for end in ends)])


def _our_names(theirs: Sequence[str]) -> dict[str, str]:
    """Moodle allows names that we do not, such as `x-1` and `answer`."""
    names: dict[str, str] = {}
    for original in theirs:
        name = re.sub(r"\W+", "_", normalize(original[:100]).strip())
        name = name if re.match(r"[^\W\d]", name) else f"x{name}"
        while name in _RESERVED or name in names.values():
            name += "_"
        names[original] = name
    return names


def _range(dataset: Dataset) -> str:
    if not (dataset.minimum and dataset.maximum):
        raise UnsupportedError(tr("The variable '{name}' has no values.", name=dataset.name))
    low, high = (exact(float(read_number(end))) for end in (dataset.minimum, dataset.maximum))
    return f"{low}..{high} step {Decimal(1).scaleb(-dataset.decimals):f}"
