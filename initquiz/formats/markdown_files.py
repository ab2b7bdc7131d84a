"""The files of another program's Markdown cards. Nothing outside their folder is ever read."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from initquiz.deck.files import MAX_FILES, file_inside
from initquiz.deck.inline import masked
from initquiz.deck.media import SOUND_SIGN, is_sound_name
from initquiz.errors import UserError
from initquiz.formats.format import Loss, Source, line_name
from initquiz.formats.media import media_file
from initquiz.language import tr

_SUFFIXES = (".md", ".markdown")
_NOTE_OF_OURS = re.compile(r"^##(?: .*)?\n+(?:>|```quiz|- \[[ x]\]|<!--)", re.MULTILINE)
_LINK = re.compile(r"(!\[[^\[\]]*\]\()(<[^<>\n]+>|[^\s()]+)")


class MarkdownFile(NamedTuple):
    name: str  # Within the folder. Empty if the file itself was named.
    path: Path

    @property
    def topic(self) -> str:
        return self.name.rpartition(".")[0].replace("/", " / ")

    def place(self, line: int) -> str:
        return f"{self.name}:{line}" if self.name else line_name(line)


def markdown_files(path: Path, skipped: list[Loss]) -> list[MarkdownFile]:
    """The file at `path`, or those of the folder in order. What is left out is named."""
    if not path.is_dir():
        return [MarkdownFile("", path.resolve())]
    folder = path.resolve()
    files: list[MarkdownFile] = []
    for entry in visible_entries(folder):
        is_markdown = entry.suffix.lower() in _SUFFIXES
        if is_markdown and file_inside(folder, entry):
            files.append(MarkdownFile(entry.relative_to(folder).as_posix(), entry))
        elif is_markdown or (entry.is_symlink() and entry.is_dir()):
            skipped.append(left_out(entry.relative_to(folder).as_posix()))
        if len(files) > MAX_FILES:
            raise UserError(
                tr("{path} holds more than {limit} Markdown files.", path=path, limit=MAX_FILES)
            )
    return sorted(files)


def visible_entries(folder: Path) -> Iterator[Path]:
    """All that is in it and its subfolders, but for those. A link is not followed."""
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        links = (name for name in subfolders if Path(parent, name).is_symlink())
        yield from (Path(parent, n) for n in sorted([*names, *links]) if not n.startswith("."))


def left_out(name: str) -> Loss:
    return Loss(name, tr("It is a link, or no ordinary file inside the folder."))


def refuse_a_deck(path: Path, texts: Iterable[str]) -> None:
    if any(map(_NOTE_OF_OURS.search, texts)):
        raise UserError(tr("{path} is a deck already. Use 'initquiz add'.", path=path))


def with_media(
    text: str, locate: Callable[[str], Path], root: Path, source: Source, where: str
) -> str:
    """`text` with the pictures and sounds that it embeds among the media, if they lie in `root`."""

    def relink(link: re.Match[str]) -> str:
        address = unquote(link[2].strip("<>"))
        if "://" in address or visible[link.start()] != "!":
            return link[0]
        path = locate(address)
        opening = _as_sound(link) if is_sound_name(path.name) else link[1]
        if (opener := media_file(path, root)) is None:
            reason = tr("The media file {name} was not found.", name=address)
            source.losses.append(Loss(where, reason))
            return f"{opening}media/{quote(path.name)}"
        # With its folders, since files in two of them may have one name.
        name = "-".join(path.resolve().relative_to(root.resolve()).parts)
        source.media[name] = opener
        return f"{opening}media/{quote(name)}"

    if "![" not in text:
        return text
    visible = masked(text)
    return _LINK.sub(relink, text)


def as_gap(answer: str, number: int | None = None, hint: str = "") -> str:
    inside = " | ".join(map(_inert, filter(None, [answer, hint])))
    label = "" if number is None else f"{number}: "
    return f"[[{label}{inside}{' ' if inside.endswith(']') else ''}]]"


def _inert(text: str) -> str:
    """With nothing that would end a gap or start its hint."""
    pairs = zip(text, masked(text), strict=True)
    return "".join(f"\\{character}" if seen in "|[]" else character for character, seen in pairs)


def _as_sound(link: re.Match[str]) -> str:
    """Those programs embed a sound as they do an image. Here it is a link, set off from a word."""
    space = " " if link.string[: link.start()][-1:].strip() else ""
    words = f"{SOUND_SIGN} {link[1].removeprefix('![').removesuffix('](')}".strip()
    return f"{space}[{words}]("
