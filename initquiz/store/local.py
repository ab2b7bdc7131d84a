"""Named values that hold on this machine alone. Each is stored as JSON with named fields."""

from typing import Generic, TypeVar

from sqlalchemy import bindparam, delete, insert, select

from initquiz.store.database import Transaction
from initquiz.store.schema import local

T = TypeVar("T")

_IS_NAMED = local.c.name == bindparam("name")
_GET = select(local.c.value).where(_IS_NAMED)
_REMOVE = delete(local).where(_IS_NAMED)
_ADD = insert(local)


class Value(Generic[T]):
    """Declare one at the top of a module. A change to its `shape` is a change of the format.

    There may be one value, or one for each `key`, such as a deck's id.
    """

    def __init__(self, name: str, shape: type[T]) -> None:
        self.name = name
        self.shape = shape

    def get(self, tx: Transaction, key: str = "") -> T | None:
        text = tx.scalar(_GET, {"name": self._row(key)})
        if text is None:
            return None
        import msgspec  # Most starts read no value, and are 8 ms quicker without it.

        try:
            return msgspec.json.decode(text, type=self.shape)
        except msgspec.DecodeError:
            return None  # The disk has spoilt it, and whoever asks can start afresh.

    def put(self, tx: Transaction, value: T | None, key: str = "") -> None:
        """None removes the value."""
        tx.execute(_REMOVE, {"name": self._row(key)})
        if value is not None:
            import msgspec

            text = msgspec.json.encode(value).decode()
            tx.execute(_ADD, {"name": self._row(key), "value": text})

    def _row(self, key: str) -> str:
        return f"{self.name} {key}" if key else self.name
