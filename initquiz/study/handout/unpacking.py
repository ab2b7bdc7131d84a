"""Takes Markdown, pictures and sounds out of a stranger's zip file, and nothing else."""

import posixpath
import re
import shutil
import stat
import unicodedata
import zlib
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from initquiz.deck.files import is_markdown, sources_among
from initquiz.deck.media import is_media_name
from initquiz.errors import UserError
from initquiz.formats import is_importable
from initquiz.formats.format import Loss
from initquiz.formats.markdown_files import left_out
from initquiz.language import tr
from initquiz.study.decks.home_decks import can_hold
from initquiz.study.handout import limits
from initquiz.study.handout.contents import is_plain_name

_DAMAGE = (BadZipFile, EOFError, zlib.error, ValueError, NotImplementedError)
_ENCRYPTED = 1
_LONGEST_PATH = 500
_LEAVES = re.compile(r"\A/|\A[A-Za-z]:/|(?:\A|/)\.\.(?:/|\Z)")
_QTI_MANIFEST = "imsmanifest.xml"


def is_pack(file: Path) -> bool:
    try:
        with _opened(file) as archive:
            return _holds_a_deck(map(_name_of, archive.infolist()))
    except (*_DAMAGE, OSError):
        return False


def unpack(file: Path, folder: Path, place: object) -> list[Loss]:
    """Returns what was left out. Messages call the file `place`."""
    try:
        with _opened(file) as archive:
            for entry in archive.infolist():
                _refuse_if_unsafe(archive, entry, place)
            entries = {_name_of(e): e for e in archive.infolist() if not e.is_dir()}
            if not _holds_a_deck(entries):
                raise _no_deck(file, entries, place)
            wanted = {name: entry for name, entry in entries.items() if _is_wanted(name)}
            # No entry yields more than it declares.
            limits.require_within({name: e.file_size for name, e in wanted.items()}, place)
            return _extract(archive, wanted, folder)
    except _DAMAGE:
        message = tr("{place} is damaged, cut short or no zip file.", place=place)
        raise UserError(message) from None


def _opened(file: Path) -> ZipFile:
    try:
        return ZipFile(file, metadata_encoding="utf-8")  # As macOS writes names without saying so.
    except UnicodeDecodeError:
        return ZipFile(file)


def _name_of(entry: ZipInfo) -> str:
    return unicodedata.normalize("NFC", entry.filename.replace("\\", "/").removeprefix("./"))


def _is_wanted(name: str) -> bool:
    is_content = is_markdown(name) or is_media_name(name)
    return is_content and is_plain_name(name) and "__MACOSX" not in name.split("/")


def _is_link(entry: ZipInfo) -> bool:
    return stat.S_ISLNK(entry.external_attr >> 16)


def _holds_a_deck(names: Iterable[str]) -> bool:
    listed = set(names)
    return _QTI_MANIFEST not in listed and bool(sources_among([*filter(_is_wanted, listed)]))


def _refuse_if_unsafe(archive: ZipFile, entry: ZipInfo, place: object) -> None:
    # Python unpacks the other methods without any bound on memory.
    if entry.flag_bits & _ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        message = tr(
            "{place} has a password or an unusual compression. Unzip it, and add the folder.",
            place=place,
        )
        raise UserError(message)
    name = target = _name_of(entry)
    if _is_link(entry) and is_plain_name(name):
        with archive.open(entry) as link:
            written = link.read(_LONGEST_PATH).decode(errors="replace")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), written))
    if _LEAVES.search(target):
        message = tr(
            "{place} is refused, since its path '{name}' leads out of it.",
            place=place,
            name=name[:_LONGEST_PATH],
        )
        raise UserError(message)


def _extract(archive: ZipFile, entries: dict[str, ZipInfo], folder: Path) -> list[Loss]:
    losses = []
    for name, entry in entries.items():
        if len(name) > _LONGEST_PATH or _is_link(entry) or not can_hold(folder, name):
            losses.append(left_out(name[:_LONGEST_PATH]))
            continue
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as source, (folder / name).open("wb") as target:
            shutil.copyfileobj(source, target)
    return losses


def _no_deck(file: Path, names: Iterable[str], place: object) -> UserError:
    if _QTI_MANIFEST in map(posixpath.basename, names) or is_importable(file):
        message = tr(
            "{place} is in another program's format. Give that file to 'initquiz import'.",
            place=place,
        )
        return UserError(message)
    return UserError(tr("{place} holds no deck: it has no Markdown file of notes.", place=place))
