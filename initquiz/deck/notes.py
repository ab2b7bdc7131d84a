"""A `##` block to a note."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise, repeat
from typing import Any

from initquiz.deck import lists
from initquiz.deck.blocks import Block
from initquiz.deck.gaps import gaps_of
from initquiz.deck.lines import Line, heading_and_lines, heading_text, is_part_heading, joined
from initquiz.deck.misplaced import after_fence, misplaced_lines, option_problems, stray_text
from initquiz.deck.model import PARTS, STEPS, FenceLine, Note, Topic, answer_keyword
from initquiz.deck.settings import NOTE_KEYS, PART_KEYS, SWITCHES, read_settings
from initquiz.errors import Place, Problem
from initquiz.language import tr

MAX_NOTE_CHARACTERS = 100_000
MAX_PARTS = 50

NO_TOPIC = Topic("")

_FENCE_LINE = re.compile(r"\s*+([^\s:：]++)([^:：]*+)[:：](.*)")
_ASSIGNMENT = re.compile(r"((?:let|vary|trap|sample) [\w-]+|number|unit) *= *(.+)")
_QUOTE_MARK = re.compile(r"^ {0,3}> ?", re.MULTILINE)
_WITH_OPTIONS = (None, "choice", "multi", STEPS)
_WORD = r"[\w-]++"
_TAGS = rf"{_WORD}(?>(?:, |::|[./]){_WORD})*+"
# A heading and a one-line answer, with nothing to interpret, as most notes of a large deck are.
# An imported one has an id or tags between them.
_PLAIN = re.compile(
    r"## +(?P<question>\S[^\n]*+(?<![\s#]))\n+"
    rf"(?:<!-- (?:id: (?P<id>{_WORD})(?:; |(?= -->)))?(?:tags: (?P<tags>{_TAGS}))? -->\n> |> +)"
    r"(?P<quote>[^\s*+-][^\n]*+)"
)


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
    """The note in spite of its faults, to look for more. None if it cannot be read at all."""
    place = Place(file, block.line)
    if len(block.source) > MAX_NOTE_CHARACTERS:
        message = tr("This note is longer than {limit} characters.", limit=MAX_NOTE_CHARACTERS)
        problems.append(Problem(place, message, tr("Split it.")))
        return None
    if plain := _PLAIN.fullmatch(block.source):
        question, note_id, tags, quote = plain.groups("")
        all_tags = tuple(dict.fromkeys([*topic.tags, *tags.split(", ")])) if tags else topic.tags
        return Note(question, quote, "basic", place, topic.title, all_tags, note_id)
    return _parse(block, place, topic, translates, problems)


def is_plain(source: str) -> bool:
    """Whether nothing in the block opens what another could close."""
    return bool(_PLAIN.fullmatch(source))


def _parse(
    block: Block, place: Place, topic: Topic, original: Note | None, problems: list[Problem]
) -> Note | None:
    heading, lines = heading_and_lines(block.source, block.line)
    lines, *part_lines = _split_into_parts(lines, original) if "###" in block.source else [lines]
    settings = read_settings(lines, NOTE_KEYS, place.file, problems)
    settings["tags"] = tuple(dict.fromkeys(topic.tags + settings.get("tags", ())))
    settings["topic"] = topic.title
    if len(part_lines) > MAX_PARTS:
        message = tr("This note has more than {limit} parts.", limit=MAX_PARTS)
        problems.append(Problem(place, message, tr("Split it.")))
        return None
    if part_lines:
        inherited = {key: value for key, value in settings.items() if key in SWITCHES.values()}
        originals = chain(original.parts if original else (), repeat(None))
        parts = [_part(each, inherited, place, next(originals), problems) for each in part_lines]
        if None in parts:
            return None
        settings["parts"] = tuple(parts)
    note = _note(heading, lines, dict(settings), place, original, problems)
    if note and note.parts and "points" not in settings:
        return note._replace(points=note.implied_points)
    return note


def _split_into_parts(lines: list[Line], original: Note | None) -> list[list[Line]]:
    """The note's own lines, and then each part's. In most kinds, a `###` is only a heading."""
    starts = [index for index, line in enumerate(lines) if is_part_heading(line)]
    own = lines[: starts[0]] if starts else lines
    kind = original.kind if original else read_settings(own, NOTE_KEYS, "", []).get("kind")
    if kind not in (PARTS, STEPS):
        return [lines]
    return [lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]


def _part(
    lines: list[Line],
    inherited: dict[str, Any],
    whole: Place,
    original: Note | None,
    problems: list[Problem],
) -> Note | None:
    heading, *body = lines
    settings = inherited | read_settings(body, PART_KEYS, whole.file, problems)
    place = whole._replace(line=heading.number)
    return _note(
        heading_text(heading.text), body, settings, place, original, problems, is_part=True
    )


def _note(
    heading: str,
    lines: list[Line],
    settings: dict[str, Any],
    place: Place,
    original: Note | None,
    problems: list[Problem],
    *,
    is_part: bool = False,
) -> Note | None:
    """A note without its parts, or one part. What it finds is added to `settings`."""
    if original:
        settings |= {"kind": original.kind, "is_typed": original.is_typed}
    kind = settings.get("kind")
    fence = read_fence(lines, place.file, problems)
    lines = [line for line in lines if line.kind != "comment"]
    body, quote = _split_off_quote(lines)
    # A translation has no fence to stand between its stem and the quote that explains it.
    is_explained = original and original.quote and not _QUOTE_MARK.search(original.question)
    if kind == PARTS and not (is_explained or any(line.kind == "quiz" for line in body)):
        body, quote = lines, ""  # A stem may well end in a quotation.
    if misplaced := misplaced_lines(body, place.file, kind, has_quote=bool(quote)):
        problems += misplaced
        if any(line.kind == "unclosed" for line in body):
            return None
    prose = [line for line in body if line.kind != "quiz"]
    marker = _option_marker(fence, original, is_part=is_part)
    before, after = _take_answers(prose, settings, marker, place, problems)
    if not misplaced:
        problems += stray_text(after, place.file)
        if len(before) == len(prose) and kind not in ("cloze", PARTS):
            problems += stray_text(after_fence(heading, body, has_quote=bool(quote)), place.file)
    body = before + after
    while body and body[-1].kind in ("blank", "rule"):
        body.pop()
    question = f"{heading}\n\n{joined(body)}".strip()
    gaps = gaps_of(question, is_typed=settings.get("is_typed", False)) if kind == "cloze" else ()
    note = Note(question, quote, place=place, gaps=gaps, fence=fence, **settings)
    if kind is None:
        note = note._replace(kind=note.implied_kind)
    if ":" not in quote and "：" not in quote:
        return note
    quote, hints, traps = lists.split_quote(quote, trap_names(original or note))
    return note._replace(quote=quote, hints=hints, traps=traps)


def _option_marker(
    fence: Sequence[FenceLine], original: Note | None, *, is_part: bool
) -> re.Pattern[str]:
    """Elsewhere, "[if …]" is only text that a list item happens to start with."""
    if original:
        takes_conditions = any(option.condition for option in original.options)
    else:
        takes_conditions = is_part or (bool(fence) and not answer_keyword(fence))
    return lists.TASK_OR_CONDITION if takes_conditions else lists.TASK


def trap_names(note: Note) -> set[str]:
    """The words by which the note or its parts may be naming traps."""
    in_fence = {line.name for line in note.fence if line.keyword == "trap"}
    return in_fence.union((o.feedback for o in note.options), *map(trap_names, note.parts))


def read_fence(lines: list[Line], file: str, problems: list[Problem]) -> tuple[FenceLine, ...]:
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
    body: list[Line],
    settings: dict[str, Any],
    marker: re.Pattern[str],
    place: Place,
    problems: list[Problem],
) -> tuple[list[Line], list[Line]]:
    """Move the options, pairs or sequence to `settings`, and return the lines around them."""
    kind = settings.get("kind")
    if kind == "match":
        before, settings["pairs"], after = lists.last_table(body, place.file, problems)
    elif kind == "order":
        before, items, after = lists.last_list(body, lists.NUMBERED)
        settings["sequence"] = tuple(item.text for item in items)
        between, bullets, rest = lists.last_list(after, lists.BULLET)
        settings["distractors"], after = tuple(item.text for item in bullets), between + rest
    elif kind in _WITH_OPTIONS:
        before, items, after = lists.last_list(body, marker)
        if not items:
            return body, []
        settings["options"] = tuple(map(lists.option_of, items))
        among = body[len(before) : len(body) - len(after)]
        problems += option_problems(before, among, place.file)
    else:
        return body, []
    return before, after
