"""Whether each named mistake is spelled right and has something to say."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from initquiz.deck import lists
from initquiz.deck.blocks import Block
from initquiz.deck.lines import lines_of
from initquiz.deck.model import Deck, Note, Trap
from initquiz.deck.notes import trap_names
from initquiz.errors import Problem
from initquiz.language import tr

_LIKE_A_TRAP_NAME = re.compile(r"[a-z][a-z0-9]*(?:[-_][a-z0-9]+)+")
_LIKENESS = 0.75


def trap_problems(deck: Deck, note: Note, block: Block) -> Iterator[Problem]:
    if not (note.fence or note.options or ":" in note.quote):
        return
    defined = {trap.name for trap in note.traps} | deck.traps.keys()
    for line in note.fence:
        if line.keyword == "trap" and line.name and not _has_feedback(deck, note, line.name):
            message = tr("The trap '{trap}' has no feedback.", trap=line.name)
            remedy = tr("End the closing quote with '> - {trap}: What went wrong.'", trap=line.name)
            guess = _guess(line.name, defined - {line.name})
            yield Problem(note.place._replace(line=line.line), message, guess or remedy)
    for option in note.options:
        name = option.feedback
        if name in defined or not lists.TRAP_NAME.fullmatch(name):
            continue
        if (guess := _guess(name, defined)) or _LIKE_A_TRAP_NAME.fullmatch(name):
            place = note.place._replace(line=block.line_of(f" {name}"))
            remedy = guess or tr("Define it, or write the feedback as a sentence.")
            message = tr("'{name}' is no trap, so it is shown as it is.", name=name)
            yield Problem(place, message, remedy, "error" if guess else "warning")
    yield from leftover_bullets(deck, note, trap_names(note), block)


def leftover_bullets(deck: Deck, note: Note, used: set[str], block: Block) -> Iterator[Problem]:
    """Bullets that were meant as a hint or a trap's feedback, yet stay in the closing quote."""
    if ":" not in note.quote:
        return
    for item in lists.last_list(lines_of(note.quote), lists.BULLET).items:
        name = named[1] if (named := lists.NAMED.fullmatch(item.text)) else ""
        place = note.place._replace(line=block.line_of(f" {name}:", last=True))
        if name.lower() == "hint" or (name and name in used):
            message = tr("Text follows this bullet, so it is shown with the answer.")
            yield Problem(place, message, tr("Move it to the end of the quote."), "warning")
        elif (guess := _guess(name, {"hint", *used})) or name in deck.traps:
            message = tr("This note has no trap '{name}'.", name=name)
            yield Problem(place, message, guess or tr("Add the trap, or remove this bullet."))


def _has_feedback(deck: Deck, note: Note, name: str) -> bool:
    candidates = [deck.traps.get(name, Trap(name)), *(t for t in note.traps if t.name == name)]
    return any(trap.feedback or trap.title for trap in candidates)


def _guess(name: str, known: set[str]) -> str:
    close = get_close_matches(name, sorted(known), n=1, cutoff=_LIKENESS) if name else []
    return tr("Did you mean '{name}'?", name=close[0]) if close else ""
