"""A `##` block to a note."""

import re
from typing import Any

from initquiz.deck import lists
from initquiz.deck.blocks import Block
from initquiz.deck.inline import find_gaps
from initquiz.deck.lines import Line, heading_and_lines, joined
from initquiz.deck.misplaced import after_fence, misplaced_lines, option_problems, stray_text
from initquiz.deck.model import FenceLine, Note, Topic
from initquiz.deck.settings import NOTE_KEYS, read_settings
from initquiz.errors import Place, Problem
from initquiz.language import tr

MAX_NOTE_CHARACTERS = 100_000

NO_TOPIC = Topic("")

_FENCE_LINE = re.compile(r"\s*+([^\s:：]++)([^:：]*+)[:：](.*)")
_ASSIGNMENT = re.compile(r"((?:let|vary|trap|sample) [\w-]+|number|unit) *= *(.+)")
_QUOTE_MARK = re.compile(r"^ {0,3}> ?", re.MULTILINE)
# Any other kind, even one that is added later, takes the last task list as its options.
_WITHOUT_OPTIONS = ("basic", "reversed", "cloze", "text", "number", "formula")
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
    known = len(problems)
    note = draft_note(block, file, problems, topic, translates=translates)
    if len(problems) > known and any(p.severity == "error" for p in problems[known:]):
        return None
    return note


def draft_note(
    block: Block,
    file: str,
    problems: list[Problem],
    topic: Topic = NO_TOPIC,
    *,
    translates: Note | None = None,
) -> Note | None:
    """The note in spite of its faults, to look for more. None if its parts cannot be told apart."""
    place = Place(file, block.line)
    if len(block.source) > MAX_NOTE_CHARACTERS:
        message = tr("This note is longer than {limit} characters.", limit=MAX_NOTE_CHARACTERS)
        problems.append(Problem(place, message, tr("Split it.")))
        return None
    if simple := _TWO_LINES.fullmatch(block.source):
        return Note(simple[1], simple[2], "basic", place, topic.title, topic.tags)
    return _parse(block, place, topic, translates, problems)


def _parse(
    block: Block, place: Place, topic: Topic, original: Note | None, problems: list[Problem]
) -> Note | None:
    heading, lines = heading_and_lines(block.source, block.line)
    fields = read_settings(lines, NOTE_KEYS, place.file, problems)
    fields["tags"] = tuple(dict.fromkeys(topic.tags + fields.get("tags", ())))
    if original:
        fields["kind"] = original.kind
    fence = _fence(lines, place.file, problems)
    body, quote = _split_off_quote([line for line in lines if line.kind != "comment"])
    if misplaced := misplaced_lines(body, place.file, fields.get("kind"), has_quote=bool(quote)):
        problems += misplaced
        if any(line.kind == "unclosed" for line in body):
            return None
    prose = [line for line in body if line.kind != "quiz"]
    before, after = _take_answers(prose, fields, place, problems)
    if not misplaced:
        problems += stray_text(after, place.file)
        if len(before) == len(prose) and fields.get("kind") != "cloze":
            problems += stray_text(after_fence(heading, body, has_quote=bool(quote)), place.file)
    body = before + after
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
        if text.lstrip().startswith(("#", "//")):
            remedy = tr("Put a remark outside it, between <!-- and -->.")
            problems.append(
                Problem(Place(file, number), tr("A quiz fence has no comments."), remedy)
            )
        elif match := _FENCE_LINE.fullmatch(text):
            entries.append(FenceLine(match[1].lower(), match[2].strip(), match[3].strip(), number))
        else:
            place = Place(file, number)
            problems.append(Problem(place, tr("This line has no ':'."), _with_a_colon(text)))
    return tuple(entries)


def _with_a_colon(text: str) -> str:
    assignment = _ASSIGNMENT.fullmatch(text.strip())
    if not assignment:
        return tr("Write 'key: value', as in 'number: 2/n'.")
    return tr("Write this line as '{shape}'.", shape=f"{assignment[1]}: {assignment[2]}")


def _split_off_quote(lines: list[Line]) -> tuple[list[Line], str]:
    end = len(lines)
    while end and lines[end - 1].kind in ("blank", "rule", "quiz"):
        end -= 1
    start = end
    while start and lines[start - 1].kind in ("quote", "blank"):
        start -= 1
    quote = _QUOTE_MARK.sub("", joined(lines[start:end]))
    return lines[:start], quote.strip("\n").rstrip()


def _take_answers(
    body: list[Line], fields: dict[str, Any], place: Place, problems: list[Problem]
) -> tuple[list[Line], list[Line]]:
    """Move the options, pairs or steps to `fields`, and return the lines before and after them."""
    kind = fields.get("kind")
    if kind == "match":
        before, fields["pairs"], after = lists.last_table(body, place.file, problems)
    elif kind == "order":
        before, items, after = lists.last_list(body, lists.NUMBERED)
        fields["sequence"] = tuple(item.text for item in items)
    elif kind not in _WITHOUT_OPTIONS:
        before, items, after = lists.last_list(body, lists.TASK)
        if not items:
            return body, []
        fields["options"] = options = tuple(map(lists.option_of, items))
        fields.setdefault("kind", "multi" if sum(o.right for o in options) > 1 else "choice")
        among = body[len(before) : len(body) - len(after)]
        problems += option_problems(before, among, place.file)
    else:
        return body, []
    return before, after
