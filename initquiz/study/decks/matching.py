"""Decides which new card is an old one reworded. Similarity alone never decides.

The Xavier and He versions of one question are far more alike than an honest rewording is.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from initquiz.deck.retouching import is_retouched
from initquiz.store.orphans import Wording

_COMMON_ANSWERS = frozenset({"true", "false", "yes", "none", "both", "はい", "いいえ", "아니요"})
_DISTINCTIVE_BYTES = 3
_MOST_COMPARED = 100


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
            found = [
                (a, b)
                for a, b in found
                if is_distinctive(b.answer)
                and is_retouched(a.question, b.question)
                and answer_is_unique(b)
            ]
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


def is_distinctive(answer: str) -> bool:
    # In bytes, so that one Chinese character or Korean syllable is enough.
    bare = answer.casefold().strip(".。!")
    return len(bare.encode()) >= _DISTINCTIVE_BYTES and bare not in _COMMON_ANSWERS


def likeness(one: Wording, other: Wording) -> float:
    """From 0 to 1. It only ranks what the learner is asked."""
    a, b = (_letter_pairs(f"{card.question} {card.answer}") for card in (one, other))
    return len(a & b) / len(a | b) if a or b else 0.0


def likeliest(vanished: Sequence[Wording], appeared: Sequence[Wording]) -> dict[str, Wording]:
    """For each old key, the new card to ask about. No new card is offered twice."""
    pairs = [(old, new) for old in vanished[:_MOST_COMPARED] for new in appeared[:_MOST_COMPARED]]
    chosen: dict[str, Wording] = {}
    for old, new in sorted(pairs, key=lambda pair: -likeness(*pair)):
        if old.key not in chosen and new not in chosen.values():
            chosen[old.key] = new
    return chosen


@lru_cache(maxsize=1024)
def _letter_pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(text.casefold()))
