"""The questions whose answers are picked or arranged."""

import re
from collections.abc import Sequence

from initquiz.cards.filling import fill
from initquiz.cards.shapes import repeated_among
from initquiz.deck.inline import masked
from initquiz.deck.model import Note, Option, Pair
from initquiz.formats.bank.note_builder import NoteBuilder
from initquiz.formats.bank.question import FULL, BankAnswer, Prose, UnsupportedError
from initquiz.formats.bank.texts import is_blank
from initquiz.language import tr

_BULLET = re.compile(r"^( *)[-*+] (?=\S)", re.MULTILINE)


def true_or_false(builder: NoteBuilder) -> list[Note]:
    answers = builder.question.answers
    if len(answers) != 2 or sum(answer.is_right for answer in answers) != 1:
        raise UnsupportedError(tr("No answer is marked as right."))
    # Where the words are translated, the first answer is "true".
    if answers[0].text.text.strip().lower() == "false":
        answers = answers[::-1]
    options = tuple(
        Option(word, answer.is_right, builder.markdown(answer.feedback))
        for word, answer in zip((tr("True"), tr("False")), answers, strict=True)
    )
    return [builder.note("choice")._replace(options=options, shuffle=False)]


def multiple_choice(builder: NoteBuilder) -> list[Note]:
    answers = [
        a for a in map(_with_a_lone_tag_as_text, builder.question.answers) if not is_blank(a.text)
    ]
    least = _least_fraction_of_a_key(builder, answers)
    options = [
        Option(
            _without_bullets(builder.markdown(answer.text, answer.shown_as)),
            answer.fraction >= least,
            builder.markdown(answer.feedback),
        )
        for answer in answers
    ]
    options = _distinct(builder, options)
    if len(options) < 2:
        raise UnsupportedError(tr("It has fewer than two options."))
    many = sum(option.right for option in options) > 1
    if many and builder.question.single:
        builder.lose(
            tr(
                "{program} takes any one of its right options. Here, all must be picked.",
                program=builder.question.program.name,
            )
        )
    note = builder.note("multi" if many or not builder.question.single else "choice")
    return [note._replace(options=tuple(options), shuffle=builder.question.shuffle)]


def matching(builder: NoteBuilder) -> list[Note]:
    pairs = [Pair(*map(builder.markdown, pair)) for pair in builder.question.subquestions]
    if any(pair.left and not pair.right for pair in pairs):
        builder.lose(tr("A row with no answer is left out."))
    complete = tuple(dict.fromkeys(pair for pair in pairs if pair.right))
    return [builder.note("match")._replace(pairs=complete)]


def ordering(builder: NoteBuilder) -> list[Note]:
    """Moodle goes by the order of the answers, whatever their fractions."""
    steps = []
    for answer in builder.question.answers:
        if step := builder.markdown(answer.text):
            steps.append(step)
            builder.remark(str(len(steps)), answer.feedback)
    return [builder.note("order")._replace(sequence=tuple(steps))]


def _with_a_lone_tag_as_text(answer: BankAnswer) -> BankAnswer:
    """An option such as <br> is about that tag, and as HTML would show nothing."""
    is_lone = re.fullmatch(r"</?\w+ ?/?>", answer.text.text)
    return answer._replace(text=Prose(answer.text.text, "plain")) if is_lone else answer


def _least_fraction_of_a_key(builder: NoteBuilder, answers: Sequence[BankAnswer]) -> float:
    gains = [answer.fraction for answer in answers if answer.fraction > 0]
    if not gains:
        raise UnsupportedError(tr("No answer is marked as right."))
    if not builder.question.single:
        if any(answer.fraction == 0 for answer in answers):
            builder.lose(
                tr("Picking a wrong option too costs nothing in Moodle. Here it is wrong.")
            )
        if sum(gains) - min(gains) > FULL - 0.01:
            builder.lose(tr("Moodle takes some of its right options. Here, all must be picked."))
        return min(gains)
    if max(gains) < FULL - 0.01:
        builder.lose(tr("No answer earns full marks in Moodle, so the best one is the key."))
    if min(gains) < max(gains) - 0.01:
        builder.lose(tr("An answer that earns part of the marks counts as wrong."))
    return max(gains) - 0.01


def _without_bullets(markdown: str) -> str:
    """A bullet under an option would be taken for its feedback."""
    if "\n" not in markdown:
        return markdown
    visible = masked(markdown)
    return _BULLET.sub(lambda m: m[0] if visible[m.start()] == "\0" else "\n• ", markdown).strip()


def _distinct(builder: NoteBuilder, options: list[Option]) -> list[Option]:
    """The options without those that mostly look like another. A key outlasts its double."""
    rows = builder.variables.rows
    looks = [[fill(o.text, row, row) if row else o.text for row in rows] for o in options]
    if not _clashes(looks):
        return options
    kept: list[int] = []
    for index in sorted(range(len(options)), key=lambda index: not options[index].right):
        if 2 * _clashes([looks[i] for i in (*kept, index)]) <= len(rows):
            kept.append(index)
    if len(kept) < len(options):
        builder.lose(tr("An option that is the same as another is left out."))
    return [options[index] for index in sorted(kept)]


def _clashes(looks: Sequence[Sequence[str]]) -> int:
    """In how many variants two of the options look the same."""
    return sum(bool(repeated_among(texts)) for texts in zip(*looks, strict=True))
