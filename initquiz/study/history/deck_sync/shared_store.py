"""The chunks in the shared folder, and the requests for those that are missing or damaged there."""

import time
from collections.abc import Iterable
from contextlib import suppress

from initquiz.store.contents import FolderStore

_REQUESTS = "wanted"
_PATIENCE_SECONDS = 24 * 3600


class SharedStore(FolderStore):
    def request(self, digest: str) -> None:
        """Have any machine that holds this chunk write it again."""
        with suppress(OSError):  # It may be there already, or the folder read-only.
            (self.folder / _REQUESTS).mkdir(parents=True, exist_ok=True)
            (self.folder / _REQUESTS / digest).touch(exist_ok=False)

    def was_requested_in_vain(self, digest: str) -> bool:
        request = self.folder / _REQUESTS / digest
        return request.exists() and time.time() - request.stat().st_mtime > _PATIENCE_SECONDS

    def requests(self) -> set[str]:
        return {request.name for request in (self.folder / _REQUESTS).glob("*")}

    def withdraw(self, digests: Iterable[str]) -> None:
        for digest in digests:
            (self.folder / _REQUESTS / digest).unlink(missing_ok=True)
