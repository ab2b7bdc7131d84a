"""Whether a note has what its kind needs. One that has not gives no cards."""

from collections.abc import Iterable, Iterator

from initquiz.cards.answers import find_answer_type
from initquiz.cards.fence import compile_logic
from initquiz.cards.figures import answers_given_away
from initquiz.cards.kinds import find_kind, grades_itself, kind_names
from initquiz.cards.logic import ANSWER, Logic, Rule
from initquiz.cards.placeholders import all_texts, parse_placeholder, written_placeholders
from initquiz.cards.scopes import formula_problems, rule_problems
from initquiz.deck.blocks import Block
from initquiz.deck.model import PARTS, STEPS, Note
from initquiz.errors import Place, Problem, ProblemError, did_you_mean, one_of
from initquiz.expr.tree import ExpressionError, names_in
from initquiz.language import tr

MAX_OPTIONS = 200


def checked_logic(note: Note, problems: list[Problem], block: Block | None) -> Logic:
    """What is wrong is added to `problems`. With a `block`, it is placed at its own line."""
    known = len(problems)
    logic = compile_logic(note, problems)
    is_readable = len(problems) == known
    problems += _problems(note, logic, block, is_readable=is_readable)
    if not (note.fence or note.parts):
        return logic
    for part, its_logic in zip(note.parts, logic.parts, strict=True):
        within = block and block.from_line(part.place.line)
        problems += _unfit_for_a_part(part) or _problems(
            part, its_logic, within, is_readable=is_readable
        )
    for fence in (logic, *logic.parts) if note.has_fence else ():
        problems += answers_given_away(fence, counts_earlier=note.kind == PARTS)
    if logic.parameters and not note.id:
        remedy = tr("Put '<!-- id: some-name -->' under its heading.")
        problems.append(Problem(note.place, tr("A note with parameters needs an id."), remedy))
    return logic


def _problems(
    note: Note, logic: Logic, block: Block | None, *, is_readable: bool
) -> Iterator[Problem]:
    options = len(note.options) + len(note.pairs) + len(note.sequence) + len(note.distractors)
    if logic.fills_placeholders:
        lines = [*logic.right_lines, *logic.traps]
        texts = [*all_texts(note), logic.unit, *(text for line in lines for text in line.texts)]
        yield from placeholder_problems(texts, note, logic, block)
        yield from _idle_trap_lines(note, logic)
    if (kind := find_kind(note.kind)) is None:
        # A mistyped keyword is taken for the kind, and is already reported.
        if note.kind != note.implied_kind:
            yield _unknown_kind(note, block)
    # With a broken fence, "no answer" would only repeat the fault.
    elif is_readable or options:
        try:
            kind.validate(note, logic)
        except ProblemError as error:
            yield error.problem
    if not note.question:
        yield Problem(note.place, tr("This note has no question."), tr("Write one."))
    if options > MAX_OPTIONS:
        message = tr("This note has more than {limit} options.", limit=MAX_OPTIONS)
        yield Problem(note.place, message, tr("Split it."))


def _unfit_for_a_part(part: Note) -> list[Problem]:
    kind = find_kind(part.kind)
    if part.kind in (PARTS, STEPS):
        remedy = tr("Remove its 'kind'.")
        return [Problem(part.place, tr("A part cannot have parts of its own."), remedy)]
    if kind and not (grades_itself(part) and len(kind.labels(part)) == 1):
        remedy = tr("Give it options or an answer line. For a mere heading, write '#### '.")
        return [Problem(part.place, tr("This part has no answer that can be graded."), remedy)]
    return []


def _idle_trap_lines(note: Note, logic: Logic) -> Iterator[Problem]:
    if not logic.traps or note.kind == PARTS or not find_kind(note.kind):
        return
    answer_type = find_answer_type(note.implied_kind if note.kind == STEPS else note.kind)
    is_reported = ANSWER in logic.declared and logic.answer is None
    if not (is_reported or (answer_type and answer_type.read_trap)):
        message = tr("A 'trap' line needs an answer to type.")
        remedy = tr("Under an option, write the trap's name as a bullet.")
        yield Problem(logic.traps[0].place, message, remedy)


def placeholder_problems(
    texts: Iterable[str], note: Note, logic: Logic, block: Block | None = None
) -> list[Problem]:
    if not logic.fills_placeholders:
        return []
    spellings = {spelling for symbol in logic.symbols for spelling in symbol.spellings}
    names = logic.declared - logic.sample_names - logic.symbolic_names - spellings
    problems = []
    for written in dict.fromkeys(w for text in texts for w in written_placeholders(text)):
        try:
            placeholder = parse_placeholder(written)
            placeholder.digits(1.0)
            rule = Rule(placeholder.node, note.place)
            if names_in(rule.node) & logic.symbolic_names:
                messages = _formula_messages(rule, placeholder.spec, names, logic)
            else:
                messages = _scope_messages(rule, names)
        except ExpressionError as error:
            messages = [str(error)]
        problems += [Problem(_place_of(written, note, block), f"{written}: {m}") for m in messages]
    return problems


def _scope_messages(rule: Rule, names: set[str]) -> list[str]:
    if ANSWER in names_in(rule.node) - names:
        return [tr("Only a 'number' or an 'integer' has a value to show. Write the answer out.")]
    return [problem.message for problem in rule_problems(rule, names)]


def _formula_messages(rule: Rule, spec: str, names: set[str], logic: Logic) -> list[str]:
    if spec not in ("", "+"):
        return [tr("With a symbol in it, the only format is '+'. Use round() on its numbers.")]
    return [each.message for each in formula_problems(rule, names | logic.symbolic_names, logic)]


def _place_of(text: str, note: Note, block: Block | None) -> Place:
    return note.place._replace(line=block.line_of(text)) if block else note.place


def _unknown_kind(note: Note, block: Block | None) -> Problem:
    names = kind_names()
    every = one_of(names)
    message = tr("'{kind}' is not a kind of card.", kind=note.kind)
    return Problem(
        _place_of("<!--", note, block), message, did_you_mean(note.kind, names, otherwise=every)
    )
