"""The Markdown of hashcards and repeater: `Q:` with `A:`, `C:` with [gaps], and `front::back`."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from initquiz.deck.blocks import regions
from initquiz.deck.files import file_inside
from initquiz.deck.inline import masked
from initquiz.deck.model import Note
from initquiz.errors import UserError
from initquiz.formats.format import Format, Loss, ReadOptions, Source, SourceEntry
from initquiz.formats.macros import Macros, expanded, read_macros
from initquiz.formats.markdown_files import (
    MarkdownFile,
    as_gap,
    left_out,
    markdown_files,
    refuse_a_deck,
    with_media,
)
from initquiz.formats.text import read_start, read_text
from initquiz.language import tr

_MARKER = re.compile(r"([QAC])[:：]|---+[ \t]*$")
_OPENS_A_CARD = re.compile(r"^[QC][:：]", re.MULTILINE)
_ONE_LINER = re.compile(r"^[^\s:{][^\n{]*?::(?=[^\n{]*[^\s{]\s*$)", re.MULTILINE)
_FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*\n(?=\s*+(?![QAC]:)[\w-]++ *(?:=|:(?!:)))((?:(?![QAC]:).*\n)*?)---[ \t]*\n"
)
_DELETION = re.compile(r"(?<!!)\[(?!\])((?:[^\[\]]|\[[^\[\]]*\])+)\](?!\()")

_FILES_SAMPLED = 20
_MACROS, _HISTORY = "macros.tex", "hashcards.db"


class _File(NamedTuple):
    markdown: MarkdownFile
    topic: str
    root: Path  # Of its collection.
    macros: Macros

    def locate(self, address: str) -> Path:
        is_from_root = address.startswith("@/")
        return self.root / address[2:] if is_from_root else self.markdown.path.parent / address


@dataclass
class _Card:
    marker: str  # Q or C. A stands for an answer with no question.
    line: int
    front: list[str]
    back: list[str] | None = None


def _recognize(path: Path, options: ReadOptions) -> float:
    files = markdown_files(path, [])[:_FILES_SAMPLED]
    start = "\n".join(read_start(file.path, options.encoding) for file in files)
    markers = set(re.findall(r"^([QAC])[:：](?![\\/])", start, re.MULTILINE))
    if markers >= {"Q", "A"} or ("C" in markers and _DELETION.search(start)):
        return 0.8
    return 0.3 if _ONE_LINER.search(start) and path.is_dir() else 0.1 * ("::" in start)


@contextmanager
def _read(path: Path, options: ReadOptions) -> Iterator[Source]:
    source = Source(())
    texts = dict(_texts(path, options, source.skipped))
    if not any(map(_OPENS_A_CARD.search, texts.values())):
        refuse_a_deck(path, texts.values())
    root = _root_of(path, source.remarks)
    macros = _macros_in(root, source.skipped)
    if (root / _HISTORY).exists():
        source.losses.append(Loss(_HISTORY, tr("Its review history is not read.")))
    files = []
    for markdown, text in texts.items():
        title, text = _split_off_front_matter(text)
        if not path.is_dir():
            source.title, title = title, ""
        file = _File(markdown, title or markdown.topic, root, macros)
        files.append((file, list(_cards(text, markdown, source.losses))))
    source.size = sum(len(cards) for _, cards in files)
    source.entries = (entry for file, cards in files for entry in _entries(cards, file, source))
    yield source


def _texts(
    path: Path, options: ReadOptions, skipped: list[Loss]
) -> Iterator[tuple[MarkdownFile, str]]:
    for file in markdown_files(path, skipped):
        text = read_text(file.path, options.encoding)
        is_readme = Path(file.name).name.lower().startswith("readme.")
        if not is_readme or _OPENS_A_CARD.search(text):
            yield file, text


def _root_of(path: Path, remarks: list[str]) -> Path:
    """What may be read: the folder itself, or the collection around a file."""
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    collection = next((p for p in (folder, *folder.parents[:2]) if _is_collection(p)), folder)
    if collection != folder and path.is_dir():
        remarks.append(
            tr("For the macros and media outside this folder, import {path}.", path=collection)
        )
        return folder
    return collection


def _macros_in(root: Path, skipped: list[Loss]) -> Macros:
    if file := file_inside(root, _MACROS):
        return read_macros(file)
    if os.path.lexists(root / _MACROS):
        skipped.append(left_out(_MACROS))
    return {}


def _split_off_front_matter(text: str) -> tuple[str, str]:
    """The name that it gives, and the text with its lines where they were."""
    if not (match := _FRONT_MATTER.match(text)):
        return "", text
    return _name_in(match[1]), "\n" * match[0].count("\n") + text[match.end() :]


def _name_in(front_matter: str) -> str:
    try:
        return str(tomllib.loads(front_matter).get("name", ""))
    except (tomllib.TOMLDecodeError, RecursionError):
        return ""


def _cards(text: str, file: MarkdownFile, losses: list[Loss]) -> Iterator[_Card]:
    card: _Card | None = None
    is_reported = False
    for number, (line, is_code) in enumerate(_lines(text), 1):
        marker = None if is_code else _MARKER.match(line)
        rest = line[marker.end() :] if marker else line
        if marker and marker[1] == "A" and card and card.marker == "Q" and card.back is None:
            card.back = [rest]
        elif marker and not (marker[1] == "A" and card):
            if card:
                yield card
            card, is_reported = _Card(marker[1], number, [rest]) if marker[1] else None, False
        elif card:
            (card.front if card.back is None else card.back).append(line)
        elif not is_code and (split := _ONE_LINER.match(masked(line))):
            yield _Card("Q", number, [line[: split.end() - 2]], [line[split.end() :]])
        elif line.strip() and not is_reported:
            is_reported = True
            losses.append(Loss(file.place(number), tr("This text is in no card.")))
    if card:
        yield card


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, with whether it lies in a fence of code."""
    # A fence may open right after a marker, where a scanner of lines would miss it.
    bare = re.sub(r"^[QAC]:[ \t]*(?=```|~~~)", "", text, flags=re.MULTILINE)
    in_code: set[int] = set()
    line, counted_to = 0, 0
    for kind, start, end in regions(bare):
        line, counted_to = line + bare.count("\n", counted_to, start), start
        if kind == "code":
            in_code.update(range(line + 1, line + bare.count("\n", start, end) + 1))
    return ((line, index in in_code) for index, line in enumerate(text.split("\n")))


def _entries(cards: list[_Card], file: _File, source: Source) -> Iterator[SourceEntry]:
    for card in cards:
        where = file.markdown.place(card.line)
        sides = (expanded("\n".join(s).strip(), file.macros) for s in (card.front, card.back or []))
        front, back = (with_media(side, file.locate, file.root, source, where) for side in sides)
        try:
            yield SourceEntry(where, [_note(card.marker, front, back)._replace(topic=file.topic)])
        except UserError as error:
            source.skipped.append(Loss(where, str(error)))


def _is_collection(folder: Path) -> bool:
    return (folder / _MACROS).exists() or (folder / _HISTORY).exists()


def _note(marker: str, front: str, back: str) -> Note:
    if marker == "C":
        return Note(_with_gaps(front), kind="cloze")
    if marker == "A" or not front:
        raise UserError(tr("This note has no question."))
    if not back:
        raise UserError(tr("This note has no answer."))
    return Note(front, back)


def _with_gaps(text: str) -> str:
    deletions = list(_DELETION.finditer(masked(text)))
    if not deletions:
        raise UserError(tr("It has no [gap] outside code and math."))
    answers = [text[match.start(1) : match.end(1)].strip() for match in deletions]
    # Gaps with the same text would share a card, unless they have numbers.
    are_numbered = len(set(answers)) < len(answers) or any(re.match(r"\d+:", a) for a in answers)
    for number, match in reversed(list(enumerate(deletions, 1))):
        gap = as_gap(answers[number - 1], number if are_numbered else None)
        text = text[: match.start()] + gap + text[match.end() :]
    return text


FORMAT = Format("hashcards", (".md", ".markdown"), _recognize, _read, reads_folders=True)
