"""What a part's answer owes to the earlier ones."""

from initquiz.cards.logic import Logic
from initquiz.cards.placeholders import placeholders_in
from initquiz.cards.question import Field, Question
from initquiz.expr.spelling import rounded, spell
from initquiz.expr.tree import (
    ARRAY,
    Call,
    Name,
    Node,
    Number,
    Word,
    names_in,
    names_through,
    substitute,
)
from initquiz.expr.values import Value
from initquiz.prose.terminal import plain


def earlier_answers_in(logic: Logic) -> set[str]:
    """Those that the answer is worked out from."""
    used = {name for node in _answer_nodes(logic) for name in names_in(node)}
    used.update(*(line.code.names for line in logic.right_lines if line.code))
    used = names_through(used, logic.sample_nodes)
    return logic.names_behind(used, logic.earlier_answers).intersection(logic.earlier_answers)


def _answer_nodes(logic: Logic) -> list[Node]:
    """Also those of the other right answers, and those that stand in a text."""
    others = (node for line in logic.also for node in (line.value, line.formula) if node)
    texts = (text for line in logic.right_lines for text in line.texts)
    shown = (placeholder.node for text in texts for placeholder in placeholders_in(text))
    return list(dict.fromkeys([*logic.deciding_nodes, *others, *shown]))


def follow_through_rule(question: Question, field: Field) -> str:
    """The field's answer in terms of earlier ones, such as sqrt(2/(b)). Empty if it uses none."""
    logic = field.card.logic
    used = earlier_answers_in(logic)
    if not used:
        return ""
    labels = {
        f.card.logic.answer_line.name: f.label for f in question.fields if f.card.logic.answer
    }
    if logic.code:
        given = (f"{name} = {labels[name]}" for name in sorted(used))
        return "; ".join([*given, logic.code.text])
    inputs = {name for node in _answer_nodes(logic) for name in logic.inputs_of(node, used)}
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
    answers = " | ".join(spell(substitute(node, known)) for node in _answer_nodes(logic))
    return "; ".join([*steps, *(ends or ([] if answers in names else [answers]))])


def _as_node(value: Value) -> Node:
    if isinstance(value, tuple):
        return Call(ARRAY, tuple(map(_as_node, value)))
    return Word(value) if isinstance(value, str) else Number(float(rounded(value, 6)))
