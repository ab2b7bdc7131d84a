"""Writes a deck into a zip file. The same deck always gives the same file."""

import stat
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from initquiz.formats.format import Loss
from initquiz.study.handout import limits
from initquiz.study.handout.contents import edition_at


def is_pack_name(file: Path) -> bool:
    name = file.name.lower()
    return name.endswith(".zip") and not name.endswith(".qti.zip")


def write_pack(deck: Path, deck_id: str, file: Path) -> list[Loss]:
    edition = edition_at(deck).with_id(deck_id)
    texts = {name: text.encode() for name, text in edition.texts.items()}
    sizes = {name: path.stat().st_size for name, path in edition.media.items()}
    limits.require_within(sizes | {name: len(data) for name, data in texts.items()}, deck)
    with ZipFile(file, "w") as archive:
        for name, data in sorted(texts.items()):
            archive.writestr(_entry(name), data, ZIP_DEFLATED)
        for name, path in sorted(edition.media.items()):
            archive.writestr(_entry(name), path.read_bytes(), ZIP_STORED)
    return edition.losses


def _entry(name: str) -> ZipInfo:
    entry = ZipInfo(name)
    entry.external_attr = (stat.S_IFREG | 0o644) << 16
    return entry
