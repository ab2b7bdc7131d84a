"""Events as the JSON objects that machines exchange."""

from collections.abc import Iterable, Iterator

import msgspec
from sqlalchemy import bindparam, select
from sqlalchemy.dialects.sqlite import insert

from initquiz.schedule.events import Event
from initquiz.schedule.validity import checked
from initquiz.store.database import Transaction, batches
from initquiz.store.exchange import line_of
from initquiz.store.log import EVENT_COLUMNS
from initquiz.store.schema import events, later_fields

_KNOWN_FIELDS = {"crc", *Event._fields}
_OURS = select(events.c.id, events.c.day, events.c.at_ms, events.c.payload).where(
    events.c.id.in_(bindparam("ids", expanding=True))
)
_NUMBERED = (
    select(events.c.number, later_fields.c.fields, *EVENT_COLUMNS)
    .outerjoin(later_fields, later_fields.c.event == events.c.id)
    .where(events.c.number > bindparam("after"), events.c.number <= bindparam("until"))
    .order_by(events.c.number)
)


class _Outline(msgspec.Struct):
    """An event whose payload is not parsed, since most that arrive only echo our own."""

    at_ms: int
    id: str
    action: str
    day: int
    kind: str
    subject: str
    payload: msgspec.Raw


_outline_of = msgspec.json.Decoder(_Outline).decode


class Arrivals:
    """Sorts out what other machines have written."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self.malformed = 0
        self.twins: list[Event] = []  # For `log.give_way`.

    def news_in(self, objects: Iterable[bytes]) -> Iterator[Event]:
        """The events that the log lacks."""
        for batch in batches(objects):
            outlines = [(each, text) for text in batch if (each := self._outline(text))]
            ids = [outline.id for outline, _ in outlines]
            known = {row[0]: row for row in self._tx.execute(_OURS, {"ids": ids}).all()}
            for outline, text in outlines:
                if (ours := known.get(outline.id)) is None:
                    yield from self._event(text)
                elif outline.id == outline.action:
                    theirs = (outline.day, outline.at_ms, bytes(outline.payload))
                    if theirs < (ours[1], ours[2], ours[3].encode()):
                        self.twins += self._event(text)

    def _outline(self, text: bytes) -> _Outline | None:
        try:
            return _outline_of(text)
        except (ValueError, RecursionError):
            self.malformed += 1
            return None

    def _event(self, text: bytes) -> Iterator[Event]:
        try:
            fields = msgspec.json.decode(text)
            event = checked(fields)
        except (ValueError, RecursionError):
            self.malformed += 1
            return
        if len(fields) > len(_KNOWN_FIELDS):
            later = {name: value for name, value in fields.items() if name not in _KNOWN_FIELDS}
            row = {"event": event.id, "fields": msgspec.json.encode(later).decode()}
            self._tx.execute(insert(later_fields).on_conflict_do_nothing(), row)
        yield event


def lines_between(tx: Transaction, after: int, until: int, most_bytes: float) -> tuple[bytes, int]:
    """The lines of the events numbered above `after`, and the number of the last that fits."""
    lines: list[bytes] = []
    encode = msgspec.json.Encoder().encode
    with tx.execute(_NUMBERED, {"after": after, "until": until}) as result:
        for rows in result.partitions(2000):
            for number, later, at_ms, event_id, action, day, kind, subject, payload in rows:
                raw = msgspec.Raw(payload)
                text = encode(_Outline(at_ms, event_id, action, day, kind, subject, raw))
                if later:
                    text = text[:-1] + b"," + later.encode()[1:]
                lines.append(line_of(text))
                most_bytes -= len(lines[-1])
                if most_bytes <= 0:
                    return b"".join(lines), number
    return b"".join(lines), until
