"""An Obsidian note, or a folder of them, to our notes."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from initquiz.deck.files import file_inside
from initquiz.deck.identity import REVERSE, digest
from initquiz.deck.model import Note
from initquiz.formats.format import Loss, Past, ReadOptions, Source, SourceEntry
from initquiz.formats.markdown_files import (
    MarkdownFile,
    markdown_files,
    refuse_a_deck,
    visible_entries,
    with_media,
)
from initquiz.formats.obsidian.cards import FoundCard, ScannedNote, is_under, read_page
from initquiz.formats.obsidian.markup import as_shown, with_gaps, without_wikilinks
from initquiz.formats.obsidian.schedule import happenings, sibling_schedules
from initquiz.formats.obsidian.vault import PluginSettings, read_settings, settings_file, vault_of
from initquiz.formats.text import read_text
from initquiz.language import tr


def source_of(path: Path, options: ReadOptions) -> Source:
    source = Source(())
    vault = vault_of(path)
    if file := settings_file(vault):
        settings = read_settings(file)
    else:
        settings = PluginSettings()
        source.remarks.append(
            tr("It was read with Obsidian's usual marks. Import the whole vault to use your own.")
        )
    files = markdown_files(path, source.skipped)
    texts = {file: read_text(file.path, options.encoding) for file in files}
    pages = {file: read_page(text, settings) for file, text in texts.items()}
    if not any(_is_tagged(page) for page in pages.values()) and not file:
        refuse_a_deck(path, texts.values())
    wanted = list(_wanted(pages, settings, source.losses))
    reader = _Reader(vault, settings, source)
    source.size = len(wanted)
    source.entries = (reader.entry(file, card) for file, card in wanted)
    return source


def _wanted(
    pages: dict[MarkdownFile, ScannedNote], settings: PluginSettings, losses: list[Loss]
) -> Iterator[tuple[MarkdownFile, FoundCard]]:
    """Where tags mark the notes with cards, a highlight in any other note is just a highlight."""
    needs_tag = not settings.convert_folders_to_decks and any(map(_is_tagged, pages.values()))
    ignored = settings.flashcard_tags_to_ignore
    for file, page in pages.items():
        is_ignored = file.name and any(is_under(tag, each) for tag in page.tags for each in ignored)
        if page.cards and (is_ignored or (needs_tag and not _is_tagged(page))):
            losses.append(Loss(file.name, tr("Its tags do not make it a note with cards.")))
        else:
            yield from ((file, card) for card in page.cards)


def _is_tagged(page: ScannedNote) -> bool:
    return any(card.deck is not None for card in page.cards)


class _Reader:
    def __init__(self, vault: Path, settings: PluginSettings, source: Source) -> None:
        self._vault = vault
        self._settings = settings
        self._source = source

    def entry(self, file: MarkdownFile, card: FoundCard) -> SourceEntry:
        where = file.place(card.line)

        def lose(reason: str) -> None:
            self._source.losses.append(Loss(where, reason))

        def finished(text: str) -> str:
            locate = partial(self._locate, file.path.parent)
            return with_media(as_shown(text), locate, self._vault, self._source, where)

        front, back = (without_wikilinks(side, lose) for side in (card.front, card.back))
        parts = ["", REVERSE] if card.kind == "reversed" else [""]
        if card.kind == "cloze":
            front, numbers = with_gaps(front, self._settings, lose)
            parts = list(map(str, numbers))
        name = digest(front, back)
        if front and card.headings and self._settings.show_context_in_cards:
            front = f"{without_wikilinks(' › '.join(card.headings), lose)}\n\n{front}"
        deck = None if self._settings.convert_folders_to_decks else card.deck
        note = Note(finished(front), finished(back), card.kind, topic=deck or file.topic)
        return SourceEntry(where, [note], list(_pasts(card.schedule, parts, name, lose)))

    def _locate(self, folder: Path, address: str) -> Path:
        """Obsidian looks beside the note, then from the vault's top, then by the name alone."""
        places = (folder / address, self._vault / address)
        found = next((place for place in places if file_inside(self._vault, place)), None)
        return found or self._by_name.get(Path(address).name.casefold(), places[0])

    @cached_property
    def _by_name(self) -> dict[str, Path]:
        return {each.name.casefold(): each for each in reversed(list(visible_entries(self._vault)))}


def _pasts(
    comment: str, parts: Sequence[str], name: str, lose: Callable[[str], None]
) -> Iterator[Past]:
    for part, schedule in zip(parts, sibling_schedules(comment), strict=False):
        try:
            past = happenings(schedule, f"{name}-{part}")
        except ValueError:
            lose(tr("Its schedule cannot be read, so the card is new."))
        else:
            yield Past(0, part, past.copy)
