"""Between a form's controls and a response, which is one line of text."""

from collections.abc import Sequence

from initquiz.cards.question import Field
from initquiz.cards.shapes import UNMATCHED, Arrange, Pick


def response_from(field: Field, values: Sequence[str]) -> str:
    """Empty if nothing was typed or chosen."""
    lines = [" ".join(value.splitlines()).strip() for value in values]
    if field.rows_to_match and any(lines):
        lines = [line or UNMATCHED for line in lines]
    return " ".join(filter(None, lines))


def chosen_in(field: Field, response: str) -> Sequence[int | None]:
    """The options that are picked, or the one at each place."""
    return field.shape.chosen_in(response) if isinstance(field.shape, Pick | Arrange) else ()
