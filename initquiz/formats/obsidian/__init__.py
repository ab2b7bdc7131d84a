"""The cards of Obsidian's Spaced Repetition plug-in, in one note or a folder of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from initquiz.formats.format import Format, ReadOptions, Source
from initquiz.formats.markdown_files import markdown_files
from initquiz.formats.obsidian.cards import ScannedNote, read_page
from initquiz.formats.obsidian.vault import PluginSettings, settings_file, vault_of
from initquiz.formats.text import read_start

_FILES_SAMPLED = 20


def _recognize(path: Path, options: ReadOptions) -> float:
    if path.is_dir() and settings_file(path):
        return 0.9
    is_markdown = path.is_dir() or path.suffix.lower() == ".md"
    best = 0.4 if is_markdown and settings_file(vault_of(path)) else 0.0
    for number, file in enumerate(markdown_files(path, [])):
        start = read_start(file.path, options.encoding)
        # In a vault, the few notes with cards may lie anywhere.
        if "flashcards" in start or "<!--SR:" in start or (is_markdown and number < _FILES_SAMPLED):
            best = max(
                best, _likelihood(read_page(start, PluginSettings()), is_markdown=is_markdown)
            )
        if best >= 0.9:
            break
    return best


def _likelihood(page: ScannedNote, *, is_markdown: bool) -> float:
    if any(card.deck is not None or card.schedule for card in page.cards):
        return 0.9
    # repeater has question::answer too.
    is_its_own = any(card.kind != "basic" or card.is_multiline for card in page.cards)
    return 0.4 if is_markdown and is_its_own else 0.0


@contextmanager
def _read(path: Path, options: ReadOptions) -> Iterator[Source]:
    from initquiz.formats.obsidian.reading import source_of

    yield source_of(path, options)


FORMAT = Format("obsidian", (".md",), _recognize, _read, reads_folders=True)
