"""Decides which version of each deck this machine should have."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from initquiz.deck.identity import with_numbers
from initquiz.store.contents import MissingContentError
from initquiz.study.history.deck_sync.copies import State
from initquiz.study.history.deck_sync.news import News
from initquiz.study.history.deck_sync.version_maker import VersionMaker


class Incoming:
    def __init__(self, history: VersionMaker, state: State, news: News) -> None:
        self._history, self._state, self._news = history, state, news
        self._versions = history.versions

    def wanted(self, met_before: Collection[str]) -> list[str]:
        """A version of each deck, the eldest first. `met_before` are versions that were here."""
        known, newest = self._origins(met_before), self._versions.newest()
        has_strangers = not known.issuperset(newest)
        # A stranger may turn out to be a deck that was given up.
        skipped = set() if has_strangers else self._staying_away()
        merged = ((o, self._merged(o, heads)) for o, heads in newest.items() if o not in skipped)
        decks = self._joined({origin: key for origin, key in merged if key}, known)
        away = self._staying_away()
        return self._with_own_ids([k for k in decks if self._versions.origin_of(k) not in away])

    def _origins(self, version_ids: Iterable[str]) -> set[str]:
        return {self._versions.origin_of(key) for key in version_ids if key in self._versions}

    def _staying_away(self) -> set[str]:
        in_use = (copy.version for copy in self._state.in_use().values())
        return self._origins(self._state.versions()) - self._origins(in_use)

    def _merged(self, origin: str, heads: list[str]) -> str | None:
        versions = self._versions
        in_use = (copy.version for copy in self._state.in_use().values())
        own = [key for key in in_use if versions.origin_of(key) == origin]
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
        if not self._versions[version_id].removed:
            self._news.tell_waiting(self._versions[version_id].deck)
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
            ids[place] = next(new for new in with_numbers(ids[place]) if new not in used)
            try:
                result.append(self._history.with_id(key, ids[place]))
            except MissingContentError as error:
                self._wait_for(key, error.digest)
        return result
