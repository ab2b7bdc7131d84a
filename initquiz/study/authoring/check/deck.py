"""Checks a whole deck."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from initquiz.cards.making import duplicate_id, owners_of_ids
from initquiz.cards.tolerance import parse_tolerance
from initquiz.deck.blocks import Block, split_blocks
from initquiz.deck.files import Text, deck_texts, header_name, translations_of
from initquiz.deck.left_out import left_out
from initquiz.deck.model import Deck, Note, Topic
from initquiz.deck.notes import NO_TOPIC
from initquiz.deck.prerequisites import prerequisite_problems
from initquiz.deck.reader import describe_deck, traps_of
from initquiz.deck.topics import parse_topic
from initquiz.deck.translation import overlay_of
from initquiz.errors import Place, Problem
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr
from initquiz.study.authoring.check.experiments import lab_problems
from initquiz.study.authoring.check.figures import lesson_figure_problems
from initquiz.study.authoring.check.note import CheckedNote, check_experiments, check_note
from initquiz.study.authoring.check.overlays import overlay_problems
from initquiz.study.authoring.check.prose import topic_prose_problems
from initquiz.study.progress_bar import Progress

# Each thread may hold a few hundred megabytes of samples.
_MOST_THREADS = 4
# For the progress bar: a note's experiments take about as long as this many other notes.
_EXPERIMENT_WEIGHT = 20
_NEEDS_NUMPY = re.compile("measure:|verify:|demo:|figure:")
_START_OF_A_NOTE = re.compile(r"^(?: {0,3}##[^#\s]| {0,3}```quiz|＃＃)", re.MULTILINE)


class Findings(NamedTuple):
    notes: int
    cards: int
    problems: list[Problem]  # In the order of their files and lines.


class SourceFile(NamedTuple):
    name: str
    topics: list[tuple[Block, Topic]]
    notes: list[tuple[Block, Topic]]  # Each with the topic that it stands under.


class Outline(NamedTuple):
    """A deck whose notes are found and not yet parsed, which is all that `check_note` needs."""

    deck: Deck
    files: list[SourceFile]
    problems: list[Problem]


def check_deck(path: Path, progress: Progress = lambda done, total: None) -> Findings:
    deck, files, problems = read_outline(path)
    blocks = [block for file in files for block, _ in file.notes]
    heavy = sum(bool(_NEEDS_NUMPY.search(b.source)) for b in blocks if "quiz" in b.source)
    total = len(blocks) + _EXPERIMENT_WEIGHT * heavy
    notes: list[CheckedNote] = []
    by_file: dict[str, tuple[list[Topic], list[CheckedNote]]] = {}
    for file in files:
        start = len(notes)
        for block, topic in file.topics:
            problems += [*topic_prose_problems(deck, topic, block), *lab_problems(topic, block)]
            problems += lesson_figure_problems(deck, topic)
        for block, topic in file.notes:
            notes.append(check_note(deck, block, file.name, topic))
            progress(len(notes), total)
        by_file[file.name] = ([topic for _, topic in file.topics], notes[start:])
    problems += [problem for checked in notes for problem in checked.problems]
    problems += _id_problems([checked.note for checked in notes if checked.note])
    problems += prerequisite_problems([topic for file in files for _, topic in file.topics])
    for name, language in translations_of(deck.path):
        if name in by_file and (overlay := overlay_of(deck, name, language)):
            problems += overlay_problems(deck, overlay, *by_file[name])
    for done, found in enumerate(_run_experiments(notes), 1):
        problems += found
        progress(min(len(notes) + _EXPERIMENT_WEIGHT * done, total), total)
    if not notes and not problems:
        remedy = tr("A note is a '## Question' and a '> Answer'.")
        place = Place(files[0].name if files else header_name(deck.path), 1)
        problems.append(Problem(place, tr("This deck has no notes."), remedy))
    cards = {card.key for checked in notes for card in checked.cards}
    return Findings(len(notes), len(cards), sorted(dict.fromkeys(problems), key=lambda p: p.place))


def read_outline(path: Path) -> Outline:
    path = path.resolve()
    deck = describe_deck(path, {})
    files: list[SourceFile] = []
    problems = list(left_out(path))
    for name, text in deck_texts(path, problems):
        if name == header_name(path):
            deck = _with_usable_tolerance(describe_deck(path, text.front_matter), text, problems)
        files.append(_source_file(name, text, problems))
    traps = traps_of(topic for file in files for _, topic in file.topics)
    return Outline(deck._replace(traps=traps), files, problems)


def _source_file(name: str, text: Text, problems: list[Problem]) -> SourceFile:
    file = SourceFile(name, [], [])
    blocks = split_blocks(text.body, text.first_line)
    topic = NO_TOPIC
    for block in blocks:
        if block.is_topic:
            topic = parse_topic(block, name, problems)
        (file.topics if block.is_topic else file.notes).append((block, topic))
    preamble = text.body[: text.body.find(blocks[0].source)] if blocks else text.body
    if lost := _START_OF_A_NOTE.search(preamble):
        place = Place(name, text.first_line + preamble.count("\n", 0, lost.start()))
        message = tr("This looks like part of a note, but no note has started.")
        problems.append(Problem(place, message, tr("Start a note with '## '.")))
    return file


def _with_usable_tolerance(deck: Deck, header: Text, problems: list[Problem]) -> Deck:
    """A bad tolerance is reported once, and not at every note."""
    try:
        if deck.tolerance:
            parse_tolerance(deck.tolerance)
    except ExpressionError as error:
        place = Place(header_name(deck.path), header.key_lines["tolerance"])
        cause = tr("The deck's tolerance, '{text}', cannot be read.", text=deck.tolerance)
        problems.append(Problem(place, cause, str(error)))
        return deck._replace(tolerance="")
    return deck


def _id_problems(notes: Sequence[Note]) -> Iterator[Problem]:
    first_with = owners_of_ids(notes)
    for note in notes:
        if note.id and first_with[note.id] is not note:
            yield duplicate_id(note.id, note.place, first_with[note.id].place)
        for old_id in note.was:
            if (owner := first_with.get(old_id, note)) is not note:
                message = tr(
                    "'was: {id}' would take the history of the note at {place}, which has that id.",
                    id=old_id,
                    place=owner.place,
                )
                yield Problem(note.place, message, tr("Remove 'was:', or give that note a new id."))


def _run_experiments(notes: Sequence[CheckedNote]) -> Iterator[list[Problem]]:
    # numpy draws and multiplies without the interpreter's lock, so threads use every core.
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        yield from pool.map(check_experiments, [n for n in notes if n.to_measure or n.to_draw])
    finally:
        pool.shutdown(cancel_futures=True)
