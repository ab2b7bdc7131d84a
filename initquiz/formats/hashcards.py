"""The Markdown of hashcards and repeater: `Q:` with `A:`, `C:` with [gaps], and `front::back`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from initquiz.deck.blocks import regions
from initquiz.deck.files import deck_files
from initquiz.deck.inline import masked
from initquiz.deck.model import Note
from initquiz.errors import UserError
from initquiz.formats.format import Entry, Format, Loss, ReadOptions, Source
from initquiz.formats.macros import expanded, read_macros
from initquiz.formats.marks import SOUND
from initquiz.formats.media import is_sound, media_file
from initquiz.formats.text import read_start, read_text
from initquiz.language import tr

_MARKER = re.compile(r"([QAC])[:：]|---+[ \t]*$")
_OPENS_A_CARD = re.compile(r"^[QC][:：]", re.MULTILINE)
_ONE_LINER = re.compile(r"^[^\s:{][^\n{]*?::(?=[^\n{]*[^\s{]\s*$)", re.MULTILINE)
_FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*\n(?=\s*+(?![QAC]:)[\w-]++ *(?:=|:(?!:)))((?:(?![QAC]:).*\n)*?)---[ \t]*\n"
)
_NOTE_OF_OURS = re.compile(r"^##(?: .*)?\n+(?:>|```quiz|- \[[ x]\]|<!--)", re.MULTILINE)
_DELETION = re.compile(r"(?<!!)\[(?!\])((?:[^\[\]]|\[[^\[\]]*\])+)\](?!\()")
_LINK = re.compile(r"(!\[[^\[\]]*\]\()(<[^<>\n]+>|[^\s()]+)")

_FILES_SAMPLED = 20


class _File(NamedTuple):
    name: str  # Empty if it is the only one.
    topic: str
    folder: Path
    root: Path  # Of its collection.
    macros: Mapping[str, str]

    def place(self, line: int) -> str:
        return f"{self.name}:{line}" if self.name else tr("line {number}", number=line)


@dataclass
class _Card:
    marker: str  # Q or C. A stands for an answer with no question.
    line: int
    front: list[str]
    back: list[str] | None = None


def _recognize(path: Path, options: ReadOptions) -> float:
    files = islice(deck_files(path).values(), _FILES_SAMPLED)
    start = "\n".join(read_start(file, options.encoding) for file in files)
    markers = set(re.findall(r"^([QAC])[:：](?![\\/])", start, re.MULTILINE))
    if markers >= {"Q", "A"} or ("C" in markers and _DELETION.search(start)):
        return 0.8
    return 0.3 if _ONE_LINER.search(start) and path.is_dir() else 0.1 * ("::" in start)


@contextmanager
def _read(path: Path, options: ReadOptions) -> Iterator[Source]:
    texts = {name: read_text(file, options.encoding) for name, file in deck_files(path).items()}
    has_markers = any(map(_OPENS_A_CARD.search, texts.values()))
    if not has_markers and any(map(_NOTE_OF_OURS.search, texts.values())):
        raise UserError(tr("{path} is a deck already. Use 'initquiz add'.", path=path))
    source = Source(())
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    root = next((p for p in (folder, *folder.parents[:2]) if _is_collection(p)), folder)
    macros = read_macros(root / "macros.tex")
    files = []
    for name, text in texts.items():
        title, text = _split_off_front_matter(text)
        if path.is_dir():
            topic = title or name.rpartition(".")[0].replace("/", " / ")
            file = _File(name, topic, (folder / name).parent, root, macros)
        else:
            file, source.title = _File("", "", folder, root, macros), title
        files.append((file, list(_cards(text, file, source.losses))))
    source.size = sum(len(cards) for _, cards in files)
    source.entries = (entry for file, cards in files for entry in _entries(cards, file, source))
    yield source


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


def _cards(text: str, file: _File, losses: list[Loss]) -> Iterator[_Card]:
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


def _entries(cards: list[_Card], file: _File, source: Source) -> Iterator[Entry]:
    for card in cards:
        where = file.place(card.line)
        front, back = (
            _with_media(expanded("\n".join(side).strip(), file.macros), file, source, where)
            for side in (card.front, card.back or [])
        )
        try:
            yield Entry(where, [_note(card.marker, front, back)._replace(topic=file.topic)])
        except UserError as error:
            source.skipped.append(Loss(where, str(error)))


def _is_collection(folder: Path) -> bool:
    return (folder / "macros.tex").exists() or (folder / "hashcards.db").exists()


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
        pairs = zip(answers[number - 1], masked(answers[number - 1]), strict=True)
        answer = "".join(f"\\{c}" if seen in "|[]" else c for c, seen in pairs)
        label = f"{number}: " if are_numbered else ""
        space = " " if answer.endswith("]") else ""
        text = f"{text[: match.start()]}[[{label}{answer}{space}]]{text[match.end() :]}"
    return text


def _with_media(text: str, file: _File, source: Source, where: str) -> str:
    def relink(link: re.Match[str]) -> str:
        address = unquote(link[2].strip("<>"))
        if "://" in address or visible[link.start()] != "!":
            return link[0]
        path = file.root / address[2:] if address.startswith("@/") else file.folder / address
        opening = _as_sound(link) if is_sound(path) else link[1]
        if (opener := media_file(path, file.root)) is None:
            reason = tr("The media file {name} was not found.", name=address)
            source.losses.append(Loss(where, reason))
            return f"{opening}media/{quote(path.name)}"
        # With its folders, since files in two of them may have one name.
        inside = path.resolve().relative_to(file.root.resolve())
        name = "-".join(inside.parts)
        source.media[name] = opener
        return f"{opening}media/{quote(name)}"

    if "![" not in text:
        return text
    visible = masked(text)
    return _LINK.sub(relink, text)


def _as_sound(link: re.Match[str]) -> str:
    """Those programs embed a sound as they do an image. Here it is a link, set off from a word."""
    space = " " if link.string[: link.start()][-1:].strip() else ""
    words = f"{SOUND} {link[1].removeprefix('![').removesuffix('](')}".strip()
    return f"{space}[{words}]("


FORMAT = Format("hashcards", (".md", ".markdown"), _recognize, _read, reads_folders=True)
