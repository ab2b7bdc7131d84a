"""Shares the log through a folder.

Each machine writes all that it knows to files of its own, and takes in what the others' files have
that it lacks. That is a union of sets, so order and repetition make no difference.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from initquiz.language import tr, tr_count
from initquiz.schedule.events import Event
from initquiz.store import exchange, local, log
from initquiz.store.database import Transaction
from initquiz.store.disk import stamp_of
from initquiz.store.exchange import Bookmark
from initquiz.study.history.sync_name import machine_name, rename_machine
from initquiz.study.library import Library
from initquiz.study.progress_bar import Meter

# Fewer events than this are not worth the wait for a backup of a large database.
MANY_EVENTS = 1000
# A file takes no more once it has this much, so that a day's study changes only a small one.
FULL_BYTES = 1_000_000
# What comes at one go, such as an import, is cut at this. Git hosts refuse large files.
LARGEST_BYTES = 16_000_000

_PATTERN = "initquiz-*.jsonl"  # Conflict copies match it too.
# How far the bar has come once the files are read, and once the cards are replayed.
_READ, _REPLAYED = 0.5, 0.75


@dataclass(frozen=True)
class _Written:
    """One of our own files. It starts after the one before it."""

    last: int  # The number of its last event.
    bookmark: Bookmark


@dataclass
class _State:
    """What this database has read from the folder and written to it."""

    folder: str
    machine: str
    read: dict[str, Bookmark] = field(default_factory=dict)
    written: list[_Written] = field(default_factory=list)

    @property
    def sent(self) -> int:
        return self.written[-1].last if self.written else 0

    def own_name(self, index: int) -> str:
        return _PATTERN.replace("*", f"{self.machine}.{index:04}" if index else self.machine)

    def is_own(self, name: str) -> bool:
        return bool(re.fullmatch(rf"initquiz-{self.machine}(\.[0-9]+)?\.jsonl", name))

    def own_bookmarks(self) -> dict[str, Bookmark]:
        return {self.own_name(index): each.bookmark for index, each in enumerate(self.written)}


_STATE = local.Value("log sync", _State)


class LogSync:
    """Call `receive`, and then `send`. Each is a transaction of its own."""

    def __init__(self, library: Library, folder: Path, meter: Meter) -> None:
        self._library, self._folder, self._meter = library, folder, meter
        self.notices: list[str] = []
        self._has_clone = False  # Whether a copy of this whole disk writes under our name.
        with library.db.read() as tx:
            state = self._state(tx)
            self.known_before = log.last_number(tx)
        self.unsent = self.known_before - state.sent
        self.others = sum(not state.is_own(name) for name in self._stamps())

    def receive(self, before_news: Callable[[bool], object]) -> int:
        """Returns how many events came. `before_news` is told whether they are many."""
        with self._library.db.read() as tx:
            if not self._changed(self._state(tx)):
                return 0
        from initquiz.store.event_json import Arrivals

        with self._library.db.write() as tx:
            state, before, arrivals = self._state(tx), log.last_number(tx), Arrivals(tx)

            def news_in(reading: exchange.EventReader) -> Iterator[Event]:
                malformed = arrivals.malformed
                yield from arrivals.news_in(self._meter.counted(reading.objects()))
                reading.bad_lines += arrivals.malformed - malformed

            news = self._news(state, news_in)
            if first := list(islice(news, MANY_EVENTS)):
                before_news(len(first) == MANY_EVENTS)
                log.append(tx, chain(first, news), self._meter.advance)
            log.give_way(tx, arrivals.twins)
            _STATE.put(tx, state)
            if self._has_clone:
                rename_machine(self._library.home)
            received = log.last_number(tx) - before
        self._library.reload_settings()
        return received

    def send(self) -> None:
        with self._library.db.read() as tx:
            state, stamps = self._state(tx), self._stamps()
            own = {name: stamp for name, stamp in stamps.items() if state.is_own(name)}
            is_intact = own == {name: at.stamp for name, at in state.own_bookmarks().items()}
            if own and is_intact and state.sent == log.last_number(tx):
                return
        with self._library.db.write() as tx:
            state = self._state(tx)
            self._mend(tx, state)
            self._add(tx, state)
            # They have been read, and what they held is in the files before them.
            for name in filter(state.is_own, state.read.keys() - state.own_bookmarks().keys()):
                (self._folder / name).unlink(missing_ok=True)
            state.read = {name: at for name, at in state.read.items() if not state.is_own(name)}
            _STATE.put(tx, state)

    def _state(self, tx: Transaction) -> _State:
        machine, saved = machine_name(self._library.home), _STATE.get(tx)
        if saved is None or saved.folder != str(self._folder):
            return _State(str(self._folder), machine)
        return saved if saved.machine == machine else _State(saved.folder, machine, saved.read)

    def _stamps(self) -> dict[str, str]:
        return {f.name: stamp_of(f) for f in sorted(self._folder.glob(_PATTERN)) if f.is_file()}

    def _changed(self, state: _State) -> dict[str, Bookmark]:
        """The files that have changed, each with how far it was read."""
        seen = state.read | state.own_bookmarks()
        stamps = self._stamps()
        bookmarks = {name: seen.get(name, Bookmark()) for name in stamps}
        return {name: at for name, at in bookmarks.items() if at.stamp != stamps[name]}

    def _news(
        self, state: _State, news_in: Callable[[exchange.EventReader], Iterator[Event]]
    ) -> Iterator[Event]:
        state.read = {name: at for name, at in state.read.items() if (self._folder / name).exists()}
        changed = self._changed(state)
        sizes = ((self._folder / name).stat().st_size - at.length for name, at in changed.items())
        self._meter.begin(sum(max(size, 0) for size in sizes), until=_READ)
        subjects = set()
        for name, bookmark in changed.items():
            reading = exchange.EventReader(self._folder / name, bookmark)
            is_own = state.is_own(name)
            try:
                for event in news_in(reading):
                    self._has_clone |= is_own and bool(state.written)
                    subjects.add(event.subject)
                    yield event
            except OSError as error:
                if is_own:  # Unread, it must not be written over.
                    raise
                notice = tr(
                    "Cannot use {path}: {reason}.", path=reading.file, reason=error.strerror
                )
                self.notices.append(notice)
                continue
            state.read[name] = reading.bookmark
            if reading.bad_lines and not is_own:
                self.notices.append(_bad_lines_notice(reading.file, reading.bad_lines))
        self._meter.begin(len(subjects), until=_REPLAYED)

    def _mend(self, tx: Transaction, state: _State) -> None:
        """Write afresh each of our files that is not as we left it."""
        from initquiz.store.event_json import lines_between

        after = 0
        for index, written in enumerate(state.written):
            file = self._folder / state.own_name(index)
            if exchange.is_as_marked(file, written.bookmark):
                bookmark = replace(written.bookmark, stamp=stamp_of(file))
            else:
                lines, _ = lines_between(tx, after, written.last, math.inf)
                bookmark = exchange.rewrite(file, lines)
            state.written[index], after = _Written(written.last, bookmark), written.last

    def _add(self, tx: Transaction, state: _State) -> None:
        from initquiz.store.event_json import lines_between

        last = log.last_number(tx)
        self._meter.begin(last - state.sent, until=1)
        while state.sent < last or not state.written:
            lines, reached = lines_between(tx, state.sent, last, LARGEST_BYTES)
            self._meter.advance(reached - state.sent)
            has_room = state.written and state.written[-1].bookmark.length < FULL_BYTES
            before = state.written.pop().bookmark if has_room else None
            file = self._folder / state.own_name(len(state.written))
            at = exchange.extend(file, before, lines) if before else exchange.rewrite(file, lines)
            state.written.append(_Written(reached, at))


def start_over(tx: Transaction) -> None:
    """Have the next sync read every file from its start."""
    _STATE.put(tx, None)


def _bad_lines_notice(file: Path, count: int) -> str:
    return tr_count(
        count,
        "{count} unreadable line of {path} was skipped. Its machine's next sync mends it.",
        "{count} unreadable lines of {path} were skipped. Its machine's next sync mends them.",
        path=file,
    )
