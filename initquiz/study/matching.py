"""Decides which new card is an old one reworded. Mere similarity never decides.

The Xavier and He versions of one question are far more alike than an honest rewording is.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from initquiz.store.orphans import Wording

_COMMON_ANSWERS = frozenset({"true", "false", "yes", "none", "both", "はい", "いいえ", "아니요"})
_DISTINCTIVE_BYTES = 3


def match_edits(
    vanished: Sequence[Wording],
    appeared: Sequence[Wording],
    answer_is_unique: Callable[[Wording], bool],
) -> list[tuple[Wording, Wording]]:
    """Pair old with new by the surest sign first, and only where the pair is unique both ways."""
    signs: list[Callable[[Wording], Hashable]] = [
        lambda card: (card.question, card.answer),
        lambda card: (card.deck, card.question),
        lambda card: (card.deck, card.file, card.answer),
    ]
    pairs: list[tuple[Wording, Wording]] = []
    for sign in signs:
        taken = {card.key for pair in pairs for card in pair}
        old, new = (_alone(c for c in side if c.key not in taken) for side in (vanished, appeared))
        found = _unique_pairs(old, new, sign)
        if sign is signs[-1]:
            found = [(a, b) for a, b in found if _is_distinctive(b.answer) and answer_is_unique(b)]
        pairs += found
    return pairs


def _alone(cards: Iterable[Wording]) -> list[Wording]:
    return list({card.key: card for card in cards}.values())


def _unique_pairs(
    old: Iterable[Wording], new: Iterable[Wording], sign: Callable[[Wording], Hashable]
) -> list[tuple[Wording, Wording]]:
    groups: defaultdict[Hashable, tuple[list[Wording], list[Wording]]] = defaultdict(
        lambda: ([], [])
    )
    for side, cards in enumerate((old, new)):
        for card in cards:
            groups[sign(card)][side].append(card)
    return [(a[0], b[0]) for a, b in groups.values() if len(a) == len(b) == 1]


def _is_distinctive(answer: str) -> bool:
    # In bytes, so that one Chinese character or Korean syllable is enough.
    bare = answer.casefold().strip(".。!")
    return len(bare.encode()) >= _DISTINCTIVE_BYTES and bare not in _COMMON_ANSWERS
