"""What a part's answer owes to the earlier ones."""

from initquiz.cards.logic import Logic
from initquiz.cards.question import Field, Question
from initquiz.expr.spelling import rounded, spell
from initquiz.expr.tree import ARRAY, Call, Name, Node, Number, names_in, substitute
from initquiz.expr.values import Value


def earlier_answers_in(logic: Logic) -> set[str]:
    """Those that the answer is worked out from."""
    rule = logic.value_rule or logic.formula_rule
    used = names_in(rule.node) if rule else logic.code.names if logic.code else ()
    return logic.names_behind(used, logic.earlier_answers).intersection(logic.earlier_answers)


def follow_through_rule(question: Question, field: Field) -> str:
    """The field's answer in terms of earlier ones, such as sqrt(2/(b)). Empty if it uses none."""
    logic = field.card.logic
    rule, used = logic.value_rule or logic.formula_rule, earlier_answers_in(logic)
    if not used:
        return ""
    labels = {
        f.card.logic.answer_line.name: f.label for f in question.fields if f.card.logic.answer
    }
    if rule is None:
        assert logic.code is not None
        given = (f"{name} = {labels[name]}" for name in sorted(used))
        return "; ".join([*given, logic.code.text])
    lets = [let for let in logic.lets if let.name in logic.inputs_of(rule.node, used)]
    # What depends on no earlier answer is given by its value.
    to_work_out = [
        let
        for let in lets
        if let.name not in used
        and (logic.inputs_of(let.node, used) & used or let.name not in field.values)
    ]
    names = {let.name for let in to_work_out}
    known: dict[str, Node] = {
        name: Name(labels[name]) if name in used else _as_node(value)
        for name, value in field.values.items()
        if name not in names
    }
    steps = (f"{let.name} = {spell(substitute(let.node, known))}" for let in to_work_out)
    return "; ".join([*steps, spell(substitute(rule.node, known))])


def _as_node(value: Value) -> Node:
    if isinstance(value, tuple):
        return Call(ARRAY, tuple(map(_as_node, value)))
    return Number(float(rounded(value, 6)))
