"""A question as the fields of an Anki note."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape as escape_html
from itertools import count

from initquiz.cards.occlusion import is_an_answer, picture_in
from initquiz.cards.question import Field, Question
from initquiz.cards.shapes import Arrange, Pick
from initquiz.cards.variant import Variant
from initquiz.deck.gaps import with_gaps
from initquiz.deck.model import Gap, Note
from initquiz.formats.anki.occlusion import clozes_of
from initquiz.formats.figures import FigureFiles, before_pictures
from initquiz.formats.html.markup import unwrapped
from initquiz.formats.stand_ins import GAP_END, GAP_HINT, GAP_START
from initquiz.language import tr
from initquiz.prose.escaping import escape

Html = Callable[[str], str]  # From Markdown.

MAX_CLOZE_NUMBER = 500

_PLAIN_NUMBER = re.compile("[1-9][0-9]{0,2}")
_HELD = re.compile(f"{GAP_START}(.*?)(?:{GAP_HINT}(.*?))?{GAP_END}", re.DOTALL)
_MATH_OR_BRACE = re.compile(r"(\\\(.*?\\\)|\\\[.*?\\\])|\}", re.DOTALL)


def plain_fields(question: Question, html: Html) -> dict[str, str]:
    """A problem is one card, with all its parts on the front. Steps are a hint, and on the back."""
    first = question.fields[0].typed
    # Anki has one box to type in, and compares letter by letter.
    typed = first.right_response if first and first.has_one_spelling and not question.stem else ""
    front, back = [html(question.stem)], []
    for field in question.fields:
        front += _asked(field, html)
        back += [] if typed else _answer(field, html)
        for step in question.steps:  # They lead up to the explanation.
            back += map(html, [step.labelled(step.prompt), step.shape.answer, step.explanation])
        back += _explained(field, html)
    hints = [field.labelled(hint) for field in question.fields for hint in field.hints]
    hints += [step.labelled(step.prompt) for step in question.steps]
    return {
        "Front": _blocks(front),
        "Back": _blocks([*back, html(question.explanation)]),
        "Typed": escape_html(typed, quote=False),
        "Hint": _blocks(map(html, hints)),
    }


def bare_fields(note: Note, html: Html) -> dict[str, str]:
    """What `plain_fields` gives for a bare note, which need not be posed."""
    return {"Front": unwrapped(html(note.question)), "Back": unwrapped(html(note.quote))}


def _asked(field: Field, html: Html) -> list[str]:
    unit = tr("Answer in {unit}.", unit=field.unit) if field.unit else ""
    many = tr("Pick all that apply.") if isinstance(field.shape, Pick) and field.shape.many else ""
    is_an_order = isinstance(field.shape, Arrange) and not field.rows_to_match
    return [
        html(field.labelled(field.prompt)),
        html(escape(unit) or many),
        _list("ul", map(html, field.rows_to_match)),
        _list("ul" if is_an_order else "ol", map(html, field.options)),
    ]


def _answer(field: Field, html: Html) -> list[str]:
    if not isinstance(field.shape, Pick):
        return [html(field.labelled(field.shape.answer))]
    right = [(n, o) for n, o in enumerate(field.shape.options, 1) if o.right]
    return [html(field.label), *(_numbered(n, f"{o.text}\n\n{o.feedback}", html) for n, o in right)]


def _explained(field: Field, html: Html) -> list[str]:
    wrong = field.known_wrong_answers
    said = (f"✗ {given + 1 if isinstance(given, int) else given}: {text}" for given, text in wrong)
    return [html(field.explanation), *map(html, said)]


def cloze_fields(question: Question, html: Html, files: FigureFiles) -> dict[str, str]:
    note, (field,) = question.card.note, question.fields
    numbers = _numbers({gap.label: gap.numbered for gap in note.gaps})
    remaining = (numbers[gap.label] for gap in note.gaps)

    def held(gap: Gap) -> str:
        if gap.setting != "prose":
            return f"{GAP_START}{gap.answer}{GAP_END}"
        # Between tags, the gap's own emphasis is read as it is in a review.
        hint = f"<u>{GAP_HINT}</u>{gap.hint}" if gap.hint else ""
        return f"<u>{GAP_START}</u>{gap.answer}{hint}<u>{GAP_END}</u>"

    def cloze(match: re.Match[str]) -> str:
        parts = (_inside_a_cloze(part) for part in match.groups() if part)
        return f"{{{{c{next(remaining)}::{'::'.join(parts)}}}}}"

    fill = Variant(question.card, question.seed, question.values).fill
    markdown = before_pictures(fill(with_gaps(note, held)), field.figures, files)
    text = html(markdown).replace("::", ":&#58;")
    text = re.sub(f"<u>([{GAP_START}-{GAP_END}])</u>", r"\1", text)
    return {
        "Text": _blocks([_HELD.sub(cloze, text)]),
        "Back": _blocks([html(field.explanation)]),
        "Hint": _blocks(map(html, field.hints)),
    }


def masked_fields(question: Question, html: Html, files: FigureFiles) -> dict[str, str]:
    note, occlusion = question.card.note, question.card.logic.occlusion
    assert occlusion is not None
    variant = Variant(question.card, question.seed, question.values)
    text = variant.fill(note.question)
    picture = picture_in(text, note)
    # Anki masks one picture. Anywhere else, it would be bare.
    header = before_pictures(picture.removed_from(text), variant.figures, files)
    hints = (picture.removed_from(variant.fill(hint)) for hint in note.hints)
    numbers = _numbers({label: bool(_PLAIN_NUMBER.fullmatch(label)) for label in occlusion.masks})
    answers = (
        f"{{{{c{number}::{_inside_a_cloze(_blocks([html(variant.fill(label))]))}}}}}"
        for label, number in numbers.items()
        if is_an_answer(label)
    )
    return {
        "Occlusion": clozes_of(occlusion, numbers),
        "Image": _blocks([html(picture.image)]),
        "Header": _blocks([html(header.strip())]),
        "Back": _blocks([html(question.fields[0].explanation)]),
        "Hint": _blocks(map(html, hints)),
        "Answers": " ".join(answers),
    }


def _numbers(is_numbered: Mapping[str, bool]) -> dict[str, int]:
    """Labels keep their numbers, and the others take the first that are free."""
    numbered = (label for label in is_numbered if is_numbered[label])
    own = {label: int(label) for label in numbered if 0 < int(label) <= MAX_CLOZE_NUMBER}
    free = (number for number in count(1) if number not in own.values())
    return {label: own.get(label) or next(free) for label in is_numbered}


def _inside_a_cloze(html: str) -> str:
    """Anki ends a cloze at the first }}, even in math, and its answer at the first ::."""

    def guarded(match: re.Match[str]) -> str:
        return re.sub(r"\}(?=\})", "} ", match[1]) if match[1] else "&#125;"

    return re.sub("^:|:$", "&#58;", _MATH_OR_BRACE.sub(guarded, html))


def _numbered(number: int, markdown: str, html: Html) -> str:
    return f'<ol start="{number}"><li>{_blocks([html(markdown)])}</li></ol>'


def _list(tag: str, items: Iterable[str]) -> str:
    listed = "".join(f"<li>{_blocks([item])}</li>" for item in items)
    return f"<{tag}>{listed}</{tag}>" if listed else ""


def _blocks(pieces: Iterable[str]) -> str:
    return unwrapped("".join(pieces))
