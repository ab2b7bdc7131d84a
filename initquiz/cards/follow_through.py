"""What a part's answer owes to the earlier ones."""

from initquiz.cards.logic import Logic
from initquiz.cards.question import Field, Question
from initquiz.expr.spelling import rounded, spell
from initquiz.expr.tree import ARRAY, Call, Name, Node, Number, Word, substitute
from initquiz.expr.values import Value
from initquiz.prose.terminal import plain


def earlier_answers_in(logic: Logic) -> set[str]:
    """Those that the answer is worked out from."""
    inputs = (logic.inputs_of(node, logic.earlier_answers) for node in logic.deciding_nodes)
    return set().union(*inputs).intersection(logic.earlier_answers)


def follow_through_rule(question: Question, field: Field) -> str:
    """The field's answer in terms of earlier ones, such as sqrt(2/(b)). Empty if it uses none."""
    logic = field.card.logic
    used = earlier_answers_in(logic)
    if not used:
        return ""
    labels = {
        f.card.logic.answer_line.name: f.label for f in question.fields if f.card.logic.answer
    }
    inputs = {name for node in logic.deciding_nodes for name in logic.inputs_of(node, used)}
    lets = [let for let in logic.lets if let.name in inputs]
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
    options = field.card.note.options
    ends = [
        f"{spell(substitute(rule.node, known))} → {plain(options[index].text)}"
        for index, rule in logic.conditions.items()
    ]
    return "; ".join([*steps, *(ends or [spell(substitute(logic.deciding_nodes[0], known))])])


def _as_node(value: Value) -> Node:
    if isinstance(value, tuple):
        return Call(ARRAY, tuple(map(_as_node, value)))
    return Word(value) if isinstance(value, str) else Number(float(rounded(value, 6)))
