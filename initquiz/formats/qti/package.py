"""The files of a quiz: those in a zip archive, or a bare XML file and the media near it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PurePosixPath
from posixpath import normpath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from initquiz.errors import UserError
from initquiz.formats.anki import package as limits
from initquiz.formats.format import ReadOptions
from initquiz.formats.media import media_file
from initquiz.formats.text import MAX_MEGABYTES, read_start, refuse_if_too_large, start_as_text
from initquiz.language import tr

EXTENSION = ".qti.zip"
MANIFEST = "imsmanifest.xml"
SETTINGS = "assessment_meta.xml"
ROOT = "questestinterop"
# A course export has each quiz twice, and only the copy in this folder has every question.
FULL_COPIES = "non_cc_assessments"

_NEWER_ROOTS = ("assessmentItem", "assessmentTest", "qti-assessment-item", "qti-assessment-test")
_FIRST_TAG = re.compile(
    r"(?>\s+|<!--.*?(?:-->|\Z)|<[?!][^<>]*>?|\]>)*+<(?:\w+:)?([\w-]+)", re.DOTALL
)
_COURSE_FILES = "web_resources"


class Package(ABC):
    """Its files are named by their paths in it."""

    roots: dict[PurePosixPath, str]  # The first tag of each XML file.

    @abstractmethod
    def xml(self, name: PurePosixPath) -> bytes: ...

    @abstractmethod
    def _media(self, name: PurePosixPath) -> bytes | None: ...

    def media(self, address: str, quiz: PurePosixPath) -> bytes | None:
        """An address starts at the quiz's folder, the package's, or that of the course's files."""
        folders = (quiz.parent, quiz.parent.parent, quiz.parent.parent / _COURSE_FILES)
        names = (PurePosixPath(normpath(folder / address)) for folder in folders)
        return next(filter(None, map(self._media, names)), None)


class _Loose(Package):
    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path = path
        self.roots = {PurePosixPath(path.name): _root_of(read_start(path, encoding))}

    def xml(self, name: PurePosixPath) -> bytes:
        refuse_if_too_large(self._path)
        return self._path.read_bytes()

    def _media(self, name: PurePosixPath) -> bytes | None:
        if (opener := media_file(self._path.parent / name, self._path.parent)) is None:
            return None
        with opener() as file:
            return file.read()


class _Zipped(Package):
    def __init__(self, path: Path, archive: ZipFile) -> None:
        self._path, self._archive = path, archive
        self._members = _members_of(archive)
        # The others are unpacked in one piece, however large that turns out to be.
        if any(m.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for m in self._members.values()):
            raise BadZipFile
        self._allowance = max(limits.LEAST_ALLOWANCE_BYTES, limits.MAX_RATIO * path.stat().st_size)
        self._read_media: dict[PurePosixPath, bytes] = {}
        self.roots = {n: self._root(n) for n in self._members if n.suffix in (".xml", ".qti")}

    def xml(self, name: PurePosixPath) -> bytes:
        return self._unpacked(name, MAX_MEGABYTES * limits.MEGABYTE)

    def _media(self, name: PurePosixPath) -> bytes | None:
        if name in self._members and name not in self._read_media:
            self._read_media[name] = self._unpacked(name, limits.MAX_MEDIA_FILE_BYTES)
        return self._read_media.get(name)

    def _root(self, name: PurePosixPath) -> str:
        with self._archive.open(self._members[name]) as file:
            return _root_of(start_as_text(file))

    def _unpacked(self, name: PurePosixPath, limit_bytes: int) -> bytes:
        member, limit_bytes = self._members[name], min(limit_bytes, self._allowance)
        if member.file_size > limit_bytes:
            message = tr(
                "{file} holds something that unpacks to more than {limit} MB. "
                "Export fewer quizzes at once.",
                file=self._path.name,
                limit=limit_bytes // limits.MEGABYTE,
            )
            raise UserError(message)
        self._allowance -= member.file_size
        with _refusing_damage(self._path), self._archive.open(member) as file:
            return file.read(member.file_size)


def recognize(path: Path, options: ReadOptions) -> float:
    """Newer QTI counts too, so that it is refused by name."""
    if not _is_zipped(path):
        return float(_root_of(read_start(path, options.encoding)) in (ROOT, *_NEWER_ROOTS))
    try:
        with _refusing_damage(path), ZipFile(path) as archive:
            return float(any(name.name == MANIFEST for name in _members_of(archive)))
    except UserError:
        return 0.0


@contextmanager
def opened(path: Path, encoding: str | None) -> Iterator[Package]:
    if not _is_zipped(path):
        yield _with_a_quiz(_Loose(path, encoding), path)
        return
    with _refusing_damage(path):
        archive = ZipFile(path)
    with archive:
        with _refusing_damage(path):
            package = _Zipped(path, archive)
        yield _with_a_quiz(package, path)


def _with_a_quiz(package: Package, path: Path) -> Package:
    if ROOT in package.roots.values():
        return package
    if any(root in _NEWER_ROOTS for root in package.roots.values()):
        message = tr(
            "{file} is QTI 2 or 3, which is another format. Export it as QTI 1.2.", file=path.name
        )
        raise UserError(message)
    raise UserError(tr("{file} holds no quiz in QTI 1.2.", file=path.name))


def _is_zipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _members_of(archive: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    files = (member for member in archive.infolist() if not member.filename.endswith("/"))
    return {PurePosixPath(member.filename.replace("\\", "/")): member for member in files}


def _root_of(xml: str) -> str:
    tag = _FIRST_TAG.match(xml)
    return tag[1] if tag else ""


def _refusing_damage(path: Path) -> AbstractContextManager[None]:
    message = tr("{file} is damaged, cut short or locked. Export it again.", file=path.name)
    return limits.refusing_damage(path, message)
