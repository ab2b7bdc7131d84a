"""Canvas's numerical and formula questions."""

import re
from decimal import Decimal

from initquiz.expr.spelling import rounded
from initquiz.formats.bank.question import (
    FULL,
    BankAnswer,
    BankQuestion,
    Dataset,
    Prose,
    UnsupportedError,
    read_number,
)
from initquiz.formats.qti.item import Condition, Item, fraction_of, text_of
from initquiz.formats.qti.traps import with_traps_as_answers
from initquiz.language import tr

_RESULT = "result"
_VARIABLE = re.compile(r"\[([^\[\]]+)\]")
_NOISE = Decimal("1e-14")  # The ends of a range were often computed in binary.


def numerical(item: Item, base: BankQuestion) -> BankQuestion:
    conditions = [condition for condition in item.conditions if condition.tests]
    best = max((condition.score for condition in conditions), default=0.0)
    answers = (
        BankAnswer(
            Prose(str(value)),
            fraction_of(condition.score, best),
            item.take_feedback(*condition.feedback),
            rounded(float(margin), 10),
        )
        for condition in conditions
        for value, margin in _values_and_margins(condition)
    )
    return with_traps_as_answers(base._replace(type="numerical", answers=tuple(answers)))


def calculated(item: Item, base: BankQuestion) -> BankQuestion:
    """Canvas grades by the result that is stored with each variant, and never by the formula."""
    columns: dict[str, dict[int, str]] = {}
    results: dict[int, str] = {}
    for number, variant in enumerate(item.element.iter("var_set")):
        results[number] = text_of(variant, "answer")
        for variable in variant.findall("var"):
            columns.setdefault(variable.get("name", ""), {})[number] = variable.text or ""
    if not results:
        raise UnsupportedError(tr("It has no stored variants. Generate them in Canvas."))
    result = _RESULT
    while result in columns:
        result += "_"
    tolerance = text_of(item.element, ".//answer_tolerance") or "0"
    is_relative = tolerance.endswith("%")
    key = BankAnswer(
        Prose(f"{{{result}}}"),
        FULL,
        tolerance=str(read_number(tolerance[:-1]) / 100) if is_relative else tolerance,
        tolerance_type="relative" if is_relative else "nominal",
    )
    datasets = tuple(Dataset(*column) for column in (*columns.items(), (result, results)))
    return base._replace(type="calculated", answers=(key,), datasets=datasets)


def with_variables_in_braces(question: BankQuestion) -> BankQuestion:
    """Canvas writes [x], and a bank {x}. Any other braces, such as TeX's, become entities."""
    *names, _result = (dataset.name for dataset in question.datasets)

    def converted(prose: Prose) -> Prose:
        text = prose.text.replace("{", "&#123;")
        text = _VARIABLE.sub(lambda name: f"{{{name[1]}}}" if name[1] in names else name[0], text)
        return prose._replace(text=text)

    return question._replace(
        text=converted(question.text),
        general_feedback=converted(question.general_feedback),
        if_right=converted(question.if_right),
        if_wrong=converted(question.if_wrong),
    )


def _values_and_margins(condition: Condition) -> list[tuple[Decimal, Decimal]]:
    """A range is its middle, give or take half of its width."""

    def named(*comparisons: str) -> list[Decimal]:
        return [read_number(t.value) for t in condition.tests if t.comparison in comparisons]

    values, lows, highs = named("varequal"), named("vargte", "vargt"), named("varlte", "varlt")
    if len(lows) != len(highs):
        raise UnsupportedError(tr("Its range of right answers has only one end."))
    ranges = []
    for low, high in zip(lows, highs, strict=True):
        middle, margin = (low + high) / 2, abs(high - low) / 2
        is_middle = (v for v in values if abs(v - middle) <= _NOISE * (abs(middle) + margin))
        ranges.append((next(is_middle, middle), margin))
        values = [value for value in values if not low <= value <= high]
    return [*ranges, *((value, Decimal(0)) for value in values)]
