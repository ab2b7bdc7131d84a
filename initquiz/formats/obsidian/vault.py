"""A vault's folder, and the plug-in's settings in it, which say how cards are written."""

import re
from functools import lru_cache
from pathlib import Path

import msgspec

from initquiz.deck.files import file_inside
from initquiz.errors import UserError
from initquiz.formats.text import read_text
from initquiz.language import tr

_SETTINGS_FILE = ".obsidian/plugins/obsidian-spaced-repetition/data.json"
_MAX_PATTERNS = 20
_LONGEST_PATTERN = 100
_PATTERN_PIECE = re.compile(r"\\[\[\]]|123|answer|hint|.")
_PATTERN_WORDS = {
    # A row of letters says for each card whether it asks, shows or hides the gap.
    "123": r"(?P<number>[0-9]{1,4}|[ash]{1,200})",
    "answer": r"(?!=++$)(?P<answer>[^\n]{1,1000}?)",  # A row of "=" underlines a heading.
    "hint": r"(?P<hint>[^\n]{1,100}?)",
    "[": "(?:",
    "]": ")?",
}


class PluginSettings(msgspec.Struct, frozen=True, rename="camel"):
    """By the plug-in's names, with its defaults."""

    flashcard_tags: tuple[str, ...] = ("#flashcards",)
    flashcard_tags_to_ignore: tuple[str, ...] = ()
    convert_folders_to_decks: bool = False
    show_context_in_cards: bool = True
    single_line_card_separator: str = "::"
    single_line_reversed_card_separator: str = ":::"
    multiline_card_separator: str = "?"
    multiline_reversed_card_separator: str = "??"
    multiline_card_end_marker: str = ""
    cloze_patterns: tuple[str, ...] | None = None  # Older releases have only the next three.
    convert_highlights_to_clozes: bool = True
    convert_bold_text_to_clozes: bool = False
    convert_curly_brackets_to_clozes: bool = False


class _Data(msgspec.Struct):
    settings: PluginSettings = PluginSettings()


def vault_of(path: Path) -> Path:
    """What may be read: the folder itself, or the vault around a note."""
    path = path.resolve()
    if path.is_dir():
        return path
    return next((folder for folder in path.parents if (folder / ".obsidian").is_dir()), path.parent)


def settings_file(vault: Path) -> Path | None:
    return file_inside(vault, _SETTINGS_FILE)


def read_settings(file: Path) -> PluginSettings:
    try:
        settings = msgspec.json.decode(read_text(file, "utf-8"), type=_Data).settings
        gap_patterns(settings)
    except (msgspec.DecodeError, re.error, RecursionError) as error:
        message = tr("The settings in {path} cannot be read: {reason}.", path=file, reason=error)
        raise UserError(message) from None
    return settings


@lru_cache(maxsize=2)
def gap_patterns(settings: PluginSettings) -> list[re.Pattern[str]]:
    """Each has the group `answer`, and may have `number` and `hint`."""
    marks = (
        ("==", "==", settings.convert_highlights_to_clozes),
        ("**", "**", settings.convert_bold_text_to_clozes),
        ("{{", "}}", settings.convert_curly_brackets_to_clozes),
    )
    older = tuple(f"{start}[123;;]answer[;;hint]{end}" for start, end, is_on in marks if is_on)
    patterns = older if settings.cloze_patterns is None else settings.cloze_patterns
    return [
        _compiled(each[:_LONGEST_PATTERN]) for each in patterns[:_MAX_PATTERNS] if "answer" in each
    ]


def _compiled(pattern: str) -> re.Pattern[str]:
    """Brackets mark a part that may be left out, as in `==[123;;]answer[;;hint]==`."""
    pieces = _PATTERN_PIECE.findall(pattern)
    if pieces.count("[") > 2:
        raise re.error(tr("only the number and the hint of a gap can be left out"))
    return re.compile("".join(_PATTERN_WORDS.get(each) or re.escape(each[-1]) for each in pieces))
