"""Tells which note of an earlier version of a deck each note of a newer one is."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from initquiz.deck.fingerprints import Fingerprint

_Sign = Callable[[Fingerprint], Hashable]  # Gives something false for a note that it cannot tell.


def pair_notes(old: Sequence[Fingerprint], new: Sequence[Fingerprint]) -> dict[int, int]:
    """For each old note that is still there, by its index, the index of the new one."""
    pairs: dict[int, int] = {}
    if not old:
        return pairs

    def pair_by(sign: _Sign) -> None:
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        taken = set(pairs.values())
        for index, fingerprint in enumerate(new):
            if index not in taken and sign(fingerprint):
                waiting[sign(fingerprint)].append(index)
        for index, fingerprint in enumerate(old):
            if index not in pairs and (candidates := waiting.get(sign(fingerprint))):
                pairs[index] = candidates.popleft()

    def pair_by_wording(sign: _Sign) -> None:
        pair_by(lambda fingerprint: not fingerprint.is_universal and sign(fingerprint))

    pair_by(lambda fingerprint: fingerprint.id)
    pair_by_wording(lambda fingerprint: fingerprint)
    if len(pairs) == min(len(old), len(new)):
        return pairs
    pair_by_wording(lambda fingerprint: (fingerprint.question, fingerprint.answer))
    questions = _unique(old, new, lambda fingerprint: fingerprint.question)
    pair_by_wording(lambda fingerprint: fingerprint.question in questions and fingerprint.question)
    # In an excerpt, a new question with a known answer is more likely a synonym than a correction.
    if 2 * len(pairs) >= len(old):
        answers = _unique(old, new, lambda fingerprint: fingerprint.answer)
        pair_by_wording(lambda fingerprint: fingerprint.answer in answers and fingerprint.answer)
        pair_by_wording(lambda fingerprint: fingerprint.question)
    return pairs


def _unique(old: Sequence[Fingerprint], new: Sequence[Fingerprint], sign: _Sign) -> set[Hashable]:
    before, now = Counter(map(sign, old)), Counter(map(sign, new))
    return {value for value, count in before.items() if count == now[value] == 1}
