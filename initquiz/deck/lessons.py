"""The quiz fences of a lesson, which stay in its text to mark where their figures go."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from initquiz.deck.lines import Line, joined, lines_of

KEYWORDS = ("let", "sample", "figure")

_MARK = "```quiz\n```"


def fences_in(lines: Sequence[Line]) -> list[list[Line]]:
    return [run for run in _runs(lines) if run[0].kind == "quiz"]


def prose_between_fences(lesson: str) -> list[str]:
    """One text more than there are fences. Any may be empty."""
    texts = [""]
    for run in _runs(lines_of(lesson)):
        if run[0].kind == "quiz":
            texts.append("")
        else:
            texts[-1] = joined(run)
    return texts


def with_fences_of(source: str, translated: str) -> str:
    """The translated lesson with a fence for each of the source's.

    Unless it has as many itself, each goes after as many paragraphs as in the source.
    """
    wanted, found = prose_between_fences(source), prose_between_fences(translated)
    if len(wanted) == len(found):
        return translated
    blocks = [block for text in found for block in _paragraphs(text)]
    *places, total = accumulate(len(_paragraphs(text)) for text in wanted)
    for place in reversed(places):
        blocks.insert(len(blocks) if place == total else place, _MARK)
    return "\n\n".join(blocks)


def _runs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Each fence, and each stretch between two."""
    run: list[Line] = []
    for line in lines:
        is_in_a_fence = bool(run) and run[0].kind == "quiz"
        if run and line.kind == "quiz" and not is_in_a_fence:
            yield run
            run = []
        run.append(line)
        if is_in_a_fence and line.text.lstrip().startswith(("```", "~~~")):
            yield run
            run = []
    if run:
        yield run


def _paragraphs(text: str) -> list[str]:
    """What is indented belongs to the list item before it."""
    paragraphs: list[str] = []
    for is_blank, lines in groupby(lines_of(text), lambda line: line.kind == "blank"):
        block = "" if is_blank else joined(list(lines))
        if paragraphs and block[:1].isspace():
            paragraphs[-1] += f"\n\n{block}"
        elif block:
            paragraphs.append(block)
    return paragraphs
