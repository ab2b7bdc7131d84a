"""One line of numpy to type. numpy is loaded only once there is a response to grade."""

from collections.abc import Mapping
from dataclasses import dataclass

from initquiz.cards.kind import AnswerType
from initquiz.cards.logic import ANSWER, AnswerLine, Code
from initquiz.cards.typed import Typed
from initquiz.cards.variant import Variant
from initquiz.cards.verdict import Mark, UnreadableError
from initquiz.deck.model import FenceLine
from initquiz.errors import ProblemError
from initquiz.expr.tree import ExpressionError, Node, names_in
from initquiz.expr.values import Value
from initquiz.lab.python.syntax import BUILT_IN_NAMES, MODULES, parse_line, unknown_name
from initquiz.language import tr
from initquiz.prose.escaping import escape


@dataclass(frozen=True)
class TypedCode(Typed):
    code: str
    traps: tuple[tuple[str, str], ...]
    values: Mapping[str, Value]
    samples: tuple[tuple[str, Node], ...]
    seed: int

    is_long = True

    @property
    def answer(self) -> str:
        return f"`{self.right_response}`"

    @property
    def right_response(self) -> str:
        return self.code

    @property
    def trap_responses(self) -> dict[str, str]:
        return dict(self.traps)

    @property
    def trap_answers(self) -> dict[str, str]:
        return {name: f"`{code}`" for name, code in self.traps}

    @property
    def names(self) -> list[str]:
        return [*self.values, *(name for name, _ in self.samples)]

    @property
    def guidance(self) -> str:
        names = ", ".join(dict.fromkeys([*self.names, *MODULES]))
        return tr("one line of numpy, with {names}", names=names)

    @property
    def marking_advice(self) -> str:
        return tr("or any line that does the same")

    def grade(self, response: str, *, exam: bool) -> Mark:
        from initquiz.lab.python.judging import judge

        if not response.strip():
            raise UnreadableError(tr("Type an answer."))
        line = parse_line(response)
        found = judge(line, self.code, self.traps, self.samples, self.values, self.seed)
        remark = escape(found.remark)
        return Mark("right" if found.is_right else "wrong", line.text, found.trap, remark)


def _read_line(line: FenceLine) -> AnswerLine:
    if "@{" in line.value:
        raise ExpressionError(tr("Code takes a value by its name. Leave out the @{{…}}."))
    parsed = parse_line(line.value)
    return AnswerLine(code=Code(parsed.text, parsed.names))


def _ask(variant: Variant) -> TypedCode:
    logic = variant.card.logic
    assert logic.code is not None
    # A sample that rests on the answer is for the demo.
    later = {ANSWER}
    for sample in logic.samples:
        later |= {sample.name} if names_in(sample.node) & later else set()
    shape = TypedCode(
        logic.code.text,
        tuple((trap.name, trap.code.text) for trap in logic.traps if trap.code),
        {name: value for name, value in variant.values.items() if name.isidentifier()},
        tuple((name, node) for name, node in logic.sample_nodes if name not in later),
        variant.seed,
    )
    for line in (logic.answer_line, *logic.traps):
        assert line.code is not None
        if unknown := line.code.names - BUILT_IN_NAMES - set(shape.names):
            raise ProblemError(line.place, str(unknown_name(min(unknown), shape.names)))
    return shape


ANSWER_TYPE = AnswerType(("code",), _read_line, _ask, read_trap=_read_line, usual_seconds=45)
