"""What git and sync tools leave in a deck when they cannot merge."""

import re
from bisect import bisect_right

from initquiz.deck.blocks import regions
from initquiz.errors import Place, Problem
from initquiz.language import tr

_MERGE = re.compile(r"^<{7}(?: .*)?$(?s:.*?)(?:^>{7}(?: .*)?$|\Z)|^>{7} .*$", re.MULTILINE)
_ENDS_A_NOTE = re.compile(r".*\s+##?\s")
# Dropbox and Nextcloud, in several languages; Syncthing; ownCloud.
_COPY = re.compile(
    r" ?\((?=[^()]*(?:[ck]onfli|конфликт|충돌|競合|冲突|衝突))"
    r"[^()]*(?:copy|[0-9]{4}-[0-9]{2})[^()]*\)"
    r"|\.sync-conflict-[0-9]{8}-[0-9]{6}(?:-\w+)?|_conflict-[0-9]{8}-[0-9]{6}",
    re.IGNORECASE,
)
# Google Drive, iCloud and OneDrive, whose names an author might choose too.
_PERHAPS_A_COPY = re.compile(r"(?: \([0-9]+\)| [0-9]| copy| - Copy|-[A-Z][A-Z0-9-]{3,})(?=\.md$)")


def possible_original_of(name: str) -> str:
    return _PERHAPS_A_COPY.sub("", name)


def original_of(name: str) -> str:
    """The name of the file that this is a conflict copy of, or else `name` itself."""
    return _COPY.sub("", name)


def unfinished_merges(text: str) -> list[tuple[int, int, int]]:
    """Where each of git's conflicts starts, and the stretch of whole notes that it spoils.

    One that lies in a block of code spoils nothing, since a deck may teach git.
    """
    if "<<<<<<<" not in text and ">>>>>>> " not in text:
        return []
    found = list(regions(text))
    headings = [0, *(region.start for region in found if region.kind == "heading"), len(text)]
    code = [region for region in found if region.kind == "code"]
    starts_of_code = [region.start for region in code]
    merges = []
    position = 0
    while merge := _MERGE.search(text, position):
        start, position = merge.span()
        last_code = bisect_right(starts_of_code, start) - 1
        if last_code >= 0 and start < code[last_code].end:
            position = code[last_code].end
            merges.append((start, start, start))
            continue
        is_between_notes = text.startswith("<", start) and _ENDS_A_NOTE.match(text, start)
        first = start if is_between_notes else headings[bisect_right(headings, start) - 1]
        merges.append((start, first, headings[bisect_right(headings, position - 1)]))
    return merges


def merge_problem(place: Place, *, is_in_code: bool) -> Problem:
    remedy = tr("Keep the lines that you want, and delete <<<<<<<, ======= and >>>>>>>.")
    if is_in_code:
        meant = tr("If they are meant, indent them by a space.")
        return Problem(
            place,
            tr("This code has the marks of an unfinished merge."),
            f"{remedy} {meant}",
            "warning",
        )
    return Problem(
        place, tr("A merge was left unfinished here, so these notes are left out."), remedy
    )
