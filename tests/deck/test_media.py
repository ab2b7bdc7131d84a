import zipfile
from base64 import b64encode

import pytest

from initquiz.deck.media import is_media, media_inside, picture_inside, picture_type
from initquiz.formats import all_formats
from tests.learner import run
from tests.media import MP3, PNG, WAV

SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'
SECRET = b"BM is how this very private key starts\n"


@pytest.mark.parametrize(
    ("start", "kind"),
    [
        (PNG, "png"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "jpeg"),
        (b"GIF89a\x01\0\x01\0", "gif"),
        (b"BM\x3a\0\0\0\0\0\0\0\x36\0", "bmp"),
        (b"RIFF\x24\0\0\0WEBPVP8 ", "webp"),
        (b"\0\0\0\x1cftypavif\0\0\0\0", "avif"),
        (SVG.encode(), "svg+xml"),
        (f"<?xml version='1.0'?>\n<!-- A\nplot -->\n{SVG}".encode("utf-8-sig"), "svg+xml"),
        (f'<!DOCTYPE svg PUBLIC "" "">{SVG}'.encode("utf-16"), "svg+xml"),
    ],
)
def test_a_picture_is_known_by_its_content(start, kind):
    assert is_media("a.PNG", start)
    assert picture_type(start) == f"image/{kind}"


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.wav", WAV),
        ("a.mp3", MP3),
        ("mpeg-2.mp3", b"\xff\xf3\x40\xc4\0"),
        ("mpeg-2.5.mp3", b"\xff\xe3\x18\xc4\0"),
        ("tagged.mp3", b"ID3\x04\0\0\0\0\0\x23TSSE"),
        ("a.opus", b"OggS\0\x02\0\0"),
        ("a.flac", b"fLaC\0\0\0\x22"),
        ("a.m4a", b"\0\0\0\x18ftypdash\0\0\0\0"),
        ("a.webm", b"\x1a\x45\xdf\xa3\x01\0\0\0"),
    ],
)
def test_a_sound_is_media_and_no_picture(name, start):
    assert is_media(name, start)
    assert picture_type(start) is None


@pytest.mark.parametrize(
    "start",
    [
        b"",
        SECRET,
        "password".encode("utf-16"),
        b"SQLite format 3\0",
        b"PK\x03\x04\x14\0",
        b"MZ\x90\0",
        b"\x30\x82\x04\xa4\x02\x01\0",
        f"<?xml version='1.0'?><keys>{SVG}</keys>".encode(),
        b"<html><svg></svg>",
    ],
)
def test_no_name_makes_another_file_media(start):
    assert not any(is_media(name, start) for name in ("a.png", "a.svg", "a.mp3"))


def test_a_picture_that_would_be_opened_as_a_program_is_none(tmp_path):
    (tmp_path / "run.bat").write_bytes(PNG)
    (tmp_path / "a.png").symlink_to("run.bat")
    assert media_inside(tmp_path, "a.png") is picture_inside(tmp_path, "a.png") is None


@pytest.fixture
def prying_deck(learner):
    folder = learner.folder / "course"
    names = ["key", "renamed.png", "renamed.mp3", "linked.png", "../far.png", "far.png"]
    links = " ".join(f"![]({name}) [♪]({name})" for name in names)
    deck = learner.write_deck(f"## Peru? {links}\n> Lima {links}\n", "course/geo.md")
    for name in names[:3]:
        (folder / name).write_bytes(SECRET)
    (folder / "linked.png").symlink_to("key")
    (learner.folder / "far.png").write_bytes(PNG)
    (folder / "far.png").symlink_to("../far.png")
    return deck


def leaks(path):
    content = path.read_bytes()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return [form for file in (SECRET, PNG) for form in (file, b64encode(file)) if form in content]


@pytest.mark.parametrize("suffix", [s for f in all_formats() if f.write for s in f.extensions[:1]])
def test_an_export_takes_nothing_but_the_decks_own_media(prying_deck, tmp_path, suffix):
    assert run("export", prying_deck, tmp_path / f"out{suffix}").exit_code == 0
    assert leaks(tmp_path / f"out{suffix}") == []


def test_a_paper_takes_nothing_but_the_decks_own_pictures(prying_deck, tmp_path):
    run("print", prying_deck, "--out", tmp_path / "out")
    assert [leaks(page) for page in (tmp_path / "out").iterdir()] == [[], [], []]


def test_check_names_a_file_that_is_no_picture(prying_deck):
    assert "'renamed.png' is not a picture" in run("check", prying_deck).output
