"""Which files make up a deck, and their text."""

import json
import locale
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from initquiz.errors import Place, Problem, ProblemError, UserError
from initquiz.language import tr

MAX_FILE_MEGABYTES = 100
MAX_FILES = 20_000
HEADER_FILE = "deck.md"
HEADER_KEYS = ("deck", "title", "lang", "description", "author", "license", "tolerance")

# Two rules with a note between them are no front matter.
_NO_NOTE = r"(?!##? \S.*\n+>|## )"
_FRONT_MATTER = re.compile(rf"\s*---[ \t]*\n(?:{_NO_NOTE}.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_LONGEST_FRONT_MATTER = 100_000
_ENTRY = re.compile(r"(\w+)[ \t]*[:：](.*)")
_TRANSLATION = re.compile(r"(.+)\.([a-z]{2})(?:[-_][a-z]+)?(\.md)", re.IGNORECASE)


class Text(NamedTuple):
    front_matter: dict[str, str]
    body: str
    first_line: int  # Of the body.
    key_lines: Mapping[str, int] = {}  # Where each key of the front matter stands.


def deck_files(path: Path) -> dict[str, Path]:
    """The deck's source files in order, by their names within it."""
    if path.is_file():
        return {path.name: path}
    if not path.is_dir():
        raise UserError(tr("There is no deck at {path}.", path=path))
    files: dict[str, Path] = {}
    for name in _markdown_names(path):
        if len(files) == MAX_FILES:
            raise UserError(
                tr("{path} holds more than {limit} Markdown files.", path=path, limit=MAX_FILES)
            )
        files[name] = path / name
    return {name: files[name] for name in sorted(files) if not _is_translation(name, files)}


def _markdown_names(path: Path) -> Iterator[str]:
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        prefix = "".join(f"{part}/" for part in Path(folder).relative_to(path).parts)
        for name in names:
            lower = name.lower()
            if lower.endswith(".md") and not lower.startswith((".", "readme.")):
                yield prefix + name


def source_of(path: Path) -> Path:
    """The file that `path` translates, or else `path` itself."""
    match = _TRANSLATION.fullmatch(path.name)
    source = path.with_name(match[1] + match[3]) if match else path
    return source if source.is_file() and _is_translation(path.name, deck_files(source)) else path


def _is_translation(name: str, names: dict[str, Path]) -> bool:
    match = _TRANSLATION.fullmatch(name)
    return bool(match and match[2].lower() in locale.locale_alias and match[1] + match[3] in names)


def translations_of(path: Path) -> list[tuple[str, str]]:
    """The source file and the language of each of the deck's translation files."""
    sources = deck_files(path)
    names = _markdown_names(path) if path.is_dir() else (p.name for p in path.parent.iterdir())
    found = []
    for name in sorted(names):
        if _is_translation(name, sources):
            stem, language, suffix = name.rsplit(".", 2)
            found.append((f"{stem}.{suffix}", language))
    return found


def translation_name(name: str, language: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return f"{stem}.{language}.{suffix}"


def file_inside(folder: Path, path: str | Path) -> Path | None:
    """The file at `path` from `folder`. A stranger's deck can name none that lies outside it."""
    try:
        file = (folder / path).resolve()
        return file if file.is_relative_to(folder.resolve()) and file.is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def header_name(path: Path) -> str:
    """The file whose front matter describes the deck."""
    return HEADER_FILE if path.is_dir() else path.name


def deck_texts(path: Path, problems: list[Problem]) -> Iterator[tuple[str, Text]]:
    """Each source file's name and text. One that cannot be read is added to `problems`."""
    for name, file in deck_files(path).items():
        try:
            text = read_text(file, name)
        except ProblemError as error:
            problems.append(error.problem)
        else:
            yield name, text


def read_text(path: Path, name: str) -> Text:
    """Read a deck file. Neither its line ends nor its Unicode form make any difference."""
    try:
        if path.stat().st_size > MAX_FILE_MEGABYTES * 1_000_000:
            message = tr("This file is larger than {limit} MB.", limit=MAX_FILE_MEGABYTES)
            raise ProblemError(Place(name, 1), message, tr("Split it."))
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        message = tr("This file cannot be read: {reason}.", reason=error.strerror)
        raise ProblemError(Place(name, 1), message) from None
    except UnicodeDecodeError as error:
        place = Place(name, data.count(b"\n", 0, error.start) + 1)
        remedy = tr("Save it with the encoding UTF-8.")
        raise ProblemError(place, tr("This file is not Unicode text."), remedy) from None
    return split_front_matter(text)


def split_front_matter(text: str) -> Text:
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
    match = _FRONT_MATTER.match(text, 0, _LONGEST_FRONT_MATTER)
    lines = enumerate(match[0].split("\n"), 1) if match else ()
    entries = [(entry, number) for number, line in lines if (entry := _ENTRY.match(line))]
    if not match or not entries:
        return Text({}, text, 1)
    front_matter = {entry[1].lower(): _unquoted(entry[2].strip()) for entry, _ in entries}
    key_lines = {entry[1].lower(): number for entry, number in entries}
    return Text(front_matter, text[match.end() :], match[0].count("\n") + 1, key_lines)


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] in "'\"" else value
