"""A question as the fields of an Anki note."""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape as escape_html
from itertools import count

from initquiz.cards.card import Question, Variant
from initquiz.cards.kinds.formula import TypedFormula
from initquiz.cards.shapes import Arrange, Pick, Reveal, Typed
from initquiz.deck.gaps import with_gaps
from initquiz.deck.model import Gap
from initquiz.formats.html.markup import unwrapped
from initquiz.language import tr
from initquiz.prose.escaping import escape

Html = Callable[[str], str]  # From Markdown.

MAX_CLOZE_NUMBER = 500

# Characters that Unicode reserves for a program's inner use hold a gap's place.
_START, _HINT, _END = "\ufde0", "\ufde1", "\ufde2"
_HELD = re.compile(f"{_START}(.*?)(?:{_HINT}(.*?))?{_END}", re.DOTALL)
_MATH_OR_BRACE = re.compile(r"(\\\(.*?\\\)|\\\[.*?\\\])|\}", re.DOTALL)


def plain_fields(question: Question, html: Html) -> dict[str, str]:
    front, back, typed = [html(question.prompt)], [], ""
    match shape := question.shape:
        case Reveal():
            back = [html(shape.answer)]
        case Typed():
            # Anki compares letter by letter, which would fault most right formulas.
            typed = (
                ""
                if isinstance(shape, TypedFormula)
                else escape_html(shape.right_response, quote=False)
            )
            unit = tr("Answer in {unit}.", unit=shape.unit) if shape.unit else ""
            front.append(html(escape(unit)))
            back = [] if typed else [html(shape.answer)]
        case Pick():
            front.append(html(tr("Pick all that apply.")) if shape.many else "")
            front.append(_list("ol", (html(option.text) for option in shape.options)))
            right = [(n, o) for n, o in enumerate(shape.options, 1) if o.right]
            back = [_numbered(n, f"{o.text}\n\n{o.feedback}", html) for n, o in right]
        case Arrange():
            front.append(_list("ul", map(html, shape.prompts)))
            front.append(_list("ol" if shape.prompts else "ul", map(html, shape.items)))
            back = [html(shape.answer)]
    back += [html(question.explanation), _mistakes(question, html)]
    hint = _blocks(map(html, question.hints))
    return {"Front": _blocks(front), "Back": _blocks(back), "Typed": typed, "Hint": hint}


def cloze_fields(question: Question, html: Html) -> dict[str, str]:
    note = question.card.note
    numbers = _numbers(note.gaps)
    remaining = (numbers[gap.label] for gap in note.gaps)

    def held(gap: Gap) -> str:
        # Between tags, the gap's own emphasis is read as it is in a review.
        hint = f"<u>{_HINT}</u>{gap.hint}" if gap.hint else ""
        return f"<u>{_START}</u>{gap.answer}{hint}<u>{_END}</u>"

    def cloze(match: re.Match[str]) -> str:
        parts = (_inside_a_cloze(part) for part in match.groups() if part)
        return f"{{{{c{next(remaining)}::{'::'.join(parts)}}}}}"

    fill = Variant(question.card, question.seed, question.values).fill
    text = html(fill(with_gaps(note, held))).replace("::", ":&#58;")
    text = re.sub(f"<u>([{_START}-{_END}])</u>", r"\1", text)
    return {
        "Text": _blocks([_HELD.sub(cloze, text)]),
        "Back": _blocks([html(question.explanation)]),
        "Hint": _blocks(map(html, question.hints)),
    }


def _numbers(gaps: Sequence[Gap]) -> dict[str, int]:
    """Gaps keep their numbers, and the others take the first that are free."""
    own = {
        g.label: int(g.label) for g in gaps if g.numbered and 0 < int(g.label) <= MAX_CLOZE_NUMBER
    }
    free = (number for number in count(1) if number not in own.values())
    return {label: own.get(label) or next(free) for label in dict.fromkeys(g.label for g in gaps)}


def _inside_a_cloze(html: str) -> str:
    """Anki ends a cloze at the first }}, even in math, and its answer at the first ::."""

    def guarded(match: re.Match[str]) -> str:
        return re.sub(r"\}(?=\})", "} ", match[1]) if match[1] else "&#125;"

    return re.sub("^:|:$", "&#58;", _MATH_OR_BRACE.sub(guarded, html))


def _mistakes(question: Question, html: Html) -> str:
    """Each wrong answer that has something to be said about it."""

    def remark(name: str) -> str:
        trap = question.traps.get(name)
        return f"**{trap.title}** {trap.feedback}" if trap else ""

    shape = question.shape
    remarks = []
    if isinstance(shape, Typed):
        remarks = [f"✗ `{key}`: {remark(name)}" for name, key in shape.trap_responses.items()]
    elif isinstance(shape, Pick):
        wrong = [(n, o) for n, o in enumerate(shape.options, 1) if not o.right]
        said = [(number, remark(option.trap) or option.feedback) for number, option in wrong]
        remarks = [f"✗ {number}: {text}" for number, text in said if text]
    return "".join(map(html, remarks))


def _numbered(number: int, markdown: str, html: Html) -> str:
    return f'<ol start="{number}"><li>{_blocks([html(markdown)])}</li></ol>'


def _list(tag: str, items: Iterable[str]) -> str:
    listed = "".join(f"<li>{_blocks([item])}</li>" for item in items)
    return f"<{tag}>{listed}</{tag}>" if listed else ""


def _blocks(pieces: Iterable[str]) -> str:
    return unwrapped("".join(pieces))
