"""A checksum inside a page or a sheet, which tells whether it is still as it was written."""

import re
from hashlib import blake2b
from pathlib import Path

_LABEL = "checksum-"
_BYTES = 12
_CHECKSUM = re.compile(f"{_LABEL}[0-9a-f]{{{2 * _BYTES}}}".encode())

# Stands for the checksum, after everything that a user wrote.
BLANK = _LABEL + "00" * _BYTES


def with_checksum(text: str, subject: str) -> bytes:
    """`subject` says what the file is about. It counts towards the checksum."""
    before, _, after = text.encode(errors="replace").rpartition(BLANK.encode())
    return b"".join([before, _checksum(subject, before, after), after])


def is_unchanged(path: Path, subject: str) -> bool:
    """Whether the file is just what `with_checksum` gave for this subject."""
    content = path.read_bytes()
    found = _CHECKSUM.match(content, content.rfind(_LABEL.encode()))
    if found is None:
        return False
    return found[0] == _checksum(subject, content[: found.start()], content[found.end() :])


def _checksum(subject: str, before: bytes, after: bytes) -> bytes:
    digest = blake2b(ascii(subject).encode(), digest_size=_BYTES)
    digest.update(before)
    digest.update(after)
    return (_LABEL + digest.hexdigest()).encode()
