"""Sharing history through a folder that something else keeps in step between machines.

Each machine writes all that it knows to a file of its own, and takes in what the others' files
have that it lacks. That is a union of sets, so order and repetition make no difference.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, Self

from initquiz.errors import UserError
from initquiz.language import tr, tr_count
from initquiz.schedule.events import Event
from initquiz.store import exchange, local, log
from initquiz.store.database import Transaction
from initquiz.store.exchange import Mark
from initquiz.study import backups
from initquiz.study.indexing import Progress
from initquiz.study.library import Library
from initquiz.study.machine import machine_name, rename_machine

# Fewer events than this are not worth the wait for a backup of a large database.
MANY_EVENTS = 1000

# A file beside the database, so that a restore neither loses the choice nor brings another's.
_CHOICE = "sync-folder"
_STATE = "sync"
_PATTERN = "initquiz-*.jsonl"  # Conflict copies match it too.
_STEPS = 1000
# How far the bar has come once the files are read, and once the cards are replayed.
_READ, _REPLAYED = 0.55, 0.9


class Synced(NamedTuple):
    received: int
    sent: int
    others: int  # The files of other machines.
    notices: list[str]


@dataclass
class _State:
    """What this database has read from the folder and written to it."""

    folder: str
    read: dict[str, Mark] = field(default_factory=dict)
    own_name: str = ""
    own: Mark = field(default_factory=Mark)
    sent: int = 0  # The number of the last event in our own file.

    @classmethod
    def load(cls, tx: Transaction, folder: Path) -> Self:
        saved = local.get(tx, _STATE)
        if not saved or saved["folder"] != str(folder):
            return cls(str(folder))
        read = {name: Mark(*mark) for name, mark in saved["read"].items()}
        return cls(**saved | {"read": read, "own": Mark(*saved["own"])})

    def has_seen(self, name: str, stamp: str) -> bool:
        mark = self.own if name == self.own_name else self.read.get(name, Mark())
        return mark.stamp == stamp


def folder_of(home: Path) -> Path | None:
    choice = home / _CHOICE
    name = os.fsdecode(choice.read_bytes()).rstrip("\r\n") if choice.exists() else ""
    return Path(name) if name else None


def set_up(library: Library, folder: Path, progress: Progress | None = None) -> Synced:
    """Sync with `folder` now and from now on. It is made if its parent exists."""
    folder = folder.absolute()
    if not (folder.is_dir() if folder.exists() else folder.parent.is_dir()):
        raise UserError(
            tr("{path} is not a folder. Choose one that your machines share.", path=folder)
        )
    folder = folder.resolve()
    folder.mkdir(exist_ok=True)
    synced = sync(library, folder, progress)
    (library.home / _CHOICE).write_bytes(os.fsencode(folder) + b"\n")
    return synced


def turn_off(home: Path) -> None:
    (home / _CHOICE).unlink(missing_ok=True)


def start_over(library: Library) -> None:
    """Have the next sync read every file from its start."""
    with library.db.write() as tx:
        local.put(tx, _STATE, None)


def sync(library: Library, folder: Path, progress: Progress | None = None) -> Synced:
    if not folder.is_dir():
        raise UserError(
            tr(
                "Not synced, since {path} is not there. Your answers are safe on this machine. "
                "'initquiz sync FOLDER' chooses another folder, and 'initquiz sync --off' stops.",
                path=folder,
            )
        )
    own = _own_file(library, folder)
    stamps = _stamps(folder)
    with library.db.read() as tx:
        state = _State.load(tx, folder)
        is_sent = (state.own_name, state.sent) == (own.name, exchange.last_number(tx))
    others = len(stamps.keys() - {own.name})
    if is_sent and own.name in stamps and all(state.has_seen(*item) for item in stamps.items()):
        return Synced(0, 0, others, [])

    meter = _Meter(progress)
    # Two transactions, so that a folder which cannot be written is still read.
    with library.db.write() as tx:
        state = _State.load(tx, folder)
        before = exchange.last_number(tx)
        sent = before - state.sent
        inbox = _Inbox(tx, own, state, meter)
        _receive(library, tx, inbox, meter)
        received = exchange.last_number(tx) - before
        local.put(tx, _STATE, vars(state))
    library.reload_settings()
    with library.db.write() as tx:
        state = _State.load(tx, folder)
        _send(tx, _own_file(library, folder), state, meter)
        local.put(tx, _STATE, vars(state))
    return Synced(received, sent, others, inbox.notices)


class _Meter:
    """One bar for reading, replaying and writing, whose sizes are known only as each begins."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._done = self._step = self._end = 0.0
        self._shown = 0

    def begin(self, units: int, *, until: float) -> None:
        self._done, self._end = self._end, until * _STEPS
        self._step = (self._end - self._done) / max(units, 1)

    def advance(self, units: int) -> None:
        self._done = min(self._done + units * self._step, self._end)
        if self._progress and int(self._done) > self._shown:
            self._shown = int(self._done)
            self._progress(self._shown, _STEPS)


def _own_file(library: Library, folder: Path) -> Path:
    return folder / _PATTERN.replace("*", machine_name(library.home))


def _stamps(folder: Path) -> dict[str, str]:
    return {file.name: exchange.stamp_of(file) for file in folder.glob(_PATTERN) if file.is_file()}


class _Inbox:
    """The files that have changed. Reading them moves the marks in `state`."""

    def __init__(self, tx: Transaction, own: Path, state: _State, meter: _Meter) -> None:
        self._tx, self._own, self._state, self._meter = tx, own, state, meter
        self.notices: list[str] = []
        self.has_twin = False  # Whether a clone of this whole disk writes under our name.

    def news(self) -> Iterator[Event]:
        folder, state = self._own.parent, self._state
        stamps = _stamps(folder)
        state.read = {name: mark for name, mark in state.read.items() if name in stamps}
        changed = [
            folder / name for name in sorted(stamps) if not state.has_seen(name, stamps[name])
        ]
        self._meter.begin(sum(file.stat().st_size for file in changed), until=_READ)
        subjects = set()
        for event in chain.from_iterable(map(self._news_in, changed)):
            subjects.add(event.subject)
            yield event
        self._meter.begin(len(subjects), until=_REPLAYED)

    def _news_in(self, file: Path) -> Iterator[Event]:
        state = self._state
        is_ours = file.name == self._own.name == state.own_name
        mark = state.own if is_ours else state.read.get(file.name, Mark())
        reading = exchange.Reading(file, mark, self._meter.advance)
        try:
            for event in reading.news(self._tx):
                self.has_twin |= is_ours
                yield event
        except OSError as error:
            if file == self._own:  # Unread, it must not be written over.
                raise
            self.notices.append(
                tr("Cannot use {path}: {reason}.", path=file, reason=error.strerror)
            )
            return
        state.read[file.name] = reading.mark
        if reading.bad_lines and file != self._own:
            self.notices.append(_bad_lines_notice(file, reading.bad_lines))


def _receive(library: Library, tx: Transaction, inbox: _Inbox, meter: _Meter) -> None:
    news = inbox.news()
    if first := list(islice(news, MANY_EVENTS)):
        if len(first) == MANY_EVENTS or backups.is_small(library):
            backups.back_up_before(library, "sync")
        log.append(tx, chain(first, news), meter.advance)
    if inbox.has_twin:
        rename_machine(library.home)


def _send(tx: Transaction, own: Path, state: _State, meter: _Meter) -> None:
    last = exchange.last_number(tx)
    try:
        if own.name == state.own_name and exchange.is_as_marked(own, state.own):
            meter.begin(last - state.sent, until=1)
            state.own = exchange.extend(tx, own, state.own, state.sent, meter.advance)
        else:
            meter.begin(last, until=1)
            state.own = exchange.rewrite(tx, own, meter.advance)
    except OSError as error:
        raise UserError(
            tr(
                "Cannot write to {path}: {reason}. Your answers are safe on this machine, "
                "and go out with the next sync.",
                path=own.parent,
                reason=error.strerror,
            )
        ) from None
    state.own_name, state.sent = own.name, last
    state.read.pop(own.name, None)


def _bad_lines_notice(file: Path, count: int) -> str:
    return tr_count(
        count,
        "{count} unreadable line of {path} was skipped. Its machine's next sync mends it.",
        "{count} unreadable lines of {path} were skipped. Its machine's next sync mends them.",
        path=file,
    )
