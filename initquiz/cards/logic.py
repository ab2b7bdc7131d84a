"""What a note's `quiz` fence says, once it is parsed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from initquiz.cards.parameters import Parameter, ValueList
from initquiz.cards.tolerance import Tolerance
from initquiz.errors import Place, ProblemError
from initquiz.expr.evaluate import evaluate
from initquiz.expr.spelling import spell
from initquiz.expr.tree import ExpressionError, Node, names_in
from initquiz.language import tr

ANSWER = "answer"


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

    def expressions_for(self, values: Mapping[str, float]) -> dict[str, Node]:
        """The parameters among `values` that are shown as they were listed, such as √2."""
        lists = (
            each for each in self.parameters if isinstance(each, ValueList) and each.expressions
        )
        return {
            name: listed.expressions[name, values[name]]
            for listed in lists
            for name in listed.names
            if (name, values[name]) in listed.expressions
        }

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


def value_of(rule: Rule, values: Mapping[str, float]) -> float:
    try:
        return evaluate(rule.node, values)
    except ExpressionError as error:
        raise no_value(rule.place, error) from None


def no_value(place: Place, error: ExpressionError) -> ProblemError:
    remedy = tr("Change the expression, or rule these values out with 'require:'.")
    return ProblemError(place, str(error), remedy)
