"""A note's `quiz` fence to its logic."""

import re
from collections.abc import Callable, Iterable

from initquiz.cards import tolerance
from initquiz.cards.logic import ANSWER, Logic, Rule, Symbol
from initquiz.cards.parameters import parse_parameter, parse_range
from initquiz.cards.scopes import scope_problems
from initquiz.deck.lists import TRAP_NAME
from initquiz.deck.model import FenceLine, Note
from initquiz.errors import Place, Problem, did_you_mean, one_of
from initquiz.expr.parser import parse
from initquiz.expr.tokens import normalize
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr, translatable

MAX_LINES = 100
MAX_SYMBOLS = 20
MAX_TRAPS = 20


_NAME = re.compile(r"(?!(?:and|or|not)$)[^\W\d]\w*")
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")
_INDEXED = re.compile(r"\b(\w+)\[(-?\w+)\]")
_LIKELY_KEYS = {
    "answer": translatable("Write 'number:', 'integer:', 'formula:' or 'text:'."),
    "tolerance": translatable("Put it after the answer, as in 'number: 2/n +- 2%'."),
    "hint": translatable("End the closing quote with '> - hint: …'."),
}
_NO_LOGIC = Logic()


def compile_logic(note: Note, problems: list[Problem]) -> Logic:
    """Parse the fence, and add each of its faults to `problems`."""
    if not note.fence:
        return _NO_LOGIC
    if len(note.fence) > MAX_LINES:
        message = tr("A quiz fence has at most {limit} lines.", limit=MAX_LINES)
        problems.append(Problem(note.place, message))
        return _NO_LOGIC
    builder = _Builder(note.place.file)
    for line in note.fence:
        try:
            builder.add(line)
        except ExpressionError as error:
            problems.append(Problem(Place(note.place.file, line.line), str(error)))
    problems += scope_problems(builder.logic)
    return builder.logic


class _Builder:
    def __init__(self, file: str) -> None:
        self.logic = Logic()
        self.declared = self.logic.declared
        self._file = file
        self._seen: set[str] = set()
        self._readers: dict[str, Callable[[FenceLine], None]] = {
            "vary": self._vary,
            "require": self._require,
            "let": self._let,
            "number": self._number,
            "integer": self._number,
            "unit": self._unit,
            "symbol": self._symbol,
            "formula": self._formula,
            "text": self._text,
            "trap": self._trap,
            "sample": self._sample,
            "measure": self._measure,
            "demo": self._demo,
        }

    def add(self, line: FenceLine) -> None:
        if line.keyword not in self._readers:
            self.declared.update(re.findall(r"\w+", line.name) or [ANSWER])
            every = one_of(self._readers)
            remedy = did_you_mean(line.keyword, self._readers, otherwise=every)
            remedy = tr(_LIKELY_KEYS[line.keyword]) if line.keyword in _LIKELY_KEYS else remedy
            raise ExpressionError(f"{tr('{key!r} is not a key.', key=line.keyword)} {remedy}")
        named = line.keyword in ("vary", "let", "symbol", "trap", "sample")
        if named != bool(line.name):
            shape = f"{line.keyword} name: …" if named else f"{line.keyword}: …"
            raise ExpressionError(tr("Write this line as '{shape}'.", shape=shape))
        self._readers[line.keyword](line)

    def _vary(self, line: FenceLine) -> None:
        names = self._declare(line.name.split(","))
        self.logic.parameters.append(parse_parameter(names, line.value))

    def _require(self, line: FenceLine) -> None:
        self.logic.requires.append(self._rule(line))

    def _let(self, line: FenceLine) -> None:
        (name,) = self._declare([line.name])
        self.logic.lets.append(self._rule(line._replace(name=name)))

    def _number(self, line: FenceLine) -> None:
        self.declared.add(ANSWER)
        self._once(ANSWER)
        rule = self._rule_with_tolerance(line)
        if line.keyword == "integer":
            if rule.tolerance:
                raise ExpressionError(tr("An integer is exact. For a tolerance, use 'number:'."))
            rule = rule._replace(name="integer", tolerance=tolerance.EXACT)
        self.logic.number = rule

    def _unit(self, line: FenceLine) -> None:
        self._once("unit")
        self.logic.unit = line.value

    def _symbol(self, line: FenceLine) -> None:
        spellings = self._declare(line.name.split("|"))
        if len(self.logic.symbols) == MAX_SYMBOLS:
            raise ExpressionError(tr("A formula has at most {limit} symbols.", limit=MAX_SYMBOLS))
        low, high, _ = parse_range(line.value)
        self.logic.symbols.append(Symbol(spellings, low, high))

    def _formula(self, line: FenceLine) -> None:
        self._once(ANSWER)
        self.logic.formula = self._rule(line)

    def _text(self, line: FenceLine) -> None:
        if not self.logic.texts:
            self._once(ANSWER)
        answers = (text.strip() for text in _UNESCAPED_BAR.split(line.value))
        self.logic.texts += [text.replace("\\|", "|") for text in answers if text]

    def _trap(self, line: FenceLine) -> None:
        if not TRAP_NAME.fullmatch(line.name):
            raise ExpressionError(tr("Name a trap with one word, such as wrong-sign."))
        if len(self.logic.traps) == MAX_TRAPS:
            raise ExpressionError(tr("A note has at most {limit} traps.", limit=MAX_TRAPS))
        self.logic.traps.append(self._rule(line))

    def _sample(self, line: FenceLine) -> None:
        (name,) = self._declare([line.name])
        _refuse_an_index(line)
        self.logic.samples.append(self._rule(line._replace(name=name)))

    def _measure(self, line: FenceLine) -> None:
        self._once("measure")
        _refuse_an_index(line)
        self.logic.measure = self._rule_with_tolerance(line)

    def _demo(self, line: FenceLine) -> None:
        self._once("demo")
        self.logic.demo = self._rule(line)

    def _rule(self, line: FenceLine) -> Rule:
        return Rule(parse(line.value), Place(self._file, line.line), line.name)

    def _rule_with_tolerance(self, line: FenceLine) -> Rule:
        expression, margin = tolerance.split_tolerance(line.value)
        return self._rule(line._replace(value=expression))._replace(tolerance=margin)

    def _once(self, what: str) -> None:
        if what in self._seen:
            raise ExpressionError(tr("A note has one {what}. Remove this line.", what=what))
        self._seen.add(what)

    def _declare(self, written: Iterable[str]) -> tuple[str, ...]:
        names = tuple(normalize(name).strip() for name in written)
        for name in names:
            if not _NAME.fullmatch(name):
                raise ExpressionError(
                    tr("'{name}' cannot be a name. Use letters, digits and '_'.", name=name)
                )
            if name in self.declared or name == ANSWER:
                raise ExpressionError(tr("The name '{name}' is taken. Choose another.", name=name))
            self.declared.add(name)
        return names


def _refuse_an_index(line: FenceLine) -> None:
    if indexed := _INDEXED.search(line.value):
        usage = f"at({indexed[1]}, {indexed[2]})"
        cause = tr("'{text}' cannot be read here.", text=indexed[0])
        raise ExpressionError(f"{cause} {tr('Write {usage}.', usage=usage)}")
