"""What git and sync tools leave in a deck when they cannot merge."""

import re
from bisect import bisect_right

from initquiz.deck.blocks import regions

_MERGE = re.compile(r"^<{7}(?: .*)?$(?s:.*?)(?:^>{7}(?: .*)?$|\Z)", re.MULTILINE)
_ENDS_A_NOTE = re.compile(r".*\s+##?\s")
# Dropbox and Nextcloud, also in Korean and Japanese; Syncthing; ownCloud.
_COPY = re.compile(
    r" ?\([^()]*(?:conflicted copy|충돌된 사본|競合コピー)[^()]*\)"
    r"|\.sync-conflict-[0-9]{8}-[0-9]{6}(?:-\w+)?|_conflict-[0-9]{8}-[0-9]{6}",
    re.IGNORECASE,
)


def original_of(name: str) -> str:
    """The name of the file that this is a conflict copy of, or else `name` itself."""
    return _COPY.sub("", name)


def unfinished_merges(text: str) -> list[tuple[int, int, int]]:
    """Where each of git's conflicts starts, and the stretch of whole notes that it spoils."""
    if "<<<<<<<" not in text:
        return []
    found = list(regions(text))
    headings = [0, *(region.start for region in found if region.kind == "heading"), len(text)]
    code = [region for region in found if region.kind == "code"]  # A deck may teach git.
    starts_of_code = [region.start for region in code]
    merges = []
    position = 0
    while merge := _MERGE.search(text, position):
        start, position = merge.span()
        last_code = bisect_right(starts_of_code, start) - 1
        if last_code >= 0 and start < code[last_code].end:
            position = code[last_code].end
            continue
        is_between_notes = _ENDS_A_NOTE.match(text, start)
        first = start if is_between_notes else headings[bisect_right(headings, start) - 1]
        merges.append((start, first, headings[bisect_right(headings, position - 1)]))
    return merges
