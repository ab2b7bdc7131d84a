"""Times adding, editing, searching and bulk changes, in decks of 1,000 and of 100,000 cards.

A time is the wall clock's, and includes the wait for the disk.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sample_cards import rows, write_table

from initquiz.study.decks import shelf
from initquiz.study.decks.browse import Browser, catch_up, filter_of
from initquiz.study.decks.bulk import change_cards
from initquiz.study.editing import notes
from initquiz.study.editing.drafts import Draft
from initquiz.study.editing.duplicates import same_front
from initquiz.study.editing.editor import Editor
from initquiz.study.editing.filed import rows_numbered
from initquiz.study.library import Library
from initquiz.study.transfer.importing import import_file

SIZES = (1000, 100_000)


def ms(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def in_one_file(library: Library, count: int) -> Path:
    path = library.home / "large.md"
    path.write_text("".join(f"## {q}\n> {a}\n\n" for q, a in rows(count)), encoding="utf-8")
    return shelf.add_deck(library, path).deck.path


def imported(library: Library, count: int) -> Path:
    write_table(library.home / "large.csv", count)
    return import_file(library, library.home / "large.csv").path


def times(library: Library, path: Path) -> Iterator[tuple[str, float]]:
    shelved = shelf.open_path(library, path)
    editor = Editor(library, shelved.deck)

    def add(number: int) -> float:
        editor.change(Draft(shelved.id, f"Front {number}", "Back", "a tag"))
        return ms(editor.save)

    added = list(map(add, range(11)))
    yield "Add a card", median(added)
    yield "  the slowest of 11", max(added)
    yield "Look for the same front", median(ms(partial(same_front, library, "## a")) for _ in "123")
    catch_up(library)
    browser = Browser(library, [shelved])
    for word in ("weight", "weight gradient", "勾配"):
        find = partial(browser.find, filter_of(word))
        yield f"Search for {word}", median(ms(find) for _ in range(5))
    numbers = browser.find(filter_of(""))
    first, second = rows_numbered(library, numbers[:2])
    yield "Edit the first card", ms(partial(notes.edit_note, library, first, "## New\n> Text"))
    yield "Delete the second", ms(partial(notes.delete_notes, library, [second]))
    yield "Suspend them all", ms(partial(change_cards, library, numbers, "suspend"))


def main() -> None:
    for build in (in_one_file, imported):
        columns = []
        for count in SIZES:
            with TemporaryDirectory() as home, Library(Path(home).resolve()) as library:
                columns.append(dict(times(library, build(library, count))))
        print(f"{build.__name__:30}" + "".join(f"{count:>10,}" for count in SIZES))
        for name in columns[0]:
            print(f"  {name:28}" + "".join(f"{column[name]:>7.0f} ms" for column in columns))


if __name__ == "__main__":
    main()
