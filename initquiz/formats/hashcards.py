"""The Markdown of hashcards and repeater: `Q:` with `A:`, `C:` with [gaps], and `front::back`."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from initquiz.deck.blocks import regions
from initquiz.deck.identity import digest
from initquiz.deck.inline import masked
from initquiz.deck.model import Note
from initquiz.errors import UserError
from initquiz.formats.format import Entry, Format, Loss, ReadOptions, Source
from initquiz.formats.macros import expanded, read_macros
from initquiz.formats.media import media_file
from initquiz.formats.text import read_start, read_text
from initquiz.language import tr

_MARKER = re.compile(r"([QAC])[:：]|---+[ \t]*$")
_OPENS_A_CARD = re.compile(r"^[QC][:：]", re.MULTILINE)
_ONE_LINER = re.compile(r"^[^\s:{][^\n{]*?::(?=[^\n{]*[^\s{]\s*$)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:(?![QAC]:).*\n)*?)---[ \t]*\n")
_DELETION = re.compile(r"(?<!!)\[(?!\])((?:[^\[\]]|\[[^\[\]]*\])+)\](?!\()")
_LINK = re.compile(r"(!\[[^\[\]]*\]\()(<[^<>\n]+>|[^\s()]+)")


@dataclass
class _Card:
    marker: str  # Q or C. A stands for an answer with no question.
    line: int
    front: list[str]
    back: list[str] | None = None


def _recognize(path: Path, options: ReadOptions) -> float:
    start = read_start(path, options.encoding)
    markers = set(re.findall(r"^([QAC])[:：](?![\\/])", start, re.MULTILINE))
    if markers >= {"Q", "A"} or ("C" in markers and _DELETION.search(start)):
        return 0.8
    return 0.1 if _ONE_LINER.search(start) else 0.0


@contextmanager
def _read(path: Path, options: ReadOptions) -> Iterator[Source]:
    text = read_text(path, options.encoding)
    if not _OPENS_A_CARD.search(text) and re.search(r"^## ", text, re.MULTILINE):
        is_deck = re.search(r"^>|^```quiz|^- \[x\]|^<!-- ", text, re.MULTILINE)
        if is_deck:
            raise UserError(tr("{path} is a deck already. Use 'initquiz add'.", path=path))
    source = Source(())
    if front_matter := _FRONT_MATTER.match(text):
        source.title = _name_in(front_matter[1])
        if re.match(r"\s*[\w-]+\s*(?:=|:(?!:))", front_matter[1]):
            text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    cards = list(_cards(text, source.losses))
    source.size = len(cards)
    source.entries = _entries(cards, source, path.resolve().parent)
    yield source


def _name_in(front_matter: str) -> str:
    try:
        return str(tomllib.loads(front_matter).get("name", ""))
    except (tomllib.TOMLDecodeError, RecursionError):
        return ""


def _cards(text: str, losses: list[Loss]) -> Iterator[_Card]:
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
            losses.append(Loss(tr("line {number}", number=number), tr("This text is in no card.")))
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


def _entries(cards: list[_Card], source: Source, folder: Path) -> Iterator[Entry]:
    root = next((p for p in (folder, *folder.parents[:2]) if _is_collection(p)), folder)
    macros = read_macros(root / "macros.tex")
    for card in cards:
        where = tr("line {number}", number=card.line)
        front, back = (
            _with_media(expanded("\n".join(side).strip(), macros), folder, root, source, where)
            for side in (card.front, card.back or [])
        )
        try:
            yield Entry(where, [_note(card.marker, front, back)])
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


def _with_media(text: str, folder: Path, root: Path, source: Source, where: str) -> str:
    def relink(link: re.Match[str]) -> str:
        address = unquote(link[2].strip("<>"))
        if "://" in address or visible[link.start()] != "!":
            return link[0]
        path = root / address[2:] if address.startswith("@/") else folder / address
        if (opener := media_file(path, root)) is None:
            reason = tr("The media file {name} was not found.", name=address)
            source.losses.append(Loss(where, reason))
            return link[0]
        # Files in two folders may have one name.
        is_beside = path.parent == folder
        name = path.name if is_beside else f"{path.stem}-{digest(address)[:4]}{path.suffix}"
        source.media[name] = opener
        return f"{link[1]}media/{quote(name)}"

    if "![" not in text:
        return text
    visible = masked(text)
    return _LINK.sub(relink, text)


FORMAT = Format("hashcards", (".md", ".markdown"), _recognize, _read)
