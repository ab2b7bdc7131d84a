"""What a card's expression can stand for: a number, or an array as nested tuples.

Tuples are frozen, compare by value and need no numpy.
"""

from collections.abc import Callable, Iterator, Sequence

from initquiz.expr.spelling import rounded
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr

Value = float | tuple["Value", ...]

MAX_ENTRIES = 1000

Show = Callable[[float], str]


def shape_of(value: Value) -> tuple[int, ...]:
    return (len(value), *shape_of(value[0])) if isinstance(value, tuple) else ()


def entries_of(value: Value) -> Iterator[float]:
    """Row by row. A number is its own only entry."""
    if isinstance(value, tuple):
        for row in value:
            yield from entries_of(row)
    else:
        yield value


def with_each(function: Callable[[float], float], value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(with_each(function, row) for row in value)
    return function(value)


def as_prose(value: Value, show: Show = rounded) -> str:
    """1, 2 for a vector, and 1, 2; 3, 4 for a matrix."""
    if not isinstance(value, tuple):
        return show(value)
    if (axes := len(shape_of(value))) > 2:
        return as_code(value, show)
    return (", " if axes == 1 else "; ").join(as_prose(row, show) for row in value)


def as_code(value: Value, show: Show = rounded) -> str:
    if not isinstance(value, tuple):
        return show(value)
    return f"[{', '.join(as_code(row, show) for row in value)}]"


def as_matrix(array: tuple[Value, ...], show: Show) -> str:
    """As LaTeX, in which a vector is a column. `show` gives LaTeX too."""

    def cell(entry: Value) -> str:
        return as_matrix(entry, show) if isinstance(entry, tuple) else show(entry)

    rows = (" & ".join(map(cell, row)) if isinstance(row, tuple) else show(row) for row in array)
    return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"


def spell_shape(shape: Sequence[int]) -> str:
    return "×".join(f"{size:.9g}" for size in shape) or "1"


def too_many_entries(shape: Sequence[int], limit: int = MAX_ENTRIES) -> ExpressionError:
    return ExpressionError(
        tr(
            "An array of {shape} is too large. Keep it to {limit} values.",
            shape=spell_shape(shape),
            limit=f"{limit:,}",
        )
    )
