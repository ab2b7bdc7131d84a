"""Brings the deck at an address into a temporary folder. The library is not touched here."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

from initquiz.deck.files import HEADER_FILE, deck_files, is_markdown, read_whole, start_of
from initquiz.deck.media import is_media_name
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.decks.home_decks import can_hold, files_in
from initquiz.study.handout import limits
from initquiz.study.handout.addresses import WEB_SCHEMES, Address
from initquiz.study.handout.contents import PLACEHOLDER, Edition, edition_at, links_in
from initquiz.study.handout.git import archive_repository
from initquiz.study.handout.unpacking import unpack
from initquiz.study.progress_bar import Progress

_ZIP_START = b"PK\3\4"
_BRANCH = re.compile(r"-(?:main|master)$")  # As GitHub and GitLab name the folder in their zips.


class Fetched(NamedTuple):
    edition: Edition
    name: str  # The deck's id, unless it declares one.


@contextmanager
def fetched(address: Address, progress: Progress | None = None) -> Iterator[Fetched]:
    with TemporaryDirectory(prefix="initquiz-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        if address.scheme in WEB_SCHEMES and address.name.suffix != ".git":
            yield _from_the_web(address, scratch, progress)
        elif (file := _file_at(address)) is None:
            yield _from_git(address, scratch)
        elif is_markdown(file.name):
            yield Fetched(edition_at(file.resolve()), file.stem)
        else:
            yield _from_zip(file, address, scratch)


def _file_at(address: Address) -> Path | None:
    """None if it is a repository."""
    if address.scheme == "file":
        from urllib.request import url2pathname  # Like requests, it is slow to load.

        path = Path(url2pathname(urlsplit(address.whole).path))
        return path if path.is_file() else None
    return None if address.scheme else Path(address.whole)


def _from_the_web(address: Address, scratch: Path, progress: Progress | None) -> Fetched:
    from initquiz.study.handout.web import Downloads, NotThereError

    folder = scratch / "download"
    file = folder / HEADER_FILE
    with closing(Downloads(address, progress)) as downloads:
        try:
            downloads.get_deck(file)
        except NotThereError as error:
            return _from_repository_page(address, scratch, error)
        if start_of(file, len(_ZIP_START)) == _ZIP_START or address.name.suffix.lower() == ".zip":
            return _from_zip(file, address, scratch)
        limits.require_within({HEADER_FILE: file.stat().st_size}, address)
        paths = {link.path for link in links_in([("", read_whole(file, str(address)))])}
        names = (path for path in paths if is_media_name(path) and PLACEHOLDER not in path)
        downloads.get_beside((name for name in names if can_hold(folder, name)), folder)
    return Fetched(edition_at(file), address.name.stem or file.stem)


def _from_repository_page(address: Address, scratch: Path, failure: UserError) -> Fetched:
    """A repository's address, without its '.git', is also that of its web page."""
    if address.name.suffix.lower() in (".md", ".zip"):
        raise failure
    try:
        archive = archive_repository(address, scratch)
    except UserError as error:
        raise UserError(f"{failure}\n{error}") from None
    return _from_zip(archive, address, scratch, address.name.name)


def _from_git(address: Address, scratch: Path) -> Fetched:
    name = address.name.name.removesuffix(".git")
    return _from_zip(archive_repository(address, scratch), address, scratch, name)


def _from_zip(file: Path, address: Address, scratch: Path, repository: str = "") -> Fetched:
    top = scratch / "unpacked"
    top.mkdir()
    losses = unpack(file, top, address)
    folder = _deck_folder(top, address)
    sources = deck_files(folder)
    # The front matter of a deck's only file counts, whatever that file is called.
    deck = next(iter(sources.values())) if len(sources) == 1 else folder
    deck = deck if deck.parent == folder and deck.name != HEADER_FILE else folder
    edition = edition_at(deck)
    inner_name = _BRANCH.sub("", folder.name) if folder != top else ""
    outer_name = address.name.stem if deck == top else deck.stem
    name = inner_name or repository or outer_name or "deck"
    return Fetched(edition._replace(losses=[*losses, *edition.losses]), name)


def _deck_folder(top: Path, address: Address) -> Path:
    """The one with `deck.md`, or else the innermost that has all the notes and all the media."""
    sources = list(deck_files(top))
    around = _shared_folder(sources)
    headers = [name for name in sources if posixpath.basename(name) == HEADER_FILE]
    if posixpath.join(around, HEADER_FILE) in headers:
        return top / around
    if len(headers) > 1:
        message = tr(
            "{place} holds several decks: {names}. Get its files, and add each deck's folder.",
            place=address,
            names=", ".join(map(posixpath.dirname, headers[:5])),
        )
        raise UserError(message)
    return top / _shared_folder([*sources, *filter(is_media_name, files_in(top))])


def _shared_folder(names: list[str]) -> str:
    return posixpath.commonpath([posixpath.dirname(name) for name in names] or [""])
