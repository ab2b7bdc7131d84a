"""A card's values and samples, in which expressions are evaluated."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from initquiz.expr.evaluate import evaluate_with
from initquiz.expr.tree import (
    Call,
    ExpressionError,
    Name,
    Node,
    functions_in,
    names_in,
    names_through,
    walk,
)
from initquiz.expr.values import Value, words_in
from initquiz.lab.arrays import descent
from initquiz.lab.arrays.arguments import Context, Generator
from initquiz.lab.arrays.calls import RANDOM, WORDS, Operand, apply, as_array, usage
from initquiz.lab.limits import MAX_WORK, Array, Budget, NegativeSpreadError
from initquiz.language import tr

Samples = Sequence[tuple[str, Node]]
# What a line of code gives is too large for tuples.
Values = Mapping[str, Value | Array]

_PER_TERM = 2_000  # The work of walking an expression, for each number, name and sign.


def names_behind(node: Node, samples: Samples) -> set[str]:
    """Every name that `node` uses, directly or through a sample."""
    return names_through(names_in(node), samples)


def seed_for(seed: int, name: str) -> int:
    """A stream of its own for each name, so that adding a sample changes no other."""
    return int.from_bytes(hashlib.sha256(f"{seed}:{name}".encode()).digest()[:8])


def in_the_sample(name: str, problem: str) -> str:
    return tr("In the sample '{name}': {problem}", name=name, problem=problem)


class Workspace:
    def __init__(
        self,
        samples: Samples,
        values: Values,
        seed: int,
        work: float = MAX_WORK,
        rng: Generator | None = None,
        *,
        hides_noise: bool = False,
    ) -> None:
        self.budget = Budget(work)
        self._samples = samples
        self._seed = seed
        self._values: dict[str, Operand] = {**WORDS, **{k: _operand(v) for k, v in values.items()}}
        self._drawn: set[str] = set()
        self._context = Context(rng or self._context_for("").rng, self.budget, hides_noise)

    def word_for(self, name: str) -> str:
        """The card's word by this name, or else the name itself."""
        value = self._values.get(name)
        return value if isinstance(value, str) else name

    def evaluate(self, node: Node, words: Iterable[str] = ()) -> Operand:
        """The value of `node`, in which each of `words` stands for itself."""
        needed = names_behind(node, self._samples) - self._drawn
        for name, definition in self._samples:
            if name in needed:
                self._values[name] = self._sample(name, definition, self._values)
                self._drawn.add(name)
        values = self._values | {word: word for word in words}
        return self._value(node, self._context, values)

    def _sample(self, name: str, definition: Node, values: Mapping[str, Operand]) -> Operand:
        try:
            return self._value(definition, self._context_for(name), values)
        except NegativeSpreadError:
            raise
        except ExpressionError as error:
            raise ExpressionError(in_the_sample(name, str(error))) from None

    def _value(self, node: Node, context: Context, values: Mapping[str, Operand]) -> Operand:
        call = partial(apply, context)
        if not isinstance(node, Call) or functions_in(node).isdisjoint(descent.FUNCTIONS):
            return evaluate_with(call, node, values)
        # The usual walk would work out a loss once, and hand over only its value.
        losses = [self._loss(node, context, values)] if node.function in descent.FUNCTIONS else []
        arguments = [self._value(each, context, values) for each in node.arguments[len(losses) :]]
        keywords = {key: self._value(each, context, values) for key, each in node.keywords}
        return call(node.function, arguments, keywords, *losses)

    def _loss(self, call: Call, context: Context, values: Mapping[str, Operand]) -> descent.Loss:
        """The call's first argument, as a function of the name that is its second."""
        if len(call.arguments) < 2 or not isinstance(call.arguments[1], Name):
            raise ExpressionError(
                tr("Write {usage}, with a name in second place.", usage=usage(call.function))
            )
        node, variable = call.arguments[0], call.arguments[1].name
        if not functions_in(node).isdisjoint(RANDOM):
            raise ExpressionError(
                tr(
                    "'{name}' needs the same draws each time. Put them in a sample.",
                    name=call.function,
                )
            )
        self._pay_to_walk(node, *(definition for _, definition in self._samples))
        between = _samples_between(variable, node, self._samples)

        def loss(value: Array) -> Array:
            self._pay_to_walk(node, *(definition for _, definition in between))
            changed = {**values, variable: value if value.ndim else float(value)}
            for name, definition in between:
                changed[name] = self._sample(name, definition, changed)
            return as_array(self._value(node, context, changed))

        return loss

    def _pay_to_walk(self, *nodes: Node) -> None:
        self.budget.spend(_PER_TERM * sum(1 for node in nodes for _ in walk(node)))

    def _context_for(self, name: str) -> Context:
        return Context(np.random.default_rng(seed_for(self._seed, name)), self.budget)


def _samples_between(variable: str, node: Node, samples: Samples) -> Samples:
    """Those that `node` rests on, and that change with the variable."""
    behind, changing = names_behind(node, samples), {variable}
    between = []
    for name, definition in samples:
        if name in behind and name != variable and not changing.isdisjoint(names_in(definition)):
            changing.add(name)
            between.append((name, definition))
    return between


def _operand(value: Value | Array) -> Operand:
    if isinstance(value, tuple) and (words := words_in(value)):
        return next(iter(words))  # Whatever is done with a list of words is refused as for one.
    if isinstance(value, tuple | np.ndarray):
        return np.asarray(value, dtype=float)
    return value if isinstance(value, str) else float(value)
