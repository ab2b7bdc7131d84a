"""Notes back to Markdown that reads as if it were written by hand."""

import re
from collections.abc import Iterable
from operator import attrgetter
from textwrap import indent

from initquiz.deck.blocks import regions
from initquiz.deck.files import HEADER_KEYS, front_matter_line
from initquiz.deck.inline import masked, replaced_in_code
from initquiz.deck.lines import is_part_heading, lines_of, opens_a_block
from initquiz.deck.model import PARTS, Deck, FenceLine, Note, Option, Topic, Trap
from initquiz.deck.settings import SWITCHES

_ENDS_IN_STEPS = re.compile(r"^[0-9]+[.)] .*(?>\n+ .*)*+\Z", re.MULTILINE)
_LIKE_A_HINT = re.compile(r"^([-*+] +hint *):", re.IGNORECASE | re.MULTILINE)
_LIKE_AN_OPTION = re.compile(r"^\s*(?:[-*+]|\d+[.)]) \[[ xX]?\] ", re.MULTILINE)
_HOLDS_A_BLOCK = re.compile(r"\n(?:[#>]|```)")
_LINE_BREAKS = re.compile(r"\\\n(?!\n)|\n+")
_BARE = Note("")
_switches_of = attrgetter(*SWITCHES.values())


def write_front_matter(deck: Deck) -> str:
    values = (deck.id, deck.title, deck.lang, deck.description, deck.author, deck.license)
    entries = zip(HEADER_KEYS, (*values, deck.tolerance), strict=True)
    lines = [front_matter_line(key, value) for key, value in entries if value]
    return "\n".join(["---", *lines, "---\n"])


def write_topic(topic: Topic) -> str:
    settings = _comment({"id": topic.id, "tags": ", ".join(topic.tags), "lab": topic.lab})
    marker = "<!-- traps -->" if topic.traps else ""
    head = _lines(f"# {' '.join(topic.title.split())}", settings, marker)
    traps = _lines(*map(_trap_bullet, topic.traps))
    return "\n\n".join(filter(None, [head, _under_a_heading(topic.lesson), traps])) + "\n"


def write_note(note: Note) -> str:
    """One `##` block. A cloze's gaps are written in its question."""
    if not note.parts:
        return _block(note, "##", _BARE)
    inherited = _BARE._replace(**{name: getattr(note, name) for name in SWITCHES.values()})
    own, *parts = (n._replace(question=_within_a_part(n.question)) for n in (note, *note.parts))
    blocks = [_block(own, "##", _BARE), *(_block(part, "###", inherited) for part in parts)]
    return "\n".join(blocks)


def _block(note: Note, mark: str, defaults: Note) -> str:
    heading, _, body = note.question.partition("\n\n")
    if "\n" in heading or opens_a_block(heading) or heading.endswith("#") or body[:1] == "\n":
        heading, body = "", note.question
    if not body and note.quote and "\n" not in note.quote and note == Note(heading, note.quote):
        return f"{mark} {heading}\n> {note.quote}".rstrip() + "\n"  # As most of a large deck is.
    answers, fence, quote = _answers(note), _fence(note.fence), _quote(note)
    if body:
        body = _under_a_heading(body)
        if not answers and body.rpartition("\n")[2].startswith(">"):
            body += "\n\n<br>"  # Or the question's last quote would be taken for the answer.
        if note.sequence and _ENDS_IN_STEPS.search(body):
            body += "\n\n---"  # Or the question's list would run on into the steps.
    if note.kind == PARTS and quote and not fence:
        fence = "```quiz\n```"  # Only after a fence is a quote no part of the stem.
    rest = "\n\n".join(filter(None, [body, answers, fence, quote]))
    return _lines(f"{mark} {heading}".rstrip(), _settings(note, defaults), rest) + "\n"


def _within_a_part(text: str) -> str:
    """Demote the headings in `text` that would start a part."""
    lines = lines_of(_under_a_heading(text))
    return "\n".join(f"#{line.text}" if is_part_heading(line) else line.text for line in lines)


def _quote(note: Note) -> str:
    closing = note.quote
    if ":" in closing and "```" not in closing:
        closing = _LIKE_A_HINT.sub(r"\1\\:", closing)
    if note.hints or note.traps:
        bullets = [*(_bullet(f"hint: {h}") for h in note.hints), *map(_trap_bullet, note.traps)]
        closing = "\n\n".join(filter(None, [closing, _lines(*bullets)]))
    return "\n".join([f"> {line}".rstrip() for line in closing.split("\n")]) if closing else ""


def _settings(note: Note, defaults: Note) -> str:
    implied = note.kind == note.implied_kind
    if note.kind == "basic" and "] " in note.question:
        implied = implied and not _LIKE_AN_OPTION.search(note.question)
    settings = {
        "id": note.id,
        "was": ", ".join(note.was),
        "kind": "" if implied else note.kind,
        "tags": ", ".join(note.tags),
        "family": note.family,
        "points": "" if note.points == note.implied_points else f"{note.points:g}",
        "pick": str(note.pick or ""),
    }
    if (own := _switches_of(note)) != (usual := _switches_of(defaults)):
        switches = zip(SWITCHES, own, usual, strict=True)
        settings |= {key: "yes" if on else "no" for key, on, default in switches if on != default}
    return _comment(settings)


def _comment(settings: dict[str, str]) -> str:
    entries = [
        f"{key}: {' '.join(value.replace(';', ' ').replace('-->', '->').split())}"
        for key, value in settings.items()
        if value
    ]
    return f"<!-- {'; '.join(entries)} -->" if entries else ""


def _answers(note: Note) -> str:
    if note.pairs:
        rows = (f"| {_cell(pair.left)} | {_cell(pair.right)} |" for pair in note.pairs)
        return _lines("| | |", "| --- | --- |", *rows)
    if note.sequence:
        steps = _lines(*(_bullet(step, f"{n}. ") for n, step in enumerate(note.sequence, 1)))
        return "\n\n".join(filter(None, [steps, _lines(*map(_bullet, note.distractors))]))
    return _lines(*map(_option, note.options)) if note.options else ""


def _option(option: Option) -> str:
    feedback = f"\n{_bullet(option.feedback)}" if option.feedback else ""
    tick = f"if {option.condition.value}" if option.condition else "x" if option.right else " "
    return _bullet(f"[{tick}] {option.text}{feedback}")


def _cell(text: str) -> str:
    pairs = zip(text, masked(text), strict=True)
    escaped = "".join("\\|" if visible == "|" else character for character, visible in pairs)
    return _LINE_BREAKS.sub("<br>", replaced_in_code(escaped, "|", "\\|"))


def _fence(lines: Iterable[FenceLine]) -> str:
    entries = [f"{line.keyword} {line.name}".strip() + f": {line.value}" for line in lines]
    return _lines("```quiz", *entries, "```") if entries else ""


def _trap_bullet(trap: Trap) -> str:
    return _bullet(f"{trap.name}: {trap.markdown}".rstrip())


def _bullet(text: str, marker: str = "- ") -> str:
    # Four spaces in, a line no longer starts a note, a closing quote or a fence around the list.
    depth = 4 if _HOLDS_A_BLOCK.search(text) else 0
    return marker + indent(text, " " * max(len(marker), depth)).lstrip()


def _under_a_heading(text: str) -> str:
    """Demote the headings in `text` that would start a note or a topic."""
    for region in reversed([region for region in regions(text) if region.kind == "heading"]):
        text = f"{text[: region.start]}###{text[region.end :]}"
    return text


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
