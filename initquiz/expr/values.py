"""What a card's expression can stand for: a number, a word, or an array as nested tuples.

Tuples are frozen, compare by value and need no numpy.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

from initquiz.expr.spelling import rounded
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr

Value = float | str | tuple["Value", ...]

MAX_ENTRIES = 1000

Show = Callable[[float], str]


def shape_of(value: Value) -> tuple[int, ...]:
    if not isinstance(value, tuple):
        return ()
    return (len(value), *(shape_of(value[0]) if value else ()))


def entries_of(value: Value) -> Iterator[float]:
    """Its numbers, row by row."""
    if isinstance(value, tuple):
        for row in value:
            yield from entries_of(row)
    elif not isinstance(value, str):
        yield value


def holds(condition: Value) -> bool:
    """Of an array, it must hold for every entry."""
    return all(entries_of(condition))


def words_in(value: Value) -> list[str]:
    if isinstance(value, tuple):
        return [word for row in value for word in words_in(row)]
    return [value] if isinstance(value, str) else []


def translated(array: tuple[Value, ...], words: Mapping[str, str]) -> tuple[Value, ...]:
    return tuple(words.get(v.lower(), v) if isinstance(v, str) else v for v in array)


def with_each(function: Callable[[float], float], value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(with_each(function, row) for row in value)
    return value if isinstance(value, str) else function(value)


def as_prose(value: Value, show: Show = rounded) -> str:
    """1, 2 for a vector, and 1, 2; 3, 4 for a matrix."""
    if not isinstance(value, tuple):
        return value if isinstance(value, str) else show(value)
    if (axes := len(shape_of(value))) > 2:
        return as_code(value, show)
    return (", " if axes == 1 else "; ").join(as_prose(row, show) for row in value)


def as_code(value: Value, show: Show = rounded) -> str:
    if not isinstance(value, tuple):
        return f'"{value}"' if isinstance(value, str) else show(value)
    return f"[{', '.join(as_code(row, show) for row in value)}]"


def as_matrix(array: tuple[Value, ...], show: Show) -> str:
    """As LaTeX, in which a vector is a column. `show` gives LaTeX too."""

    def cell(entry: Value) -> str:
        return as_matrix(entry, show) if isinstance(entry, tuple) else as_prose(entry, show)

    rows = (" & ".join(map(cell, row)) if isinstance(row, tuple) else cell(row) for row in array)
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
