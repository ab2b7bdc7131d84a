"""Tells which note of an earlier version of a deck each note of a newer one is."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from initquiz.deck.fingerprints import Mark

_Sign = Callable[[Mark], Hashable]  # Gives something false for a note that it cannot tell.


def pair_notes(old: Sequence[Mark], new: Sequence[Mark]) -> dict[int, int]:
    """For each old note that is still there, by its index, the index of the new one."""
    pairs: dict[int, int] = {}
    if not old:
        return pairs

    def pair_by(sign: _Sign) -> None:
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        taken = set(pairs.values())
        for index, mark in enumerate(new):
            if index not in taken and sign(mark):
                waiting[sign(mark)].append(index)
        for index, mark in enumerate(old):
            if index not in pairs and (candidates := waiting.get(sign(mark))):
                pairs[index] = candidates.popleft()

    def pair_by_wording(sign: _Sign) -> None:
        pair_by(lambda mark: not mark.is_universal and sign(mark))

    pair_by(lambda mark: mark.id)
    pair_by_wording(lambda mark: mark)
    if len(pairs) == min(len(old), len(new)):
        return pairs
    pair_by_wording(lambda mark: (mark.question, mark.answer))
    questions = _unique(old, new, lambda mark: mark.question)
    pair_by_wording(lambda mark: mark.question in questions and mark.question)
    # In an excerpt, a new question with a known answer is more likely a synonym than a correction.
    if 2 * len(pairs) >= len(old):
        answers = _unique(old, new, lambda mark: mark.answer)
        pair_by_wording(lambda mark: mark.answer in answers and mark.answer)
        pair_by_wording(lambda mark: mark.question)
    return pairs


def _unique(old: Sequence[Mark], new: Sequence[Mark], sign: _Sign) -> set[Hashable]:
    before, now = Counter(map(sign, old)), Counter(map(sign, new))
    return {value for value, count in before.items() if count == now[value] == 1}
