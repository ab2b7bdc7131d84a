"""Which names and functions each line of a fence may use."""

from initquiz.cards.logic import ANSWER, Logic, Rule
from initquiz.errors import Problem
from initquiz.expr.evaluate import undefined_name, unknown_function
from initquiz.expr.functions import CONSTANTS, SCALAR_FUNCTIONS
from initquiz.expr.tree import functions_in, names_in
from initquiz.language import tr

_COMMON_UNITS = {"m", "cm", "mm", "km", "s", "h", "kg", "N", "J", "W", "Pa", "Hz", "V", "K", "mol"}
_COMMON_ARRAY_FUNCTIONS = {"normal", "uniform", "integers", "range", "sum", "prod", "mean", "std"}


def scope_problems(logic: Logic) -> list[Problem]:
    """The names and functions in the scalar rules that have no meaning there."""
    declared = logic.declared
    scalars = declared - logic.array_names - {let.name for let in logic.lets} - {ANSWER}
    # A symbol's other spellings are for learners.
    scalars -= {spelling for symbol in logic.symbols for spelling in symbol.spellings[1:]}
    problems = []
    for let in logic.lets:
        problems += rule_problems(let, scalars)
        scalars.add(let.name)
    numeric = scalars - logic.symbolic_names
    answer = declared & {ANSWER}
    if logic.formula:
        problems += rule_problems(logic.formula, scalars, tr("Declare it, as in 'symbol x: 1..9'."))
    if logic.number:
        problems += rule_problems(logic.number, numeric, _remedy_for_a_unit(logic.number, logic))
    for rule in logic.requires:
        problems += rule_problems(rule, numeric | answer)
    for rule in logic.traps:
        problems += rule_problems(rule, scalars if logic.symbols else numeric | answer)
    return problems


def _remedy_for_a_unit(number: Rule, logic: Logic) -> str:
    """In `number: v*t m`, the name that is not defined may be a unit."""
    if logic.unit or names_in(number.node) - logic.declared - CONSTANTS.keys() - _COMMON_UNITS:
        return ""
    return tr("Declare it with 'vary' or 'let'. A unit has a line of its own, as in 'unit: m/s'.")


def rule_problems(rule: Rule, names: set[str], remedy: str = "") -> list[Problem]:
    undefined = sorted(names_in(rule.node) - names - CONSTANTS.keys())
    unknown = sorted(functions_in(rule.node) - SCALAR_FUNCTIONS.keys())
    messages = [undefined_name(name, names, remedy) for name in undefined]
    messages += [_no_scalar_function(name, names) for name in unknown]
    return [Problem(rule.place, message) for message in messages]


def _no_scalar_function(name: str, names: set[str]) -> str:
    if name in _COMMON_ARRAY_FUNCTIONS - names:
        return tr("'{name}' works only in 'sample', 'measure' and 'demo'.", name=name)
    return unknown_function(name, SCALAR_FUNCTIONS)
