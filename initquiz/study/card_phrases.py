"""What is said of a card as it is asked and answered, in the app and in the browser."""

from collections.abc import Sequence

from initquiz.cards.question import Field
from initquiz.cards.shapes import Arrange
from initquiz.cards.verdict import Mark, RowMark
from initquiz.errors import UserError
from initquiz.expr.spelling import exact, rounded
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.schedule.model import Rating
from initquiz.study import phrases
from initquiz.study.review.view import ShownCard


def status_of(card: ShownCard, mode: str) -> str:
    """Empty for an ordinary review."""
    if card.is_retry:
        return tr("unrated")
    if mode != "review":
        return tr("drill") if mode == "drill" else tr("test")
    return phrases.state_name(card.memory) if card.memory.state != "review" else ""


def way_on(card: ShownCard) -> str:
    """What Enter does."""
    if not card.working.is_finished:
        return tr("Show the answer") if card.working.question.is_self_rated else tr("Check")
    if card.suggested is None or card.intervals is None:
        return tr("Next")
    return tr("Next ({rating})", rating=phrases.rating_name(card.suggested))


def why_alike(card: ShownCard) -> str:
    """Why Hard, Good and Easy give one interval. Empty if it is not for any help."""
    reasons = {
        "miss": tr("same after a miss"),
        "hint": tr("same after a hint"),
        "earlier": tr("same on a repeat"),
    }
    passes = {days for rating, days in (card.intervals or {}).items() if rating != Rating.AGAIN}
    return reasons[card.help] if card.help and len(passes) == 1 else ""


def echo_of(field: Field, response: str) -> str:
    """How what is being typed is read."""
    try:
        return field.typed.echo(response) if field.typed and response else ""
    except UserError:
        return "…"  # Half-typed. Why it cannot be read is said on Enter.


def as_given(mark: Mark) -> str:
    """What was typed, with its value if it took any working out."""
    if isinstance(mark.value, float) and exact(mark.value) != mark.read_as:
        return f"{mark.read_as} = {rounded(mark.value)}"
    return mark.read_as


def instead(shape: Arrange, rows: Sequence[RowMark], place: int) -> str:
    """What the learner did at one place, if it was something else."""
    given, right = rows[place]
    if right or given is None:
        return ""
    if shape.prompts:
        return tr("you chose {item}", item=plain(shape.items[given]))
    order = [row.given for row in rows]
    if shape.solution[place] not in order:
        return tr("you left it out")
    return tr("you put it at {place}", place=order.index(shape.solution[place]) + 1)
