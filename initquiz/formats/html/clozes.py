"""Text with Anki's {{c1::gaps}} as notes."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from initquiz.deck.gaps import MAX_GAPS
from initquiz.deck.inline import find_gaps, has_unclosed_gap, masked
from initquiz.deck.model import Note
from initquiz.formats.html.markup import markdown_from_html
from initquiz.formats.markdown import paragraphs
from initquiz.formats.stand_ins import GAP_END, GAP_HINT, GAP_START

MAX_NESTING = 10  # A gap that lies deeper is text.

_OPENING = re.compile(r"\{\{c([0-9]{1,4}(?:,[0-9]{1,4})*)::")
_TOKEN = re.compile(rf"{_OPENING.pattern}|\}}\}}")
_BLOCK = re.compile(r"<(?:table|pre|ul|ol|li|td|blockquote)\b", re.IGNORECASE)
_SPACING = re.compile(r"((?:\s|&nbsp;|<br ?/?>|</?div>)+)")
_INSIDE = f"([^{GAP_START}{GAP_HINT}{GAP_END}]*)"
_HELD = re.compile(f"{GAP_START}{_INSIDE}(?:{GAP_HINT}{_INSIDE})?{GAP_END}")
_END_BEFORE_A_LINK = re.compile(rf"{GAP_END}(?=\[[^\[\]]*\]\((?:media/|//|(?i:https?):))")


class _Gap(NamedTuple):
    numbers: tuple[int, ...]
    inside: Sequence["str | _Gap"]
    hint: str


_Pieces = Sequence[str | _Gap]
ToMarkdown = Callable[[str], str]  # From HTML.


class Clozes(NamedTuple):
    notes: list[Note]
    cards: dict[int, tuple[int, str]]  # For each number: which of the notes, and which part of it.


def has_clozes(html: str) -> bool:
    return "{{c" in html and any(isinstance(piece, _Gap) for piece in _parse(html))


def cloze_numbers(html: str) -> set[int]:
    return {number for gap in _gaps(_parse(html)) for number in gap.numbers}


def cloze_notes(
    html: str,
    base: Note,
    only: Collection[int] | None = None,
    to_markdown: ToMarkdown = markdown_from_html,
) -> Clozes:
    """One cloze note or, where none can say the same, a family of plain notes.

    `base` gives them their id, tags and topic, and its quote is their explanation. With `only`,
    just those numbers get cards. Plain text must first go through `html.escape`.
    """
    pieces = _parse(html)
    present = cloze_numbers(html) - {0}
    numbers = sorted(present if only is None else present.intersection(only))[:MAX_GAPS]
    if not numbers:
        return Clozes([], {})
    if question := _with_gaps(pieces, numbers, to_markdown):
        note = base._replace(question=question, kind="cloze", gaps=tuple(find_gaps(question)))
        return Clozes([note], {number: (0, str(number)) for number in numbers})
    notes = [_plain_note(pieces, number, base, to_markdown) for number in numbers]
    return Clozes(notes, {number: (index, "") for index, number in enumerate(numbers)})


def without_clozes(html: str) -> str:
    """The text with every gap filled in."""
    return _shown(_parse(html), 0) if "{{c" in html else html


@lru_cache(maxsize=4)  # One field is asked about several times in a row.
def _parse(html: str) -> _Pieces:
    levels: list[list[str | _Gap]] = [[]]
    openings: list[re.Match[str]] = []
    position = 0
    for token in _TOKEN.finditer(html):
        if (len(openings) >= MAX_NESTING) if token[1] else not openings:
            continue
        levels[-1].append(html[position : token.start()])
        position = token.end()
        if token[1]:
            openings.append(token)
            levels.append([])
            continue
        *inside, last = levels.pop()
        answer, _, hint = str(last).partition("::")
        numbers = tuple(map(int, openings.pop()[1].split(",")))
        levels[-1].append(_Gap(numbers, [*inside, answer], hint))
    pieces = levels[0]
    for opening, unclosed in zip(openings, levels[1:], strict=True):
        pieces += [opening[0], *unclosed]
    return [*pieces, html[position:]]


def _gaps(pieces: _Pieces) -> Iterator[_Gap]:
    for piece in pieces:
        if isinstance(piece, _Gap):
            yield piece
            yield from _gaps(piece.inside)


def _shown(pieces: _Pieces, number: int, show: Callable[[_Gap], str] | None = None) -> str:
    """With the gaps of `number` as `show` has them, and all others filled in."""

    def text(piece: str | _Gap) -> str:
        if isinstance(piece, str):
            return piece
        return (
            show(piece) if show and number in piece.numbers else _shown(piece.inside, number, show)
        )

    return "".join(map(text, pieces))


def _with_gaps(pieces: _Pieces, numbers: Sequence[int], to_markdown: ToMarkdown) -> str:
    """The question of a cloze note, or nothing if it cannot be written."""
    html: list[str] = []
    labels: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            html.append(piece)
            continue
        wanted = [number for gap in _gaps([piece]) for number in gap.numbers if number in numbers]
        answer = _shown(piece.inside, 0)
        if len(wanted) > 1 or (wanted and wanted[0] not in piece.numbers):
            return ""
        if wanted and (_BLOCK.search(answer) or GAP_HINT in answer):
            return ""
        html.append(_held(answer, piece.hint) if wanted else answer)
        labels += map(str, wanted)
    markdown = to_markdown("".join(html))
    visible = masked(markdown)
    if not visible.count(GAP_START) == visible.count(GAP_END) == len(labels) <= MAX_GAPS:
        return ""  # A gap lies in math or code.
    # A bracket beside a gap would be taken for one of the gap's own.
    markdown = markdown.replace(f"[{GAP_START}", f"&#91;{GAP_START}")
    markdown = markdown.replace(f"{GAP_END}]", f"{GAP_END}\\]")
    # Once the gap is filled in, the link would touch a word, and so be no link.
    markdown = _END_BEFORE_A_LINK.sub(f"{GAP_END} ", markdown)
    remaining = iter(labels)
    question = _HELD.sub(lambda held: _gap(next(remaining, ""), held), markdown)
    gaps = list(find_gaps(question))
    is_sound = all(gap.answer and "\n\n" not in gap.answer for gap in gaps)
    is_exact = [gap.label for gap in gaps] == labels and not has_unclosed_gap(question)
    return question if is_sound and is_exact else ""


def _held(answer: str, hint: str) -> str:
    """Spaces and line ends at its edges stay outside the gap."""
    pieces = _SPACING.split(answer)  # Words and spacing, by turns.
    before = "".join(pieces[:2]) if not pieces[0] else ""
    after = "".join(pieces[-2:]) if not pieces[-1] else ""
    inside = answer.removeprefix(before).removesuffix(after)
    return f"{before}{GAP_START}{inside}{GAP_HINT + hint if hint.strip() else ''}{GAP_END}{after}"


def _gap(label: str, held: re.Match[str]) -> str:
    inside = " | ".join(_guarded(text.strip()) for text in held.groups() if text is not None)
    return f"[[{label}: {inside}]]"


def _guarded(markdown: str) -> str:
    """With no character that would end a gap or start its hint."""
    if "|" in markdown:
        pairs = zip(markdown, masked(markdown), strict=True)
        markdown = "".join("\\|" if seen == "|" else character for character, seen in pairs)
    return f"{markdown} " if markdown.endswith(("]", "\\")) else markdown


def _plain_note(pieces: _Pieces, number: int, base: Note, to_markdown: ToMarkdown) -> Note:
    def hidden(gap: _Gap) -> str:
        return f"<mark>[{gap.hint or '…'}]</mark>"

    def revealed(gap: _Gap) -> str:
        return f"<mark>{_shown(gap.inside, 0)}</mark>"

    answer = to_markdown(_shown(pieces, number, revealed))
    return base._replace(
        question=to_markdown(_shown(pieces, number, hidden)),
        quote=paragraphs(answer, base.quote),
        kind="basic",
        id=base.id and f"{base.id}-c{number}",
        family=base.family or base.id,
    )
