"""Enough of Protocol Buffers to pick a few fields out of a message, with no schema."""

from collections.abc import Iterator

_VARINT, _DELIMITED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


def number(message: bytes, field: int, default: int = 0) -> int:
    values = (value for key, value in _fields(message) if key == field)
    return next((value for value in values if isinstance(value, int)), default)


def repeated(message: bytes, field: int) -> list[bytes]:
    return [value for key, value in _fields(message) if key == field and isinstance(value, bytes)]


def text(message: bytes, field: int) -> str:
    return b"".join(repeated(message, field)).decode(errors="replace")


def _fields(message: bytes) -> Iterator[tuple[int, int | bytes]]:
    """Raises ValueError if the message is malformed."""
    position = 0
    while position < len(message):
        key, position = _varint(message, position)
        field, wire_type = divmod(key, 8)
        if wire_type == _VARINT:
            value, position = _varint(message, position)
            yield field, value
            continue
        size = _FIXED_SIZES.get(wire_type)
        if wire_type == _DELIMITED:
            size, position = _varint(message, position)
        if size is None or position + size > len(message):
            raise ValueError("malformed message")
        yield field, message[position : position + size]
        position += size


def _varint(message: bytes, start: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(message[start : start + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, start + index + 1
    raise ValueError("malformed number")
