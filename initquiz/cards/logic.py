"""A note's `quiz` fence, parsed and checked."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from initquiz.cards import tolerance
from initquiz.cards.parameters import Parameter, parse_parameter, parse_range
from initquiz.cards.tolerance import Tolerance
from initquiz.deck.model import FenceLine, Note
from initquiz.errors import Place, Problem, did_you_mean
from initquiz.expr.evaluate import undefined_name, unknown_function
from initquiz.expr.functions import CONSTANTS, SCALAR_FUNCTIONS
from initquiz.expr.parser import parse
from initquiz.expr.spelling import spell
from initquiz.expr.tokens import normalize
from initquiz.expr.tree import ExpressionError, Node, functions_in, names_in
from initquiz.language import tr, translatable

MAX_LINES = 100
MAX_SYMBOLS = 20
MAX_TRAPS = 20

ANSWER = "answer"

_NAME = re.compile(r"(?!(?:and|or|not)$)[^\W\d]\w*")
_INDEXED = re.compile(r"\b(\w+)\[(-?\w+)\]")
_COMMON_UNITS = {"m", "cm", "mm", "km", "s", "h", "kg", "N", "J", "W", "Pa", "Hz", "V", "K", "mol"}
_LIKELY_KEYS = {
    "answer": translatable("Write 'number:', 'integer:', 'formula:' or 'text:'."),
    "tolerance": translatable("Put it after the answer, as in 'number: 2/n +- 2%'."),
    "hint": translatable("End the closing quote with '> - hint: …'."),
}


class Rule(NamedTuple):
    """An expression, and the line that it stands on."""

    node: Node
    place: Place
    name: str = ""
    tolerance: Tolerance | None = None


class Symbol(NamedTuple):
    spellings: tuple[str, ...]
    low: float
    high: float

    @property
    def name(self) -> str:
        return self.spellings[0]


@dataclass(slots=True)
class Logic:
    parameters: list[Parameter] = field(default_factory=list)
    lets: list[Rule] = field(default_factory=list)
    requires: list[Rule] = field(default_factory=list)
    number: Rule | None = None
    formula: Rule | None = None
    texts: list[str] = field(default_factory=list)
    unit: str = ""
    symbols: list[Symbol] = field(default_factory=list)
    traps: list[Rule] = field(default_factory=list)
    samples: list[Rule] = field(default_factory=list)
    measure: Rule | None = None
    demo: Rule | None = None
    # Also the names on lines that fail, so that one fault is not reported again at each use.
    declared: set[str] = field(default_factory=set)

    @property
    def parameter_names(self) -> list[str]:
        return [name for parameter in self.parameters for name in parameter.names]

    @property
    def value_names(self) -> set[str]:
        """The names that have a number in every variant."""
        derived = {let.name for let in self.lets if let.name not in self.symbolic_names}
        return {*self.parameter_names, *derived, *([ANSWER] if self.number else [])}

    @property
    def array_names(self) -> set[str]:
        return {sample.name for sample in self.samples}

    @property
    def symbolic_names(self) -> set[str]:
        """The symbols, and whatever is derived from them."""
        names = {symbol.name for symbol in self.symbols}
        for let in self.lets if names else ():
            if names_in(let.node) & names:
                names.add(let.name)
        return names

    def inputs_of(self, node: Node) -> set[str]:
        """Every name that `node` depends on, directly or through a `let`."""
        names = names_in(node)
        for let in reversed(self.lets):
            if let.name in names:
                names |= names_in(let.node)
        return names

    def written(self, rule: Rule) -> str:
        """A rule with the `let`s that it rests on, in one spelling however it was typed."""
        inputs = self.inputs_of(rule.node)
        lets = (f"{let.name} = {spell(let.node)}" for let in self.lets if let.name in inputs)
        return "; ".join([*lets, spell(rule.node)])


NO_LOGIC = Logic()


def compile_logic(note: Note, problems: list[Problem]) -> Logic:
    """Parse the fence, and add each of its faults to `problems`."""
    if not note.fence:
        return NO_LOGIC
    if len(note.fence) > MAX_LINES:
        message = tr("A quiz fence has at most {limit} lines.", limit=MAX_LINES)
        problems.append(Problem(note.place, message))
        return NO_LOGIC
    builder = _Builder(note.place.file)
    for line in note.fence:
        try:
            builder.add(line)
        except ExpressionError as error:
            problems.append(Problem(Place(note.place.file, line.line), str(error)))
    problems += _undefined(builder.logic)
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
            every = tr("Use one of: {names}.", names=", ".join(self._readers))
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
        answers = (text.strip() for text in re.split(r"(?<!\\)\|", line.value))
        self.logic.texts += [text.replace("\\|", "|") for text in answers if text]

    def _trap(self, line: FenceLine) -> None:
        if not re.fullmatch(r"[\w-]+", line.name):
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


def _undefined(logic: Logic) -> list[Problem]:
    """The names and functions in the scalar rules that have no meaning there."""
    declared = logic.declared
    scalars = declared - logic.array_names - {let.name for let in logic.lets} - {ANSWER}
    # A symbol's other spellings are for learners.
    scalars -= {spelling for symbol in logic.symbols for spelling in symbol.spellings[1:]}
    problems = []
    for let in logic.lets:
        problems += rule_problems(let, scalars)
        scalars.add(let.name)
    numeric = scalars - logic.symbolic_names
    answer = declared & {ANSWER}
    if logic.formula:
        problems += rule_problems(logic.formula, scalars, tr("Declare it, as in 'symbol x: 1..9'."))
    if logic.number:
        problems += rule_problems(logic.number, numeric, _remedy_for_a_unit(logic.number, logic))
    scopes = [(rule, numeric | answer) for rule in logic.requires]
    scopes += [(rule, scalars if logic.symbols else numeric | answer) for rule in logic.traps]
    return problems + [p for rule, scope in scopes for p in rule_problems(rule, scope)]


def _remedy_for_a_unit(number: Rule, logic: Logic) -> str:
    """In `number: v*t m`, the name that is not defined may be a unit."""
    if logic.unit or names_in(number.node) - logic.declared - CONSTANTS.keys() - _COMMON_UNITS:
        return ""
    return tr("Declare it with 'vary' or 'let'. A unit has a line of its own, as in 'unit: m/s'.")


def rule_problems(rule: Rule, names: set[str], remedy: str = "") -> list[Problem]:
    undefined = sorted(names_in(rule.node) - names - CONSTANTS.keys())
    unknown = sorted(functions_in(rule.node) - SCALAR_FUNCTIONS.keys())
    messages = [undefined_name(name, names, remedy) for name in undefined]
    messages += [unknown_function(name, SCALAR_FUNCTIONS) for name in unknown]
    return [Problem(rule.place, message) for message in messages]
