"""The chunks in the shared folder, and the requests for those that are missing or damaged there."""

from collections.abc import Iterable
from contextlib import suppress

from initquiz.store.contents import FolderStore

_REQUESTS = "wanted"


class SharedStore(FolderStore):
    def request(self, digest: str) -> None:
        """Have any machine that holds this chunk write it again."""
        with suppress(OSError):  # The folder may be read-only here.
            (self.folder / _REQUESTS).mkdir(parents=True, exist_ok=True)
            (self.folder / _REQUESTS / digest).touch()

    def requests(self) -> set[str]:
        return {request.name for request in (self.folder / _REQUESTS).glob("*")}

    def withdraw(self, digests: Iterable[str]) -> None:
        for digest in digests:
            (self.folder / _REQUESTS / digest).unlink(missing_ok=True)
