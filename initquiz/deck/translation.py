"""Lays `NAME.ko.md` over `NAME.md`. What is missing or does not fit falls back to the source."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from initquiz.deck.blocks import Block, split_blocks
from initquiz.deck.files import HEADER_KEYS, file_inside, header_name, read_text, translation_name
from initquiz.deck.lessons import with_fences_of
from initquiz.deck.lines import heading_and_lines, lines_of
from initquiz.deck.misplaced import runs_into_the_question
from initquiz.deck.model import Deck, FenceLine, Gap, Note, Topic, Trap
from initquiz.deck.notes import parse_note
from initquiz.deck.reader import traps_of
from initquiz.deck.settings import NOTE_KEYS, read_settings
from initquiz.deck.topics import parse_topic
from initquiz.errors import Problem, ProblemError


class Overlay(NamedTuple):
    file: str
    front_matter: dict[str, str]
    topics: list[Topic]
    blocks: list[tuple[str, Block]]  # Each note's id and block, in the file's order.
    by_id: dict[str, Block]
    problems: list[Problem]
    topic_blocks: Sequence[Block] = ()


def overlay_of(deck: Deck, file: str, language: str) -> Overlay | None:
    name = translation_name(file, language)
    path = deck.folder / name
    try:
        status = path.stat()
    except OSError:
        return None
    return _read_overlay(deck.folder, name, (status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=128)
def _read_overlay(folder: Path, name: str, _version: tuple[int, int]) -> Overlay | None:
    if (path := file_inside(folder, name)) is None:
        return None
    try:
        text = read_text(path, name)
    except ProblemError as error:
        return Overlay(name, {}, [], [], {}, [error.problem])
    problems = list(text.problems)
    found = split_blocks(text.body, text.first_line)
    topic_blocks = [block for block in found if block.is_topic]
    topics = [parse_topic(block, name, problems) for block in topic_blocks]
    blocks = [(id_of(block), block) for block in found if not block.is_topic]
    by_id = dict(reversed(blocks))
    return Overlay(name, text.front_matter, topics, blocks, by_id, problems, topic_blocks)


def id_of(block: Block) -> str:
    """A note's id, even if the note is broken."""
    _, lines = heading_and_lines(block.source, block.line)
    return str(read_settings(lines, NOTE_KEYS, "", []).get("id", ""))


def translate_deck(deck: Deck, trap_files: Sequence[str], language: str) -> Deck:
    """Translate the title and the traps, which stand in `trap_files`."""
    overlays = filter(None, (overlay_of(deck, file, language) for file in trap_files))
    translated = traps_of(topic for overlay in overlays for topic in overlay.topics)
    traps = {name: trap.reworded(translated.get(name)) for name, trap in deck.traps.items()}
    header = overlay_of(deck, header_name(deck.path), language)
    words = header.front_matter if header else {}
    return deck._replace(
        title=words.get("title") or deck.title,
        description=words.get("description") or deck.description,
        traps=traps,
    )


def translated_words(deck: Deck, file: str, language: str) -> dict[str, str]:
    """From the front matter of this file's translation, and else of the deck's."""
    overlays = (overlay_of(deck, name, language) for name in (header_name(deck.path), file))
    entries = (entry for each in filter(None, overlays) for entry in each.front_matter.items())
    return {word: said for word, said in entries if said and word not in HEADER_KEYS}


def translate_topics(deck: Deck, topics: Sequence[Topic], language: str) -> list[Topic]:
    """Translate the topics of one file. They pair up by id, else by order."""
    overlay = overlay_of(deck, topics[0].place.file, language) if topics else None
    if overlay is None:
        return list(topics)
    by_id = {topic.id: topic for topic in overlay.topics if topic.id}
    in_order = overlay.topics if len(overlay.topics) == len(topics) else topics
    translated = []
    for topic, at_its_place in zip(topics, in_order, strict=True):
        other = by_id.get(topic.id, topic if at_its_place.id else at_its_place)
        lesson = with_fences_of(topic.lesson, other.lesson) if other.lesson else topic.lesson
        translated.append(topic._replace(title=other.title or topic.title, lesson=lesson))
    return translated


def counterpart(overlay: Overlay, note: Note, problems: list[Problem]) -> Note | None:
    """The overlay's own version of `note`, as it is written there."""
    block = overlay.by_id.get(note.id) if note.id else None
    other = parse_note(block, overlay.file, problems, translates=note) if block else None
    if not (block and other):
        return None
    for translated, source in zip((other, *other.parts), (note, *note.parts), strict=False):
        if _asks_with_its_answer(translated, source):
            line = block.line_of(_quoted_lines(translated.question)[-1])
            problems.append(runs_into_the_question(other.place._replace(line=line)))
            return None
    return other


def _asks_with_its_answer(translated: Note, source: Note) -> bool:
    """A translation may leave its quote out, so a quote that slips up would go unnoticed."""
    if translated.quote or not source.quote:
        return False
    return bool(_quoted_lines(translated.question)) and not _quoted_lines(source.question)


def _quoted_lines(question: str) -> list[str]:
    return [line.text for line in lines_of(question)[1:] if line.kind == "quote"]


def translate_note(deck: Deck, note: Note, language: str, worded: Collection[str]) -> Note:
    """`worded` has the keywords of the fence lines that hold words, and so are translated too."""
    overlay = overlay_of(deck, note.place.file, language) if note.id else None
    other = counterpart(overlay, note, []) if overlay else None
    return _reworded(deck, note, other, worded) if other else note


def _reworded(deck: Deck, note: Note, other: Note, worded: Collection[str]) -> Note:
    if note.parts and len(note.parts) == len(other.parts):
        pairs = zip(note.parts, other.parts, strict=True)
        note = note._replace(parts=tuple(_reworded(deck, *pair, worded) for pair in pairs))
    gaps = paired_gaps(note.gaps, other.gaps)
    if other.question and gaps is not None:
        note = note._replace(question=other.question, gaps=gaps)
    traps = {trap.name: trap for trap in note.traps}
    reworded = list(other.traps)
    if options_match(note, other):
        options = []
        for source, option in zip(note.options, other.options, strict=True):
            names_trap = source.feedback in traps or source.feedback in deck.traps
            if names_trap and option.feedback not in ("", source.feedback):
                # The mistake keeps its name in every language, and the prose is its feedback.
                reworded.append(Trap(source.feedback, "", option.feedback))
            feedback = source.feedback if names_trap else option.feedback or source.feedback
            options.append(source._replace(text=option.text, feedback=feedback))
        note = note._replace(options=tuple(options))
    traps |= {trap.name: traps.get(trap.name, trap).reworded(trap) for trap in reworded}
    return note._replace(
        quote=other.quote or note.quote,
        pairs=other.pairs if pairs_match(note, other) else note.pairs,
        sequence=other.sequence if len(other.sequence) == len(note.sequence) else note.sequence,
        distractors=other.distractors
        if len(other.distractors) == len(note.distractors)
        else note.distractors,
        hints=other.hints + note.hints[len(other.hints) :],
        traps=tuple(traps.values()),
        fence=tuple(
            _with_texts(line, other) if is_translated(line, note, worded) else line
            for line in note.fence
        ),
    )


def options_match(note: Note, other: Note) -> bool:
    pairs = zip(note.options, other.options, strict=False)
    are_alike = all(ours.condition or ours.right == theirs.right for ours, theirs in pairs)
    return are_alike and len(note.options) == len(other.options)


def pairs_match(note: Note, other: Note) -> bool:
    """Whether the tables have their distractors and their repeated cells in the same rows."""

    def pattern(of: Note) -> list[tuple[bool, int]]:
        rows = {pair.right: row for row, pair in enumerate(of.pairs)}
        return [(bool(pair.left), rows[pair.right]) for pair in of.pairs]

    return pattern(note) == pattern(other)


def paired_gaps(source: Sequence[Gap], translated: Sequence[Gap]) -> tuple[Gap, ...] | None:
    """The translated gaps under the source's labels, or None if they do not pair up."""
    numbers = {gap.label for gap in source if gap.numbered}
    taken = {gap.label for gap in translated if gap.numbered} & numbers
    free = [gap.label for gap in source if gap.label not in taken]
    if len(free) != sum(gap.label not in taken for gap in translated):
        return None
    labels = iter(free)
    return tuple(g if g.label in taken else g._replace(label=next(labels)) for g in translated)


def is_translated(line: FenceLine, source: Note, worded: Collection[str]) -> bool:
    """Whether the line is one of the source's that hold words."""
    keywords = {each.keyword for each in source.fence}
    is_words = line.keyword in worded or (
        line.keyword == "trap" and not keywords.isdisjoint(worded)
    )
    return is_words and any(each[:2] == line[:2] for each in source.fence)


def _with_texts(line: FenceLine, other: Note) -> FenceLine:
    """Accept the translated answers first, and the source's too."""
    translated = [entry.value for entry in other.fence if entry[:2] == line[:2]]
    return line._replace(value=" | ".join([*translated, line.value]))
