"""The keys under which history is kept. Stored logs depend on them, so they never change."""

import unicodedata
from collections.abc import Iterator
from hashlib import blake2b
from itertools import count

REVERSE = "reverse"  # The label of the card that asks a reversed note from its back.
CLASH_TAG = "clash"  # Of the second text of a note that two machines have both changed.


def visible_text(text: str) -> str:
    """`text` without the differences that nobody can see."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def digest(*texts: str) -> str:
    data = "\0".join(map(visible_text, texts)).encode(errors="surrogatepass")
    return blake2b(data, digest_size=8).hexdigest()


def precedence(file: str, line: int) -> tuple[int, str, int]:
    """Of two notes with one id, the lesser has it. The name of a file's copy is the longer."""
    return len(file), file, line


def with_numbers(name: str) -> Iterator[str]:
    """The name, and then what to try if it is taken."""
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def named_key(deck_id: str, note_id: str) -> str:
    return f"{deck_id}/{note_id}"


def card_key(note_key: str, label: str) -> str:
    return f"{note_key}#{label}" if label else note_key
