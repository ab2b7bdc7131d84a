"""A `figure:` line with its values. Only asking for its chart loads numpy."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from initquiz.cards.logic import ANSWER, Logic, Rule
from initquiz.deck.model import Deck
from initquiz.deck.translation import translated_words
from initquiz.errors import Problem, ProblemError
from initquiz.expr.tree import Call, ExpressionError, Node, names_in, names_through
from initquiz.expr.values import Value
from initquiz.lab.chart import Chart
from initquiz.language import current_language, tr

MAX_FIGURES = 6


@dataclass(frozen=True, slots=True)
class Figure:
    """Equal figures have the same chart."""

    rule: Rule
    samples: tuple[tuple[str, Node], ...]
    values: tuple[tuple[str, Value], ...]  # Only those that it uses.
    seed: int
    deck: Deck = field(compare=False)
    number: int = 0  # From 1, if its question has to tell several apart.
    is_bare: bool = True

    @property
    def label(self) -> str:
        return tr("Figure {number}", number=self.number) if self.number else ""

    @property
    def boxes(self) -> int:
        """How many it has, which is known before it is drawn."""
        node = self.rule.node
        return len(node.arguments) if isinstance(node, Call) and node.function == "box" else 0

    def chart(self) -> Chart:
        """It may take a second. Raises ProblemError if there is nothing to draw."""
        from initquiz.lab.sampling import demo

        try:
            chart = demo(self.samples, self.rule.node, dict(self.values), self.seed)
        except ExpressionError as error:
            raise ProblemError(self.rule.place, str(error)) from None
        if chart.is_empty:
            remedy = tr("Give it finite values, which on a log axis must be above 0.")
            cause = tr("This figure draws nothing.")
            raise ProblemError(self.rule.place, cause, remedy if chart.series else chart.caption)
        chart = with_translated_names(chart, self.rule, self.deck)
        return chart.bare()._replace(title=self.label) if self.is_bare else chart


def figures_of(
    logic: Logic, values: Mapping[str, Value], seed: int, deck: Deck
) -> tuple[Figure, ...]:
    figures = []
    for rule in logic.figures:
        names = _names_used(rule, logic)
        samples = tuple((name, node) for name, node in logic.sample_nodes if name in names)
        used = tuple((name, value) for name, value in values.items() if name in names)
        figures.append(Figure(rule, samples, used, seed, deck, int(rule.name or 0)))
    return tuple(figures)


def number_figures(logic: Logic) -> None:
    """Name a note's figures 1, 2 and so on through all its parts, unless it has just one."""
    fences = [logic, *logic.parts]
    count = sum(len(fence.figures) for fence in fences)
    numbers = map(str, range(1, count + 1))
    for fence in fences if count > 1 else ():
        fence.figures = [rule._replace(name=next(numbers)) for rule in fence.figures]


def answers_given_away(logic: Logic, *, counts_earlier: bool) -> Iterator[Problem]:
    """An exam shows all the parts of a problem at once, so their earlier answers count too."""
    secret = {ANSWER, *logic.answer_names, *(logic.earlier_answers if counts_earlier else ())}
    for rule in logic.figures:
        if names := secret & logic.names_behind(_names_used(rule, logic)):
            message = tr(
                "This figure depends on '{name}', so it gives an answer away.", name=min(names)
            )
            yield Problem(rule.place, message, tr("Draw it from the given values, or use 'demo:'."))


def with_translated_names(chart: Chart, rule: Rule, deck: Deck) -> Chart:
    """A chart is labelled with its arrays' names, which a translation's front matter may give."""
    words = translated_words(deck, rule.place.file, current_language())
    names = {name.replace("_", " "): words.get(name.lower()) for name in names_in(rule.node)}

    def translated(label: str) -> str:
        return names.get(label) or label

    return chart._replace(
        title=translated(chart.title),
        x_label=translated(chart.x_label),
        y_label=translated(chart.y_label),
        series=tuple(each._replace(label=translated(each.label)) for each in chart.series),
    )


def _names_used(rule: Rule, logic: Logic) -> set[str]:
    """Its own, and those of the samples that it needs."""
    return names_through(names_in(rule.node), logic.sample_nodes)
