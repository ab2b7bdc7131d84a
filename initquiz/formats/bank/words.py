"""The questions that are answered in words: short answers and essays."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from initquiz.cards.fence import MAX_TRAPS
from initquiz.cards.making import make_cards
from initquiz.cards.pose import pose
from initquiz.deck.lists import trap_of
from initquiz.deck.model import Deck, FenceLine, Note, Trap
from initquiz.formats.bank.ids import slug
from initquiz.formats.bank.note_builder import NoteBuilder
from initquiz.formats.bank.question import ANYTHING, BankAnswer, UnsupportedError
from initquiz.formats.bank.texts import is_blank, one_line
from initquiz.language import tr
from initquiz.prose.escaping import escape

_WILDCARD = re.compile(r"(?<!\\)\*")
# Between two whole words, as in `fuel*oxygen`, a star is meant as a wildcard.
_PRODUCT = re.compile(r"(?:\d|\)|\b\w) ?\* ?[\w(]|[\w)] ?\* ?(?:\d|\(|\w\b)")
_ON_A_KEYBOARD = str.maketrans("‘’“”‐–−\xa0", "''\"\"--- ")


def essay(builder: NoteBuilder) -> list[Note]:
    note = builder.note("basic")
    if not note.quote:
        raise UnsupportedError(tr("This essay has no model answer or feedback to show."))
    return [note]


def short_answer(builder: NoteBuilder) -> list[Note]:
    answers = [answer for answer in builder.question.answers if answer.text.text.strip()]
    accepted = accepted_words(builder, answers, case_matters=builder.question.case_matters)
    note = Note(
        "?", kind="text", fence=(_text_line(accepted),), case_matters=builder.question.case_matters
    )
    refused = [
        a for a in answers if accepted and not a.is_right and not _WILDCARD.search(a.text.text)
    ]
    # The leeway for articles and hyphens must not let in what Moodle names as wrong.
    note = note._replace(is_strict=any(_is_right_for(note, _words(answer)) for answer in refused))
    trapped = [a for a in refused if not (is_blank(a.feedback) or _is_right_for(note, _words(a)))]
    trapped = list({_words(answer).casefold(): answer for answer in reversed(trapped)}.values())
    trapped = trapped[::-1][:MAX_TRAPS]
    for answer in (answer for answer in answers if answer not in trapped):
        words = _words(answer)
        builder.remark(escape(words) if words else tr("Any other answer"), answer.feedback)
    if not accepted:
        builder.lose(tr("Moodle takes any answer, so you rate this card yourself."))
        return essay(builder)
    traps = [_trap(builder, answer, number) for number, answer in enumerate(trapped, 1)]
    lines = (
        _text_line([_words(a)])._replace(keyword="trap", name=t.name)
        for a, t in zip(trapped, traps, strict=True)
    )
    return [
        builder.note("text")._replace(
            fence=(*note.fence, *lines),
            traps=tuple(traps),
            case_matters=note.case_matters,
            is_strict=note.is_strict,
        )
    ]


def _trap(builder: NoteBuilder, answer: BankAnswer, number: int) -> Trap:
    """Feedback that starts in bold has its title already."""
    own = trap_of(
        f"{slug(_words(answer)) or 'mistake'}-{number}",
        feedback := builder.markdown(answer.feedback),
    )
    if own.title and "\n" not in own.title:
        return own
    return Trap(own.name, tr("Not {value}.", value=escape(_words(answer))), feedback)


def accepted_words(
    builder: NoteBuilder, answers: Sequence[BankAnswer], *, case_matters: bool
) -> list[str]:
    """What earns full marks, given that the first answer to match wins. Empty if anything does."""
    if not any(answer.is_right for answer in answers):
        raise UnsupportedError(tr("No answer is marked as right."))
    accepted: list[str] = []
    refused: list[BankAnswer] = []
    for answer in answers:
        words = _words(answer)
        if not answer.is_right:
            refused.append(answer)
        elif not any(_matches(other, words, case_matters) for other in refused):
            accepted += _spellings(answer)
            if _WILDCARD.search(answer.text.text):
                builder.lose(
                    tr("The wildcard in '{text}' is left out.", text=answer.text.text[:40])
                )
    if not accepted:
        raise UnsupportedError(tr("No answer is marked as right."))
    # Here a straight quote is as good as a curly one anyway.
    twins = {typed for words in accepted if (typed := words.translate(_ON_A_KEYBOARD)) != words}
    accepted = [words for words in dict.fromkeys(accepted) if words and words not in twins]
    _note_differences(builder, refused, accepted, case_matters)
    return accepted


def patterns(accepted: Iterable[str]) -> list[str]:
    """What matches just these words, as they are printed and as a keyboard has them."""
    spellings = (each for words in accepted for each in (words, words.translate(_ON_A_KEYBOARD)))
    return [words.replace(ANYTHING, r"\*") for words in dict.fromkeys(spellings)]


def literal(pattern: str) -> str:
    """The words that one of `patterns` matches."""
    return pattern.replace(r"\*", ANYTHING)


def _note_differences(
    builder: NoteBuilder, refused: Sequence[BankAnswer], accepted: Sequence[str], case_matters: bool
) -> None:
    fence = (_text_line(accepted),)
    strictly = Note("?", kind="text", fence=fence, case_matters=case_matters, is_strict=True)
    for answer in refused:
        words = _words(answer)
        if answer.fraction > 0:
            builder.lose(tr("An answer that earns part of the marks counts as wrong."))
        is_exact = words and not _WILDCARD.search(answer.text.text)
        if is_exact and _is_right_for(strictly, words):
            builder.lose(
                tr(
                    "'{text}' is wrong in {program}, but right here.",
                    text=words[:40],
                    program=builder.question.program.name,
                )
            )


def _text_line(accepted: Iterable[str]) -> FenceLine:
    escaped = (words.replace("|", r"\|").replace("@{", r"\@{") for words in accepted)
    return FenceLine("text", "", " | ".join(escaped))


def _is_right_for(note: Note, words: str) -> bool:
    cards = make_cards(Deck("", Path()), note, [])
    return any(pose(card, 0).fields[0].grade(words).right for card in cards)


def _words(answer: BankAnswer) -> str:
    return one_line(literal(_WILDCARD.sub(" ", answer.text.text)))


def _spellings(answer: BankAnswer) -> list[str]:
    """A wildcard matches a star too, so the author of `2*x` never learns that it is one."""
    as_written = one_line(literal(answer.text.text))
    if _PRODUCT.search(answer.text.text):
        return [as_written, _words(answer)]
    return [_words(answer)]


def _matches(answer: BankAnswer, words: str, case_matters: bool) -> bool:
    pieces = map(literal, _WILDCARD.split(one_line(answer.text.text)))
    pattern = "*".join(re.sub(r"[*?\[]", r"[\g<0>]", piece) for piece in pieces)
    if case_matters:
        return fnmatchcase(words, pattern)
    return fnmatchcase(words.lower(), pattern.lower())
