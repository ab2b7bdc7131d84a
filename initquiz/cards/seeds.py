"""Seeds, and the numbers that follow from them."""

import os
from hashlib import blake2b


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(4)) >> 1


def random_below(limit: int, *labels: object) -> int:
    """A number fixed by `labels`. A hash, unlike a generator, is the same in every release."""
    data = "\0".join(map(str, labels)).encode(errors="surrogatepass")
    return int.from_bytes(blake2b(data, digest_size=16).digest()) % limit
