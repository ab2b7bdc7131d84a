"""Questions that become a cloze: words to select or drag into place, and some embedded answers."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from html import escape

from initquiz.deck.gaps import MAX_GAPS
from initquiz.deck.inline import find_gaps
from initquiz.deck.model import Note
from initquiz.formats.bank.gap_syntax import EMBEDDED, read_gap
from initquiz.formats.bank.note_builder import NoteBuilder
from initquiz.formats.bank.question import (
    ANYTHING,
    BankAnswer,
    UnsupportedError,
)
from initquiz.formats.bank.texts import is_blank, one_line
from initquiz.formats.bank.words import accepted_words
from initquiz.formats.html.clozes import cloze_notes
from initquiz.formats.html.markup import plain_text
from initquiz.formats.stand_ins import MOODLE_GAPS, Held
from initquiz.language import tr

_LONGEST_HINT = 100  # A longer offer is listed once, below the text.
_OPENING = re.compile(r"\{\{(?=c)")
_SLOT = re.compile(r"\[\[([0-9]{1,4})\]\]")
_Gap = tuple[str, str]  # Its answer and its hint, as HTML.


def self_rated(builder: NoteBuilder) -> list[Note]:
    """Embedded answers, none of them a number."""
    gaps = EMBEDDED.finditer(builder.question.text.text)
    weights = [int(gap["weight"] or 1) for gap in gaps]
    read = partial(_embedded_gap, builder, is_alone=len(weights) == 1)
    return _notes(builder, EMBEDDED, read, sum(weights) * builder.question.points_per_weight)


def missing_words(builder: NoteBuilder) -> list[Note]:
    choices = builder.question.answers
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for choice in choices:
        groups[choice.group].append(builder.html(choice.text))
    offers = {group: _offer(options) for group, options in groups.items()}
    listed = [group for group, offer in offers.items() if len(offer) > _LONGEST_HINT]

    def gap(slot: re.Match[str]) -> _Gap:
        if not 0 < int(slot[1]) <= len(choices):
            raise UnsupportedError(tr("The gap {gap} has no answer.", gap=slot[0]))
        key = choices[int(slot[1]) - 1]
        return builder.html(key.text), "" if key.group in listed else offers[key.group]

    items = "".join(f"<li>{option}</li>" for group in listed for option in _sorted(groups[group]))
    return _notes(builder, _SLOT, gap, builder.question.points, items and f"<ul>{items}</ul>")


def _notes(
    builder: NoteBuilder,
    pattern: re.Pattern[str],
    read: Callable[[re.Match[str]], _Gap],
    points: float,
    footer: str = "",
) -> list[Note]:
    gaps: Held[str] = Held(MOODLE_GAPS)

    def held(match: re.Match[str]) -> str:
        if len(gaps) == MAX_GAPS:
            raise UnsupportedError(tr("This note has more than {limit} gaps.", limit=MAX_GAPS))
        answer, hint = map(_inert, read(match))
        return gaps.stand_in(f"{{{{c{len(gaps) + 1}::{answer}{'::' if hint else ''}{hint}}}}}")

    stem = builder.question.text
    html = builder.html(stem._replace(text=pattern.sub(held, gaps.cleared(stem.text))))
    html = gaps.restored(_OPENING.sub("{&#123;", html + gaps.cleared(footer)))
    if not gaps:
        raise UnsupportedError(tr("It has no gap."))
    share = round(min(points / len(gaps), 1000), 2)  # Each gap is a card here.
    notes = cloze_notes(html, builder.base()._replace(points=share if share > 0 else 1.0)).notes
    return [_without_missing_images(builder, note) for note in notes]


def _without_missing_images(builder: NoteBuilder, note: Note) -> Note:
    question, quote = map(builder.without_missing_images, (note.question, note.quote))
    gaps = tuple(find_gaps(question)) if note.gaps else ()
    return note._replace(question=question, quote=quote, gaps=gaps)


def _embedded_gap(builder: NoteBuilder, gap: re.Match[str], *, is_alone: bool) -> _Gap:
    answers = read_gap(gap, builder.question.text).answers
    _keep_feedback(builder, answers, is_alone=is_alone)
    if gap["words"]:
        accepted = accepted_words(builder, answers, case_matters=bool(gap["case"]))
        return escape(" / ".join(accepted) or "…", quote=False), ""
    options = [builder.html(answer.text) for answer in answers]
    keys = [
        option
        for option, answer in zip(options, answers, strict=True)
        if (answer.fraction > 0 if gap["many"] else answer.is_right)
    ]
    if not keys:
        raise UnsupportedError(tr("No answer is marked as right."))
    return (", " if gap["many"] else " / ").join(keys), _offer(options)


def _keep_feedback(builder: NoteBuilder, answers: Sequence[BankAnswer], *, is_alone: bool) -> None:
    """The gaps of a note share one explanation, in which each would give the others away."""
    for answer in (answer for answer in answers if not is_blank(answer.feedback)):
        if not is_alone:
            builder.lose(tr("You rate a gap yourself, so the feedback on its answers is left out."))
        elif answer.text.text == ANYTHING:
            builder.remark(tr("Any other answer"), answer.feedback)
        else:
            builder.remark(one_line(builder.markdown(answer.text)), answer.feedback)


def _offer(options: Sequence[str]) -> str:
    distinct = _sorted(options)
    return " / ".join(distinct) if len(distinct) > 1 else ""


def _sorted(options: Sequence[str]) -> list[str]:
    """Authors tend to put the key first, which must not show."""
    return sorted(set(options), key=lambda option: (plain_text(option).casefold(), option))


def _inert(html: str) -> str:
    """With nothing that would end a gap or start its hint."""
    return re.sub(r"\}|:(?=:|$)", lambda match: f"&#{ord(match[0])};", html)
