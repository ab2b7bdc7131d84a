"""A card's values and samples, in which expressions are evaluated."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from initquiz.expr.evaluate import evaluate_with
from initquiz.expr.tree import ExpressionError, Node, names_in, names_through
from initquiz.expr.values import Value, words_in
from initquiz.lab.arrays.arguments import Context, Generator
from initquiz.lab.arrays.calls import WORDS, Operand, apply
from initquiz.lab.limits import MAX_WORK, Array, Budget, NegativeSpreadError
from initquiz.language import tr

Samples = Sequence[tuple[str, Node]]
# What a line of code gives is too large for tuples.
Values = Mapping[str, Value | Array]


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
    ) -> None:
        self.budget = Budget(work)
        self._samples = samples
        self._seed = seed
        self._values: dict[str, Operand] = {**WORDS, **{k: _operand(v) for k, v in values.items()}}
        self._drawn: set[str] = set()
        self._context = Context(rng, self.budget) if rng else self._context_for("")

    def word_for(self, name: str) -> str:
        """The card's word by this name, or else the name itself."""
        value = self._values.get(name)
        return value if isinstance(value, str) else name

    def evaluate(self, node: Node, words: Iterable[str] = ()) -> Operand:
        """The value of `node`, in which each of `words` stands for itself."""
        needed = names_behind(node, self._samples) - self._drawn
        for name, definition in self._samples:
            if name in needed:
                self._draw(name, definition)
        values = self._values | {word: word for word in words}
        return evaluate_with(partial(apply, self._context), node, values)

    def _draw(self, name: str, definition: Node) -> None:
        call = partial(apply, self._context_for(name))
        try:
            self._values[name] = evaluate_with(call, definition, self._values)
        except NegativeSpreadError:
            raise
        except ExpressionError as error:
            raise ExpressionError(in_the_sample(name, str(error))) from None
        self._drawn.add(name)

    def _context_for(self, name: str) -> Context:
        return Context(np.random.default_rng(seed_for(self._seed, name)), self.budget)


def _operand(value: Value | Array) -> Operand:
    if isinstance(value, tuple) and (words := words_in(value)):
        return next(iter(words))  # Whatever is done with a list of words is refused as for one.
    if isinstance(value, tuple | np.ndarray):
        return np.asarray(value, dtype=float)
    return value if isinstance(value, str) else float(value)
