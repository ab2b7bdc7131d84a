"""Runs what needs numpy: a card's samples, measurement and demo, and a lesson's experiment."""

from collections.abc import Iterator, Sequence

from initquiz.cards.logic import ANSWER, Logic, Rule
from initquiz.cards.question import Field
from initquiz.deck.blocks import Block
from initquiz.deck.model import Topic
from initquiz.errors import Problem, ProblemError, UserError
from initquiz.expr.evaluate import undefined_name
from initquiz.expr.functions import CONSTANTS
from initquiz.expr.tree import Call, ExpressionError, Name, names_in
from initquiz.lab.catalogue import find_experiment
from initquiz.study import experiments
from initquiz.study.authoring.check.agreement import agreement_problems, spread_over
from initquiz.study.authoring.check.code import failing_lines, misgraded_lines
from initquiz.study.authoring.check.variants import with_values


def needs_numpy(logic: Logic) -> bool:
    return bool(logic.samples or logic.measure or logic.verifications or logic.demo or logic.code)


def experiment_problems(fields: Sequence[Field]) -> list[Problem]:
    """What is wrong with the samples, the measurement and the demo of these variants of a card."""
    logic = fields[0].card.logic
    if undefined := list(_undefined_names(logic)):
        return undefined
    spread = spread_over(fields)
    if logic.code and (failures := failing_lines(fields)):
        return _blaming_samples(failures, spread)
    problems = list(misgraded_lines(fields)) if logic.code else []
    problems += _demo_problems(logic.demo, spread) if logic.demo else ()
    problems += agreement_problems(fields)
    rules = filter(None, [logic.measure, logic.demo, *logic.verifications, *logic.samples])
    unused = logic.sample_names.difference(*(names_in(rule.node) for rule in rules))
    return _blaming_samples(problems, spread) if problems or unused else []


def _blaming_samples(problems: list[Problem], fields: Sequence[Field]) -> list[Problem]:
    from initquiz.lab.arrays.workspace import in_the_sample

    if broken := _broken_sample(fields):
        # The lines that fail only through this sample are not to blame.
        name, problem = broken
        blamed = in_the_sample(name, "").strip()
        others = (other for other in problems if other.message != problem.message)
        return [problem, *(other for other in others if blamed not in other.message)]
    return problems


def lab_problems(topic: Topic, block: Block) -> list[Problem]:
    if not topic.lab:
        return []
    name, *assignments = topic.lab.split()
    try:
        experiment = find_experiment(name)
        experiment.complete(experiment.parse(assignments))
    except UserError as error:
        return [Problem(topic.place._replace(line=block.line_of("<!--")), str(error))]
    return []


def _undefined_names(logic: Logic) -> Iterator[Problem]:
    """In the samples and the measurement. A demo has words of its own, such as `scheme=he`."""
    from initquiz.lab.arrays.calls import WORDS

    known = logic.value_names | CONSTANTS.keys() | WORDS.keys()
    known |= {ANSWER} if logic.code else set()

    def undefined_in(rule: Rule) -> list[Problem]:
        names = sorted(names_in(rule.node) - known)
        return [Problem(rule.place, undefined_name(name, known)) for name in names]

    for rule in filter(None, [*logic.samples, logic.measure]):
        yield from undefined_in(rule)
        known.add(rule.name)
    known |= {ANSWER} if logic.formula_rule else set()
    for rule in logic.verifications:
        yield from undefined_in(rule)


def _broken_sample(fields: Sequence[Field]) -> tuple[str, Problem] | None:
    from initquiz.lab.sampling import measure

    rules = fields[0].card.logic.samples
    samples = [(rule.name, rule.node) for rule in rules]
    for rule in rules:
        for field in fields[:2]:
            try:
                values = experiments.values_for(rule, field)
                measure(samples, Call("size", (Name(rule.name),)), values, field.seed)
            except ExpressionError as error:
                return rule.name, with_values(Problem(rule.place, str(error)), field.drawn)
    return None


def _demo_problems(rule: Rule, fields: Sequence[Field]) -> Iterator[Problem]:
    """Draw one chart, and any other whose arguments give cause for doubt."""
    for index, field in enumerate(fields):
        try:
            if index > 0 and _is_surely_drawable(rule, field, is_extreme=index == 1):
                continue
            chart = experiments.demo_chart(field)
            if chart and not chart.series:
                raise ProblemError(rule.place, chart.caption)
        except ProblemError as error:
            yield with_values(error.problem, field.drawn)
            return


def _is_surely_drawable(rule: Rule, field: Field, *, is_extreme: bool) -> bool:
    settings = experiments.lab_settings(field)
    if settings is None:
        return not is_extreme  # A plain chart has no arguments to vet, so both extremes are drawn.
    name, given = settings
    try:
        find_experiment(name).complete(given)
    except UserError:
        return False
    return isinstance(rule.node, Call) and len(given) == len(rule.node.keywords)
