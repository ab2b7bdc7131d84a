"""Embedded answers as a problem, with a graded part for each gap."""

import re
from collections.abc import Callable, Mapping, Sequence
from math import ceil

from initquiz.cards.question import label_of
from initquiz.deck.gaps import MAX_GAPS
from initquiz.deck.model import Note
from initquiz.deck.notes import MAX_PARTS
from initquiz.formats.bank import layout
from initquiz.formats.bank.excerpts import excerpts
from initquiz.formats.bank.gap_syntax import EMBEDDED, read_gap
from initquiz.formats.bank.gaps import self_rated
from initquiz.formats.bank.note_builder import NoteBuilder
from initquiz.formats.bank.own_parts import GRADED, as_it_went
from initquiz.formats.bank.question import ANYTHING, BankQuestion, Prose, UnsupportedError
from initquiz.formats.stand_ins import MOODLE_GAPS, Held
from initquiz.language import tr

_ASKED, _BLANK = "<mark>[?]</mark>", "[…]"


def embedded_answers(builder: NoteBuilder) -> list[Note]:
    whole = builder.question.text
    held: Held[re.Match[str]] = Held(MOODLE_GAPS)
    text = EMBEDDED.sub(held.stand_in, held.cleared(whole.text))
    matches = [piece for piece in held.split(text) if not isinstance(piece, str)]
    if not matches:
        raise UnsupportedError(tr("It has no gap."))
    if note := as_it_went(builder, text, held):
        return [note]
    if len(matches) > MAX_GAPS:
        raise UnsupportedError(tr("This note has more than {limit} gaps.", limit=MAX_GAPS))
    if not any(match["number"] for match in matches) and (
        text.startswith(layout.CLOZE_START)
        or any(_needs_judgment(read_gap(match, whole)) for match in matches)
    ):
        return self_rated(builder)
    html = builder.html(whole._replace(text=text))
    if len(matches) == 1:
        asked = Prose(held.restored(html, lambda _: _ASKED))
        gap = _gap_of(builder.question, matches[0])
        return _graded(gap._replace(text=asked), builder.alone)
    builder.is_fenced = any(match["number"] or match["words"] for match in matches)
    parts = _parts(builder, dict(zip(held.pattern.findall(text), matches, strict=True)))
    return _problems(builder, html, parts, held)


def _gap_of(question: BankQuestion, match: re.Match[str]) -> BankQuestion:
    gap = read_gap(match, question.text)
    return gap._replace(points=gap.points * question.points_per_weight, program=question.program)


def _needs_judgment(gap: BankQuestion) -> bool:
    """Whether grading it here would refuse what Moodle takes: any text, or any one of its keys."""
    keys = [answer.text.text for answer in gap.answers if answer.is_right]
    if gap.type == "shortanswer":
        return any(not key.strip(f"{ANYTHING} ") for key in keys)
    return len(gap.answers) < 2 or (gap.single and len(set(keys)) > 1)


def _graded(gap: BankQuestion, builder_for: Callable[[BankQuestion], NoteBuilder]) -> list[Note]:
    builder = builder_for(gap)
    if not gap.points:
        builder.lose(tr("A gap that has no weight in Moodle has one point here."))
    return GRADED[gap.type](builder)


def _parts(builder: NoteBuilder, matches: Mapping[str, re.Match[str]]) -> dict[str, Note]:
    """Those that can be graded, by their stand-ins. Their questions are yet to be worded."""
    parts = {}
    for number, (stand_in, match) in enumerate(matches.items(), 1):
        try:
            gap = _gap_of(builder.question, match)._replace(text=Prose(_ASKED))
            if gap.type == "shortanswer" and _needs_judgment(gap):
                raise UnsupportedError(tr("Moodle takes any answer."))
            (parts[stand_in],) = _graded(gap, builder.part)
        except UnsupportedError as error:
            if number == len(matches) and not parts:
                raise
            builder.lose(tr("Gap {number} is left out. {reason}", number=number, reason=error))
    return parts


def _problems(
    builder: NoteBuilder, html: str, parts: Mapping[str, Note], held: Held[re.Match[str]]
) -> list[Note]:
    """One, unless there are too many parts. Then each has a stretch of them, and the whole text."""
    nearby = excerpts(html)

    def worded(text: str, blanks: Mapping[str, str]) -> str:
        return builder.markdown(Prose(held.pattern.sub(lambda at: blanks.get(at[0], _BLANK), text)))

    def problem(gaps: Sequence[str]) -> Note:
        blanks = {gap: f"<mark>[{label_of(n).strip('()')}]</mark>" for n, gap in enumerate(gaps)}
        prompts = (
            worded(nearby[gap], blanks | {gap: _ASKED})
            if gap in nearby
            else worded(tr("What goes in {gap}?", gap=gap), blanks)
            for gap in gaps
        )
        own = (parts[gap]._replace(question=text) for gap, text in zip(gaps, prompts, strict=True))
        return builder.problem(worded(html, blanks), tuple(own))

    gaps = list(parts)
    size = ceil(len(gaps) / ceil(len(gaps) / MAX_PARTS))
    notes = [problem(gaps[start : start + size]) for start in range(0, len(gaps), size)]
    if len(notes) == 1:
        return notes
    builder.lose(tr("A note has at most {limit} parts, so it is split.", limit=MAX_PARTS))
    return [
        note._replace(id=f"{note.id}-p{n}", family=note.id, quote=notes[0].quote)
        for n, note in enumerate(notes, 1)
    ]
