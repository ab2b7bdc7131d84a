"""Questions with gaps in their text: embedded answers, and words to select or drag into place."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from html import escape, unescape

from initquiz.deck.gaps import MAX_GAPS
from initquiz.deck.inline import find_gaps
from initquiz.deck.model import Note
from initquiz.formats.bank.note_builder import NoteBuilder
from initquiz.formats.bank.numbers import numerical
from initquiz.formats.bank.options import multiple_choice
from initquiz.formats.bank.question import (
    ANYTHING,
    FULL,
    BankAnswer,
    BankQuestion,
    Prose,
    UnsupportedError,
    read_number,
    refuse_too_many,
)
from initquiz.formats.bank.texts import is_blank, one_line
from initquiz.formats.bank.words import accepted_words, patterns, short_answer
from initquiz.formats.html.clozes import cloze_notes
from initquiz.formats.html.markup import plain_text
from initquiz.formats.stand_ins import MOODLE_GAPS, Held, cleared
from initquiz.language import tr

EMBEDDED = re.compile(
    r"\{(?P<weight>[0-9]{0,5}):(?:(?P<words>SHORTANSWER|SA|MW)(?P<case>_?C)?|(?P<number>NUMERICAL|NM)"
    r"|(?:MULTICHOICE|MC|(?P<many>MULTIRESPONSE|MR))(?:_?[VH]?S?)):"
    r"(?P<alternatives>(?>\\\}|(?!\{[0-9]*:[A-Z])[^}])++)\}"
)

_LONGEST_HINT = 100  # A longer offer is listed once, below the text.
_OPENING = re.compile(r"\{\{(?=c)")
_SLOT = re.compile(r"\[\[([0-9]{1,4})\]\]")
# A "#" after "&" belongs to an entity.
_ALTERNATIVE = re.compile(
    r"\s*(?:(?P<full>=)|%(?P<fraction>-?[0-9]+(?:[.,][0-9]*)?)%)?"
    r"(?P<text>(?>\\#|&(?:amp;)?#|[^#])*+)#?(?P<feedback>.*)",
    re.DOTALL,
)

_ASKED, _BLANK = "<mark>[?]</mark>", "[…]"
_GRADED = {"numerical": numerical, "shortanswer": short_answer, "multichoice": multiple_choice}

_Gap = tuple[str, str]  # Its answer and its hint, as HTML.


def embedded_answers(builder: NoteBuilder) -> list[Note]:
    gaps = list(EMBEDDED.finditer(builder.question.text.text))
    if any(gap["number"] for gap in gaps):
        return _graded_apart(builder, gaps)
    weights = [int(gap["weight"] or 1) for gap in gaps]
    read = partial(_embedded_gap, builder, is_alone=len(weights) == 1)
    return _notes(builder, EMBEDDED, read, sum(weights))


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


def write_gap(words: str, weight: int) -> str:
    """A gap that takes just these words."""
    return f"{{{weight}:SHORTANSWER:={'~='.join(map(_written, patterns([words])))}}}"


def _written(pattern: str) -> str:
    text = escape(pattern, quote=False)
    text = re.sub(r"[~{]|\\(?!\*)", lambda match: f"&#{ord(match[0])};", text)
    text = re.sub(r"\}|(?<!&)#", r"\\\g<0>", text)
    # Moodle reads on past a brace that follows "&amp;".
    return re.sub(r"&amp;\Z", "&#38;", text)


def _graded_apart(builder: NoteBuilder, gaps: Sequence[re.Match[str]]) -> list[Note]:
    """A note for each gap, with the others blank: one result often gives away the next."""
    if len(gaps) > MAX_GAPS:
        raise UnsupportedError(tr("This note has more than {limit} gaps.", limit=MAX_GAPS))
    stem = builder.question.text
    stand_in = MOODLE_GAPS[0]
    held = EMBEDDED.sub(stand_in, cleared(stem.text, stand_in))
    texts = builder.html(stem._replace(text=held)).split(stand_in)
    notes = []
    for number, gap in enumerate(gaps, 1):
        html = f"{_BLANK.join(texts[:number])}{_ASKED}{_BLANK.join(texts[number:])}"
        question = _as_a_question(gap, builder.question._replace(text=Prose(html)), stem)
        try:
            notes += _GRADED[question.type](
                builder.part(question, number if len(gaps) > 1 else None)
            )
        except UnsupportedError as error:
            if number == len(gaps) and not notes:
                raise
            builder.lose(tr("Gap {number} is left out. {reason}", number=number, reason=error))
    return notes


def _as_a_question(gap: re.Match[str], whole: BankQuestion, stem: Prose) -> BankQuestion:
    answers = _alternatives(gap)
    if gap["number"]:
        kind, answers = "numerical", list(map(_with_tolerance, answers))
    elif gap["words"]:
        kind, answers = "shortanswer", list(map(_as_words, answers))
    else:
        kind = "multichoice"
        answers = [a._replace(text=a.text._replace(files=stem.files)) for a in answers]
    return whole._replace(
        type=kind,
        answers=tuple(answers),
        points=int(gap["weight"] or 1),
        single=not gap["many"],
        case_matters=bool(gap["case"]),
    )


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
    answers = _alternatives(gap)
    _keep_feedback(builder, answers, is_alone=is_alone)
    if gap["words"]:
        typed = list(map(_as_words, answers))
        accepted = accepted_words(builder, typed, case_matters=bool(gap["case"]))
        return escape(" / ".join(accepted) or "…", quote=False), ""
    files = builder.question.text.files
    options = [builder.html(answer.text._replace(files=files)) for answer in answers]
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


def _alternatives(gap: re.Match[str]) -> list[BankAnswer]:
    texts = re.split(r"(?<!\\)~", gap["alternatives"])
    refuse_too_many(texts)
    return [answer for text in texts if not is_blank((answer := _alternative(text)).text)]


def _alternative(text: str) -> BankAnswer:
    parts = _ALTERNATIVE.fullmatch(re.sub(r"\\([}~])", r"\1", text))
    assert parts is not None
    fraction = FULL if parts["full"] else float(read_number(parts["fraction"] or "0"))
    words = parts["text"].replace("\\#", "#").strip()
    return BankAnswer(
        Prose(words, "moodle"), fraction, Prose(parts["feedback"].replace("\\#", "#"))
    )


def _as_words(answer: BankAnswer) -> BankAnswer:
    return answer._replace(text=Prose(unescape(answer.text.text), "plain"))


def _with_tolerance(answer: BankAnswer) -> BankAnswer:
    value, _, tolerance = plain_text(answer.text.text).partition(":")
    return answer._replace(text=Prose(value), tolerance=tolerance)


def _offer(options: Sequence[str]) -> str:
    distinct = _sorted(options)
    return " / ".join(distinct) if len(distinct) > 1 else ""


def _sorted(options: Sequence[str]) -> list[str]:
    """Authors tend to put the key first, which must not show."""
    return sorted(set(options), key=lambda option: (plain_text(option).casefold(), option))


def _inert(html: str) -> str:
    """With nothing that would end a gap or start its hint."""
    return re.sub(r"\}|:(?=:|$)", lambda match: f"&#{ord(match[0])};", html)
