"""The versions of decks, as the log has them.

A version names the state of all of a deck's files, and the versions that it was made from. Versions
that are joined by descent are one deck, whatever its id or its folder on each machine. A version's
id is a hash of what it says, so two machines that make the same merge make the same version.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from initquiz.schedule.events import VERSION, Event, id_from


class Version(NamedTuple):
    deck: str  # Its id.
    files: str  # The content id of the list of its files.
    parents: Sequence[str] = ()
    removed: bool = False  # Whether the learner took it out of the library.
    beside: Sequence[str] = ()  # For a first version: the other decks that its machine had.
    clashes: Sequence[str] = ()

    @property
    def id(self) -> str:
        said = "\0".join([self.deck, self.files, str(self.removed), *sorted(self.parents)])
        return id_from(said)

    def as_payload(self) -> dict[str, Any]:
        needed = {"deck": self.deck, "files": self.files, "parents": sorted(self.parents)}
        return {name: value for name, value in self._asdict().items() if value} | needed


class Versions:
    """Those whose ancestors have all arrived, by their ids, parents before children."""

    def __init__(self, events: Iterable[Event]) -> None:
        self._versions: dict[str, Version] = {}
        self._born: dict[str, int] = {}
        self._joined_to: dict[str, str] = {}
        waiting = [event for event in events if event.kind == VERSION]
        while waiting:
            later = [event for event in waiting if not self._take(event)]
            waiting = later if len(later) < len(waiting) else []

    def __getitem__(self, version_id: str) -> Version:
        return self._versions[version_id]

    def __contains__(self, version_id: str) -> bool:
        return version_id in self._versions

    def add(self, version_id: str, version: Version, at_ms: int) -> None:
        self._versions[version_id] = version
        self._born[version_id] = at_ms
        origins = {version_id, *map(self.origin_of, version.parents)}
        eldest = min(origins - {version_id} or origins, key=self.age_of)
        self._joined_to.update(dict.fromkeys(origins, eldest))

    def origin_of(self, version_id: str) -> str:
        """The first of all the versions of its deck."""
        while self._joined_to[version_id] != version_id:
            version_id = self._joined_to[version_id]
        return version_id

    def age_of(self, version_id: str) -> tuple[int, str]:
        """Sorts the eldest first, in the same way on every machine."""
        return self._born[version_id], version_id

    def newest(self) -> dict[str, list[str]]:
        """For each deck, by its origin and the eldest first, the versions that have no child."""
        parents = {parent for version in self._versions.values() for parent in version.parents}
        found: dict[str, list[str]] = {}
        for version_id in sorted(self._versions.keys() - parents):
            found.setdefault(self.origin_of(version_id), []).append(version_id)
        return {origin: found[origin] for origin in sorted(found, key=self.age_of)}

    def deck_ids(self) -> set[str]:
        return {version.deck for version in self._versions.values()}

    def with_files(self, files: str) -> list[str]:
        return [key for key, version in self._versions.items() if version.files == files]

    def ancestry(self, version_ids: Iterable[str]) -> set[str]:
        """These versions, and all that they were made from."""
        found: set[str] = set()
        pending = list(version_ids)
        while pending:
            if (version_id := pending.pop()) not in found:
                found.add(version_id)
                pending += self[version_id].parents
        return found

    def last_shared(self, ones: Iterable[str], other: str) -> list[str]:
        """Where the two sides parted. After merges that crossed, there are several such places."""
        shared = self.ancestry(ones) & self.ancestry([other])
        return sorted(shared - {parent for each in shared for parent in self[each].parents})

    def were_side_by_side(self, one: str, other: str) -> bool:
        """Whether some machine had these as two decks, so that they are two however alike."""
        pair = {self.origin_of(one), self.origin_of(other)}
        return any(
            beside in self and {self.origin_of(key), self.origin_of(beside)} == pair
            for key, version in self._versions.items()
            for beside in version.beside
        )

    def _take(self, event: Event) -> bool:
        fields = {name: event.payload[name] for name in Version._fields if name in event.payload}
        if is_ready := all(parent in self for parent in fields["parents"]):
            self.add(event.id, Version(**fields), event.at_ms)
        return is_ready
