"""Decides what an edit means for history: who inherits it, and what is left without a card."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from initquiz.cards.card import Card
from initquiz.cards.kinds import grades_itself
from initquiz.store.orphans import Wording
from initquiz.study.decks.matching import likeliest, match_edits
from initquiz.study.decks.wordings import wording_of_card

Move = tuple[str, str]  # The old key and the new.
# Whether no other card in its file has this card's answer. It is told how many cards may be
# asked about, so that it can choose how to look.
AnswerIsUnique = Callable[[Wording, int], bool]


@dataclass(frozen=True, slots=True)
class Edit:
    """A note that changed has both left and come, even if its key is the same."""

    came: Sequence[Card]
    left: Set[str]
    studied: Sequence[Wording]  # Those that left and have history.
    orphans: Sequence[Wording]  # From earlier edits, of any deck.
    present: Set[str]  # The keys among `studied` and `orphans` that the deck has now.
    removed_files: Set[str]
    certain: Sequence[Move]  # Known by ids, whatever the wording.
    doubts: Mapping[str, Wording]


@dataclass(frozen=True, slots=True)
class Handover:
    moves: Sequence[Move]
    corrected: Sequence[Card]  # Their history was earned with another answer.
    lost: Sequence[Wording]  # The new orphans.
    found: Set[str]  # The keys whose history has a card.
    doubts: Mapping[str, Wording]  # All of them, the earlier ones too.


def handover_of(edit: Edit, answer_is_unique: AnswerIsUnique) -> Handover:
    before = {old.key: old for old in (*edit.orphans, *edit.studied)}
    vanished = _without(before.values(), _placed(edit, edit.certain))
    # Wording every card of a large new deck is slow, and needless if no history seeks a card.
    appeared = _appeared(edit) if vanished else []
    moves = [*edit.certain, *_matched(vanished, appeared, edit.removed_files, answer_is_unique)]
    placed = _placed(edit, moves)
    lost = _without(edit.studied, placed)
    return Handover(
        moves=moves,
        corrected=_corrected(edit.came, before, moves),
        lost=lost,
        found=before.keys() & placed,
        doubts=_doubts(edit, lost, _without(vanished, placed), _without(appeared, placed)),
    )


def _placed(edit: Edit, moves: Iterable[Move]) -> Set[str]:
    """The keys that neither seek an heir nor can be one."""
    return edit.present | {key for move in moves for key in move}


def _without(wordings: Iterable[Wording], keys: Set[str]) -> list[Wording]:
    return [each for each in wordings if each.key not in keys]


def _appeared(edit: Edit) -> list[Wording]:
    placed = _placed(edit, edit.certain)
    new = (card for card in edit.came if card.key not in edit.left and card.key not in placed)
    return list(map(wording_of_card, new))


def _matched(
    vanished: Sequence[Wording],
    appeared: Sequence[Wording],
    removed_files: Set[str],
    answer_is_unique: AnswerIsUnique,
) -> list[Move]:
    as_filed = {new.key: new for new in appeared}
    most = min(len(vanished), len(appeared))
    if removed_files:
        # A file that is gone was renamed or merged, so its cards may be in any that changed.
        changed = removed_files | {new.file for new in as_filed.values()}
        vanished = [replace(old, file="") if old.file in changed else old for old in vanished]
        appeared = [replace(new, file="") for new in appeared]
    pairs = match_edits(vanished, appeared, lambda new: answer_is_unique(as_filed[new.key], most))
    return [(old.key, new.key) for old, new in pairs]


def _corrected(
    came: Iterable[Card], before: Mapping[str, Wording], moves: Iterable[Move]
) -> list[Card]:
    forebears = {new: before[old] for old, new in moves if old in before} | dict(before)
    return [c for c in came if c.key in forebears and _has_new_answer(c, forebears[c.key])]


def _has_new_answer(card: Card, before: Wording) -> bool:
    return grades_itself(card.note) and wording_of_card(card).answer != before.answer


def _doubts(
    edit: Edit, lost: Sequence[Wording], unplaced: Sequence[Wording], unclaimed: Sequence[Wording]
) -> dict[str, Wording]:
    """Ask about the cards just `lost`, and anew about those whose likely heir is gone too."""
    gone = edit.left - {card.key for card in edit.came}
    kept = {key: new for key, new in edit.doubts.items() if new.key not in gone}
    reopened = [old for old in unplaced if old.key in edit.doubts and old.key not in kept]
    return kept | likeliest([*lost, *reopened], unclaimed)
