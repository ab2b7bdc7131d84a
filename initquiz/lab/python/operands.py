"""What a line of code works on, and what that costs."""

from collections.abc import Callable, Sequence
from enum import Enum
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from initquiz.expr.tree import ExpressionError
from initquiz.lab.limits import MAX_AXES, PER_VALUE, Budget
from initquiz.language import tr

# A number, array, tuple, list, string, slice, dtype, Namespace or None.
Operand = Any
AnyArray = NDArray[Any]

PER_ITEM = 1000  # Of a tuple or a list.
PER_STEP = 12_000
DTYPES: dict[str, np.dtype[Any]] = {
    name: np.dtype(name)
    for name in ("bool", "int", "int32", "int64", "float", "float32", "float64")
}

_INT64 = range(-(2**63), 2**63)


class Namespace(Enum):
    """Stands for a module or the generator, so that a line never holds the real one."""

    NUMPY = "np"
    RANDOM = "np.random"
    LINALG = "np.linalg"
    MATH = "math"
    GENERATOR = "rng"


class Context(NamedTuple):
    rng: np.random.Generator
    budget: Budget
    # Above 1, a draw is a stack: that many runs along one more axis than any array may have.
    # Whatever goes entry by entry then does all the runs at once.
    runs: int = 1


class Function(NamedTuple):
    run: Callable[..., Operand]  # It takes a Context first, and pays for what it adds.
    is_elementwise: bool = False


class MisfitError(ExpressionError):
    """The line is good numpy, but its arrays do not fit together."""


class NotStackableError(ExpressionError):
    """The line has to be run once for each result."""


def is_stack(value: Operand) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > MAX_AXES


def work_in(value: Operand) -> float:
    """What it costs to go through it once."""
    if isinstance(value, tuple | list):
        return sum(PER_ITEM + work_in(item) for item in value)
    return PER_VALUE * value.size if isinstance(value, np.ndarray) else 0


def allocate(context: Context, shape: Sequence[int], price: float = PER_VALUE) -> None:
    # An empty axis counts as 1, since a sum along it would bring the others to life.
    sizes = [max(size, 1) for size in shape]
    if context.runs > 1 and len(sizes) == MAX_AXES + 1:
        sizes[:2] = [sizes[0] * sizes[1]]
    context.budget.allocate(sizes, price)


def numeric(value: Operand) -> Operand:
    """An array, or one of Python's numbers, which takes the dtype of the arrays that it meets."""
    if type(value) is int and value not in _INT64:
        return float(value)  # numpy would hand it back to Python, beyond any limit.
    return value if type(value) in (int, float, bool) else array_of(value)


def array_of(value: Operand) -> AnyArray:
    array = np.asarray(float(value) if type(value) is int and value not in _INT64 else value)
    if array.dtype.kind not in "biuf":
        raise ExpressionError(tr("A number or an array is needed here."))
    return array


def sizes_of(shape: Operand) -> tuple[int, ...]:
    is_many = isinstance(shape, tuple | list) or np.ndim(shape) == 1
    return tuple(map(index, shape)) if is_many else (index(shape),)


def dtype_of(value: Operand) -> np.dtype[Any] | None:
    if value is None or isinstance(value, np.dtype):
        return value
    if isinstance(value, str) and value in DTYPES:
        return DTYPES[value]
    raise ExpressionError(
        tr("{name} must be one of: {choices}.", name="dtype", choices=", ".join(DTYPES))
    )


def broadcast(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise misfit(*shapes) from None


def misfit(*shapes: tuple[int, ...]) -> MisfitError:
    listed = ", ".join(str(shape) for shape in shapes if shape)
    return MisfitError(tr("These shapes do not fit together: {shapes}.", shapes=listed))
