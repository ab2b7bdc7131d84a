"""A question's `measure:` and `demo:`, run with its own values. numpy is loaded only here."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from initquiz.cards.card import Card, Question
from initquiz.cards.logic import Rule
from initquiz.deck.translation import overlay_of
from initquiz.errors import ProblemError
from initquiz.expr.tree import ExpressionError, Node
from initquiz.lab.chart import Chart
from initquiz.language import current_language


def warm_up() -> None:
    import_module("initquiz.lab.sampling")


def measured(question: Question) -> float | None:
    """The answer as numpy finds it by experiment."""
    if (rule := question.card.logic.measure) is None:
        return None
    from initquiz.lab.sampling import measure

    with _errors_at(rule):
        return measure(_samples(question), rule.node, question.values, question.seed)


def demo_chart(question: Question, yours: float | None = None) -> Chart | None:
    """The card's chart, drawn for the right answer and, if it is given, for the learner's."""
    if (rule := question.card.logic.demo) is None:
        return None
    from initquiz.lab.sampling import demo

    with _errors_at(rule):
        chart = demo(_samples(question), rule.node, question.values, question.seed, yours=yours)
    return _with_translated_names(chart, question.card)


def lab_settings(question: Question) -> tuple[str, dict[str, Any]] | None:
    """The experiment and the arguments that open this demo in the lab."""
    if (rule := question.card.logic.demo) is None:
        return None
    from initquiz.lab.sampling import demo_settings

    with _errors_at(rule):
        return demo_settings(rule.node, question.values, _samples(question), question.seed)


def _with_translated_names(chart: Chart, card: Card) -> Chart:
    """A chart is labelled with its samples' names, which a translation's front matter may give."""
    overlay = overlay_of(card.deck, card.note.place.file, current_language())
    words = overlay.front_matter if overlay else {}
    names = {s.name.replace("_", " "): words.get(s.name.lower()) for s in card.logic.samples}
    title, x_label = (names.get(label) or label for label in (chart.title, chart.x_label))
    return chart._replace(title=title, x_label=x_label)


def _samples(question: Question) -> list[tuple[str, Node]]:
    return [(sample.name, sample.node) for sample in question.card.logic.samples]


@contextmanager
def _errors_at(rule: Rule) -> Iterator[None]:
    try:
        yield
    except ExpressionError as error:
        raise ProblemError(rule.place, str(error)) from None
