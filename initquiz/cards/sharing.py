"""What the parts of a note share with its stem and with each other.

A part's logic stands alone: it holds the stem's lines, and each earlier answer as a `let`.
"""

import re

from initquiz.cards.logic import ANSWER, Logic, Rule
from initquiz.deck.model import Note
from initquiz.expr.tokens import normalize
from initquiz.expr.tree import Name, Node, substitute


def inherited(stem: Logic, part: Note, previous: Logic | None) -> Logic:
    """What `part` starts with, before its own lines."""
    logic = Logic(
        parameters=stem.parameters,
        lets=list(stem.lets),
        symbols=list(stem.symbols),
        samples=list(stem.samples),
        declared=stem.declared - {ANSWER},
        fills_placeholders=stem.fills_placeholders,
    )
    if previous is None:
        return logic
    symbolic = previous.symbolic_names
    lets = [let for let in previous.lets[len(stem.lets) :] if let.name not in symbolic]
    logic.earlier_answers = list(previous.earlier_answers)
    if (answer := previous.value_rule) and answer.name:
        lets.append(answer)
        logic.earlier_answers.append(answer.name)
    lets = _out_of_the_way(lets, _names_declared_in(part).difference(logic.earlier_answers))
    logic.lets += lets
    logic.declared |= {let.name for let in lets}
    return logic


def share_unit_and_demo(stem: Logic) -> None:
    """The stem's unit is that of any part without one, and its chart comes at the end."""
    for part in stem.parts:
        part.unit = part.unit or stem.unit
    for last in stem.parts[-1:]:
        last.demo = last.demo or stem.demo


def _names_declared_in(part: Note) -> set[str]:
    names = (line.name for line in part.fence if line.keyword != "trap")
    return {name for written in names for name in re.findall(r"\w+", normalize(written[:200]))}


def _out_of_the_way(lets: list[Rule], wanted: set[str]) -> list[Rule]:
    """A part may use a name again that an earlier one has used for a `let`."""
    renamed = {
        let.name: f"{let.name}′{index}" for index, let in enumerate(lets) if let.name in wanted
    }
    nodes: dict[str, Node] = {old: Name(new) for old, new in renamed.items()}
    return [
        let._replace(name=renamed.get(let.name, let.name), node=substitute(let.node, nodes))
        for let in lets
    ]
