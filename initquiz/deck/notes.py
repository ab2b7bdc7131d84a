"""A `##` block to a note."""

import re
from typing import Any

from initquiz.deck import lists
from initquiz.deck.blocks import Block
from initquiz.deck.inline import find_gaps
from initquiz.deck.lines import Line, heading_and_lines, joined
from initquiz.deck.model import FenceLine, Note, Topic
from initquiz.deck.settings import NOTE_KEYS, read_settings
from initquiz.errors import Place, Problem, ProblemError
from initquiz.language import tr

MAX_NOTE_CHARACTERS = 100_000

NO_TOPIC = Topic("")

_FENCE_LINE = re.compile(r"\s*([^\s:：]+)([^:：]*)[:：](.*)")
_QUOTE_MARK = re.compile(r"^ {0,3}> ?", re.MULTILINE)
_KIND_OF_ANSWER = {"number": "number", "integer": "number", "formula": "formula", "text": "text"}
# A heading and a one-line answer, with nothing to interpret, as most notes of a large deck are.
_TWO_LINES = re.compile(r"## +(\S[^\n]*(?<![\s#]))\n+> +([^\s*+-][^\n]*)")


def parse_note(
    block: Block,
    file: str,
    problems: list[Problem],
    topic: Topic = NO_TOPIC,
    *,
    translates: Note | None = None,
) -> Note | None:
    """The note, or None if it is broken. Either way, what is wrong is added to `problems`."""
    place = Place(file, block.line)
    if len(block.source) > MAX_NOTE_CHARACTERS:
        message = tr("This note is longer than {limit} characters.", limit=MAX_NOTE_CHARACTERS)
        problems.append(Problem(place, message, tr("Split it.")))
        return None
    if simple := _TWO_LINES.fullmatch(block.source):
        return Note(simple[1], simple[2], "basic", place, topic.title, topic.tags)
    found: list[Problem] = []
    try:
        note = _parse(block, place, topic, translates, found)
    except ProblemError as error:
        found.append(error.problem)
    problems += found
    return None if any(problem.severity == "error" for problem in found) else note


def _parse(
    block: Block, place: Place, topic: Topic, original: Note | None, problems: list[Problem]
) -> Note:
    heading, lines = heading_and_lines(block.source, block.line)
    fields = read_settings(lines, NOTE_KEYS, place.file, problems)
    fields["tags"] = tuple(dict.fromkeys(topic.tags + fields.get("tags", ())))
    if original:
        fields["kind"] = original.kind
    fence = _fence(lines, place.file, problems)
    body, quote = _split_off_quote([line for line in lines if line.kind != "comment"])
    _refuse_slips(body, place.file, has_quote=bool(quote))
    body = _take_answers([line for line in body if line.kind != "quiz"], fields, place, problems)
    while body and body[-1].kind in ("blank", "rule"):
        body.pop()
    question = f"{heading}\n\n{joined(body)}".strip()
    answers = [_KIND_OF_ANSWER[line.keyword] for line in fence if line.keyword in _KIND_OF_ANSWER]
    kind = fields.pop("kind", answers[0] if answers else "basic")
    gaps = tuple(find_gaps(question)) if kind == "cloze" else ()
    note = Note(question, quote, kind, place, topic.title, gaps=gaps, fence=fence, **fields)
    if ":" not in quote and "：" not in quote:
        return note
    quote, hints, traps = lists.split_quote(quote, trap_names(original or note))
    return note._replace(quote=quote, hints=hints, traps=traps)


def trap_names(note: Note) -> set[str]:
    """The words by which the note may be naming traps."""
    in_fence = {line.name for line in note.fence if line.keyword == "trap"}
    return in_fence | {option.feedback for option in note.options}


def _fence(lines: list[Line], file: str, problems: list[Problem]) -> tuple[FenceLine, ...]:
    entries = []
    for kind, text, number in lines:
        if kind != "quiz" or text.lstrip().startswith(("```", "~~~")) or not text.strip():
            continue
        if match := _FENCE_LINE.fullmatch(text):
            entries.append(FenceLine(match[1].lower(), match[2].strip(), match[3].strip(), number))
        else:
            remedy = tr("Write 'key: value', as in 'number: 2/n'.")
            problems.append(Problem(Place(file, number), tr("This line has no ':'."), remedy))
    return tuple(entries)


def _split_off_quote(lines: list[Line]) -> tuple[list[Line], str]:
    end = len(lines)
    while end and lines[end - 1].kind in ("blank", "rule", "quiz"):
        end -= 1
    start = end
    while start and lines[start - 1].kind in ("quote", "blank"):
        start -= 1
    quote = _QUOTE_MARK.sub("", joined(lines[start:end]))
    return lines[:start], quote.strip("\n").rstrip()


def _refuse_slips(body: list[Line], file: str, *, has_quote: bool) -> None:
    """Refuse the slips of the pen that would show an answer as part of the question."""
    quote: Line | None = None
    after_answers = False
    for line in body:
        place = Place(file, line.number)
        if line.kind == "unclosed":
            raise ProblemError(place, tr("This fence is never closed."), tr("End it with ```."))
        if line.kind == "heading" and quote and (line.text.startswith("##") or not has_quote):
            raise ProblemError(
                place,
                tr("This line starts no note, so the answer above it is part of a question."),
                tr("Start a note with '## ', and a topic with '# '."),
            )
        if line.kind == "quote":
            quote = line
        elif quote is None and (line.kind == "quiz" or lists.TASK.match(line.text)):
            after_answers = True
    if quote and after_answers and not has_quote:
        raise ProblemError(
            Place(file, quote.number),
            tr("Text follows this quote, so it would be shown with the question."),
            tr("Start each line of the answer with '>'."),
        )


def _take_answers(
    body: list[Line], fields: dict[str, Any], place: Place, problems: list[Problem]
) -> list[Line]:
    """Move the options, pairs or steps from the body to `fields`."""
    kind = fields.get("kind")
    if kind == "match":
        body, fields["pairs"] = lists.last_table(body, place.file)
        return body
    if kind not in (None, "choice", "multi", "order"):
        return body
    before, items, after = lists.last_list(body, lists.NUMBERED if kind == "order" else lists.TASK)
    if kind == "order":
        fields["steps"] = tuple(item.text for item in items)
    elif items:
        fields["options"] = options = tuple(map(lists.option_of, items))
        fields.setdefault("kind", "multi" if sum(o.right for o in options) > 1 else "choice")
    if stray := [line for line in after if line.kind not in ("blank", "rule")]:
        problems.append(_stray_text(stray[0], place.file))
    if items and kind != "order" and (earlier := lists.last_list(before, lists.TASK).items):
        raise ProblemError(
            Place(place.file, earlier[-1].line),
            tr("The options are interrupted after this one."),
            tr("Indent what belongs to an option."),
        )
    return before + after


def _stray_text(line: Line, file: str) -> Problem:
    return Problem(
        Place(file, line.number),
        tr("This text is shown with the question."),
        tr("If it explains the answer, start it with '>'."),
        "warning",
    )
