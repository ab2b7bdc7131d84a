"""Decides which version of each deck this machine should have."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import count

from initquiz.store.contents import MissingContentError
from initquiz.study.deck_sync.copies import Copy, State
from initquiz.study.deck_sync.history import History


class Incoming:
    def __init__(self, history: History, state: State) -> None:
        self._history, self._state = history, state
        self._versions = history.versions
        self.waiting: set[str] = set()  # The ids of decks whose files are still on their way.

    def wanted(self, met_before: Collection[str]) -> list[str]:
        """A version of each deck, the eldest first. `met_before` are versions that were here."""
        versions = self._versions
        staying_away = [key for key in self._state.given_up if key in versions]
        staying_away += [c.version for c in self._state.copies.values() if not _is_in_use(c)]
        in_use = [copy.version for copy in self._state.copies.values() if _is_in_use(copy)]
        known = {versions.origin_of(key) for key in met_before if key in versions}
        away = set(map(versions.origin_of, staying_away)) - set(map(versions.origin_of, in_use))
        newest = versions.newest()
        has_strangers = not known.issuperset(newest)
        latest = {
            origin: merged
            for origin, heads in newest.items()
            if (has_strangers or origin not in away) and (merged := self._merged(origin, heads))
        }
        decks = self._joined(latest, known) if has_strangers else list(latest.values())
        away = set(map(versions.origin_of, staying_away)) - set(map(versions.origin_of, in_use))
        return self._with_own_ids([key for key in decks if versions.origin_of(key) not in away])

    def _merged(self, origin: str, heads: list[str]) -> str | None:
        versions = self._versions
        copies = [c for c in self._state.copies.values() if _is_in_use(c)]
        copies = [copy for copy in copies if versions.origin_of(copy.version) == origin]
        own = [copy.version for copy in copies]
        if heads == own:
            return own[0]
        arrived = [head for head in heads if head in own or self._has_arrived(head)]
        covered = versions.ancestry(arrived)
        ready = [*arrived, *(key for key in own if key not in covered)]
        try:
            return self._history.merge(ready) if ready else None
        except MissingContentError as error:
            self._wait_for(heads[0], error.digest)
            return own[0] if own else None

    def _has_arrived(self, version_id: str) -> bool:
        store = self._history.store
        try:
            digests = " ".join(self._history.files_of(version_id).values()).split()
            lacking = next((digest for digest in digests if not store.has_chunk(digest)), None)
        except MissingContentError as error:
            lacking = error.digest
        if lacking:
            self._wait_for(version_id, lacking)
        return not lacking

    def _wait_for(self, version_id: str, digest: str) -> None:
        self.waiting.add(self._versions[version_id].deck)
        self._history.store.request(digest)

    def _joined(self, latest: Mapping[str, str], known: Collection[str]) -> list[str]:
        """Makes one deck of any two that meet here for the first time, and turn out to be one."""
        decks: dict[str, str] = {}
        for origin, version_id in latest.items():
            for other, its_version in decks.items():
                is_new_pair = origin not in known or other not in known
                with suppress(MissingContentError):
                    if is_new_pair and self._history.are_one_deck(its_version, version_id):
                        decks[other] = self._history.merge([its_version, version_id])
                        break
            else:
                decks[origin] = version_id
        return list(decks.values())

    def _with_own_ids(self, decks: list[str]) -> list[str]:
        """Of two decks with one id, the elder keeps it."""
        ids = [self._versions[key].deck for key in decks]
        result = []
        for place, key in enumerate(decks):
            if ids[place] not in ids[:place]:
                result.append(key)
                continue
            # History may lie under an id that a deck once had.
            used = self._versions.deck_ids()
            ids[place] = next(new for n in count(2) if (new := f"{ids[place]}-{n}") not in used)
            try:
                result.append(self._history.with_id(key, ids[place]))
            except MissingContentError as error:
                self._wait_for(key, error.digest)
        return result


def _is_in_use(copy: Copy) -> bool:
    return copy.is_listed and not copy.is_deleted
