"""Which names and functions each line of a fence may use."""

from collections.abc import Sequence

from initquiz.cards.evaluation import array_functions_in
from initquiz.cards.logic import ANSWER, Logic, Rule
from initquiz.errors import Problem
from initquiz.expr.evaluate import undefined_name, unknown_function
from initquiz.expr.functions import CONSTANTS, SCALAR_FUNCTIONS
from initquiz.expr.matrices import without_matrix_notation
from initquiz.expr.tree import ARRAY, Name, exponents_in, names_in
from initquiz.language import tr

_COMMON_UNITS = {"m", "cm", "mm", "km", "s", "h", "kg", "N", "J", "W", "Pa", "Hz", "V", "K", "mol"}


def scope_problems(logic: Logic, own_lets: Sequence[Rule]) -> list[Problem]:
    """The names and functions that have no meaning where they stand, outside the experiments."""
    answer = logic.declared & {ANSWER, *logic.answer_names}
    names = logic.declared - logic.sample_names - {let.name for let in own_lets} - answer
    # A symbol's other spellings are for learners.
    names -= {spelling for symbol in logic.symbols for spelling in symbol.spellings[1:]}
    symbolic = logic.symbolic_names
    problems = []
    for let in own_lets:
        is_formula = let.name in symbolic
        problems += formula_problems(let, names, logic) if is_formula else rule_problems(let, names)
        names.add(let.name)
    others = [*logic.also, *logic.traps]
    with_a_value = names - symbolic
    if rule := logic.formula_rule:
        remedy = tr("Declare it, as in 'symbol x: 1..9'.")
        problems += formula_problems(rule, names, logic, remedy)
    if rule := logic.value_rule:
        problems += rule_problems(rule, with_a_value, _remedy_for_a_unit(rule, logic))
    for rule in filter(
        None,
        [*logic.requires, *logic.conditions.values(), *(line.rule(line.value) for line in others)],
    ):
        problems += rule_problems(rule, with_a_value | answer)
    for rule in filter(None, (line.rule(line.formula) for line in others)):
        problems += formula_problems(rule, names, logic)
    return problems


def formula_problems(rule: Rule, names: set[str], logic: Logic, remedy: str = "") -> list[Problem]:
    if logic.matrix_sizes:
        rule = rule._replace(node=without_matrix_notation(rule.node, names))
    return rule_problems(rule, names, remedy, is_formula=True)


def rule_problems(
    rule: Rule, names: set[str], remedy: str = "", *, is_formula: bool = False
) -> list[Problem]:
    undefined = names_in(rule.node) - names - CONSTANTS.keys()
    messages = []
    if "T" in undefined and not is_formula and Name("T") in exponents_in(rule.node):
        remedy = tr("For a transpose, write transpose(…).")
    # Single numbers and plain lists are checked without loading numpy.
    if functions := array_functions_in(rule.node) - (set() if is_formula else {ARRAY}):
        from initquiz.lab.arrays.calls import WORDS

        undefined -= WORDS.keys()
        messages = [_misuse(name, names, is_formula=is_formula) for name in sorted(functions)]
    messages = [*(undefined_name(name, names, remedy) for name in sorted(undefined)), *messages]
    return [Problem(rule.place, message) for message in messages if message]


def _misuse(function: str, names: set[str], *, is_formula: bool) -> str:
    """Why the function cannot stand here, if it cannot."""
    from initquiz.lab.arrays.calls import FUNCTIONS, RANDOM

    if function in names:
        return tr(
            "'{name}' is one of this note's names, so it is no function. To multiply, write '*'.",
            name=function,
        )
    if function not in FUNCTIONS:
        return unknown_function(function, {*SCALAR_FUNCTIONS, *(() if is_formula else FUNCTIONS)})
    if function in RANDOM:
        return tr(
            "'{name}' works only in 'vary', 'sample', 'measure', 'demo' and 'figure'.",
            name=function,
        )
    return no_array_in_a_formula() if is_formula else ""


def no_array_in_a_formula() -> str:
    return tr("A formula takes single numbers. Work them out from arrays in a 'let' line.")


def _remedy_for_a_unit(number: Rule, logic: Logic) -> str:
    """In `number: v*t m`, the name that is not defined may be a unit."""
    if logic.unit or names_in(number.node) - logic.declared - CONSTANTS.keys() - _COMMON_UNITS:
        return ""
    return tr("Declare it with 'vary' or 'let'. A unit has a line of its own, as in 'unit: m/s'.")
