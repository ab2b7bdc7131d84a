"""Whether a question was only retouched, or has become another question."""

import re
from difflib import SequenceMatcher

_SLIPS_IN_A_WORD = 2
_MOST_CHANGED_WORDS = 20


def is_retouched(before: str, after: str) -> bool:
    """Typos may be mended, and words added or dropped, but none exchanged for another.

    'Who wrote Hamlet?' and 'Who wrote Macbeth?' are alike, have one answer, and are two questions.
    """
    old, new = (set(re.findall(r"\w+", text.casefold())) for text in (before, after))
    fewer, more = sorted((old - new, new - old), key=len)
    if not (old and new) or len(fewer) > _MOST_CHANGED_WORDS:
        return False
    return all(any(_is_typo(word, other) for other in more) for word in fewer)


def _is_typo(one: str, other: str) -> bool:
    length = max(len(one), len(other))
    has_other_numbers = re.findall(r"\d+", one) != re.findall(r"\d+", other)
    if has_other_numbers or abs(len(one) - len(other)) > _SLIPS_IN_A_WORD:
        return False
    same = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return length - same <= min(_SLIPS_IN_A_WORD, length // 3)
