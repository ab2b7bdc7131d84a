"""How much a deck that is handed out may take."""

from collections.abc import Mapping

from initquiz.deck.files import is_markdown
from initquiz.errors import UserError
from initquiz.language import tr

MEGABYTE = 1_000_000
MAX_BYTES = 500 * MEGABYTE  # Of what is downloaded, and again of what is unpacked.
MAX_TEXT_BYTES = 30 * MEGABYTE  # Of its Markdown, which is merged in memory.
MAX_FILES = 20_000
MAX_SECONDS = 600
MAX_SILENCE_SECONDS = 30


def require_within(sizes: Mapping[str, int], place: object) -> None:
    """`sizes` has each file's bytes, by its name."""
    require_few_files(len(sizes), place)
    require_few_bytes(sum(sizes.values()), place)
    if sum(size for name, size in sizes.items() if is_markdown(name)) > MAX_TEXT_BYTES:
        message = tr(
            "{place} holds more than {limit} MB of Markdown, which is too much to hand out.",
            place=place,
            limit=MAX_TEXT_BYTES // MEGABYTE,
        )
        raise UserError(message)


def require_few_files(count: int, place: object) -> None:
    if count > MAX_FILES:
        message = tr(
            "{place} holds more than {limit} files, which is too much to hand out.",
            place=place,
            limit=MAX_FILES,
        )
        raise UserError(message)


def require_few_bytes(size: int, place: object) -> None:
    if size > MAX_BYTES:
        message = tr(
            "{place} holds more than {limit} MB, which is too much to hand out.",
            place=place,
            limit=MAX_BYTES // MEGABYTE,
        )
        raise UserError(message)


def require_in_time(seconds: float, place: object) -> None:
    if seconds > MAX_SECONDS:
        message = tr(
            "Fetching {place} took more than {limit} seconds.", place=place, limit=MAX_SECONDS
        )
        raise UserError(message)
