"""The contents of files, kept under their hashes, so that each is stored once.

A file is cut into chunks, and its *content id* is their hashes with spaces between them.
"""

import gzip
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from initquiz.schedule.events import new_id
from initquiz.store.disk import replacing

CHUNK_BYTES = 2_000_000

_FILES_AT_ONCE = 8
_SAMPLE_BYTES = 8000

Item = TypeVar("Item")
Result = TypeVar("Result")


class MissingContentError(Exception):
    """A chunk is not in the store, or is not whole."""

    def __init__(self, digest: str) -> None:
        super().__init__(digest)
        self.digest = digest


class Store(ABC):
    @abstractmethod
    def load(self, digest: str) -> bytes | None:
        """The chunk as it was saved, which is compressed."""

    @abstractmethod
    def save(self, digest: str, packed: bytes) -> None: ...

    @abstractmethod
    def has_chunk(self, digest: str) -> bool: ...

    def has(self, content_id: str) -> bool:
        return all(map(self.has_chunk, content_id.split()))

    def is_sound(self, content_id: str) -> bool:
        try:
            return all(self.read(content_id))
        except MissingContentError:
            return False

    def add(self, chunks: Iterable[bytes], *, afresh: bool = False) -> str:
        """Returns the content id. `afresh` writes over chunks that seem to be there."""
        digests = []
        for chunk in chunks:
            digests.append(digest := _digest(chunk))
            if afresh or not self.has_chunk(digest):
                self.save(digest, _packed(chunk))
        return " ".join(digests)

    def read(self, content_id: str) -> Iterator[bytes]:
        for digest in content_id.split():
            try:
                chunk = zlib.decompressobj(wbits=31).decompress(
                    self.load(digest) or b"", CHUNK_BYTES
                )
            except zlib.error:
                chunk = b""
            if _digest(chunk) != digest:
                raise MissingContentError(digest)
            yield chunk


class FolderStore(Store):
    """Each chunk is a gzip file that never changes, so git and sync tools have nothing to merge."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path_of(self, digest: str) -> Path:
        return self.folder / digest[:2] / f"{digest}.gz"

    def load(self, digest: str) -> bytes | None:
        try:
            with self.path_of(digest).open("rb") as file:
                return file.read(2 * CHUNK_BYTES)
        except FileNotFoundError:
            return None

    def save(self, digest: str, packed: bytes) -> None:
        path = self.path_of(digest)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, path.with_name(f".{new_id()}.tmp")) as draft:
            draft.write_bytes(packed)

    def has_chunk(self, digest: str) -> bool:
        return self.path_of(digest).is_file()


def chunks_of_file(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def chunks_of(data: bytes) -> Iterator[bytes]:
    return (data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))


def content_id_of(chunks: Iterable[bytes]) -> str:
    return " ".join(map(_digest, chunks))


def side_by_side(save: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """The disk takes several small files at once about as fast as one."""
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(_FILES_AT_ONCE)
    try:
        yield from pool.map(save, items)
    finally:
        pool.shutdown(cancel_futures=True)


def _digest(chunk: bytes) -> str:
    return sha256(chunk).hexdigest()[:32]


def _packed(chunk: bytes) -> bytes:
    # Pictures and sounds are compressed already, and trying again only takes time.
    sample = chunk[:_SAMPLE_BYTES]
    shrinks = len(zlib.compress(sample, 1)) < 0.9 * len(sample)
    return gzip.compress(chunk, compresslevel=4 if shrinks else 0, mtime=0)
