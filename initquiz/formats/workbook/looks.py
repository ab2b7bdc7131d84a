"""What a sheet shows beyond the bare values, which are all that python-calamine gives."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape

MAX_CELLS = 10_000_000  # Empty ones count, since python-calamine holds them too.

Cell = tuple[int, int]  # Its row and its column, from 0.


@dataclass
class Formatting:
    texts: dict[Cell, str] = field(default_factory=dict)  # Such as "25%" for 0.25.
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)  # Opposite corners.
    uncomputed: set[Cell] = field(default_factory=set)  # Formulas that were saved with no result.
    height: int = 0  # Up to the last cell that holds something.
    width: int = 0

    @property
    def cells(self) -> int:
        return self.height * self.width

    def extend_to(self, cell: Cell) -> None:
        self.height, self.width = max(self.height, cell[0] + 1), max(self.width, cell[1] + 1)


def with_scripts(runs: Iterable[tuple[str, str]]) -> str:
    """HTML for pieces of text, each with "sub", "sup" or no tag. Bare, 10² would read 102."""
    pieces = ((tag, escape(text, quote=False).replace("\n", "<br>")) for tag, text in runs)
    return "".join(f"<{tag}>{html}</{tag}>" if tag else html for tag, html in pieces)
