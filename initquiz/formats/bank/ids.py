"""Ids that stay as they are when a bank's questions are corrected, moved, added or removed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from initquiz.deck.identity import digest
from initquiz.formats.bank.question import BankQuestion
from initquiz.formats.html.markup import plain_text

_VALID_ID = re.compile(r"[\w.+-]{1,100}")
# What tells questions of one name apart. Those that a correction seldom touches come first.
_DISTINCTIONS: tuple[Callable[[BankQuestion], str], ...] = (
    lambda question: "/".join(question.category),
    lambda question: question.text.text,
    lambda question: question.type,
    lambda question: " ".join(text.text for pair in question.subquestions for text in pair),
    lambda question: " ".join(
        f"{a.text.text} {a.fraction} {a.tolerance}" for a in question.answers
    ),
)


def note_ids(questions: Sequence[BankQuestion]) -> list[str]:
    """Each question's own id, else its name, else its first words. Copies get the same one."""
    names = list(map(_name, questions))
    ids = list(names)
    for distinction in _DISTINCTIONS:
        traits = list(map(distinction, questions))
        kinds = Counter(note_id for note_id, _ in set(zip(ids, traits, strict=True)))
        ids = [
            f"{name}-{digest(note_id, trait)[:6]}" if kinds[note_id] > 1 else note_id
            for name, note_id, trait in zip(names, ids, traits, strict=True)
        ]
    return ids


def slug(text: str, most_words: int = 8) -> str:
    """The first few words, as one."""
    letters = unicodedata.normalize("NFC", re.sub("['’]", "", text[:200])).lower()
    return "-".join(re.findall(r"[^\W_]+", letters)[:most_words])[:60].rstrip("-")


def _name(question: BankQuestion) -> str:
    if _VALID_ID.fullmatch(question.id):
        return question.id
    if name := slug(question.id) or slug(question.name):
        return name
    # The digest keeps this id as it is when a question that starts alike is added.
    text = question.text.text
    return f"{slug(plain_text(text[:1000]), 4)[:30]}-{digest(text)[:4]}".lstrip("-")
