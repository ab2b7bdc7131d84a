import pytest

from initquiz.formats.text import read_text
from tests.learner import run, run_json

FILES = {
    "a.csv": "dog,собака\nthanks,благодарю вас\n",
    "a.gift": "dog {=собака}\n\nthanks {=благодарю вас}\n",
    "a.md": "Q: dog\nA: собака\n\nQ: thanks\nA: благодарю вас\n",
    "a.xml": '<quiz><question type="shortanswer"><questiontext><text>thanks</text></questiontext>\n'
    '<answer fraction="100"><text>благодарю вас</text></answer></question></quiz>',
}


def remarks_on_encoding(path, *options):
    return [each for each in run_json("import", path, *options)["remarks"] if "--encoding" in each]


@pytest.mark.parametrize("name", FILES)
def test_every_text_format_names_an_encoding_that_was_guessed(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode("cp1251"))
    (remark,) = remarks_on_encoding(tmp_path / name)
    assert remark.startswith(f"{name} was read as cp1251")
    assert "благодарю вас" in remark


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_remark(tmp_path, encoding):
    (tmp_path / "a.csv").write_bytes(FILES["a.csv"].encode(encoding))
    assert remarks_on_encoding(tmp_path / "a.csv") == []


def test_the_summary_shows_the_part_of_the_line_that_tells_most(tmp_path):
    text = f"hill,góra\r\nyellow,{'x' * 200} żółty\r\n"
    (tmp_path / "a.csv").write_bytes(text.encode("cp1250"))
    summary = run("import", tmp_path / "a.csv", "--encoding", "cp1250").output
    assert f"read as cp1250, in which line 2 says '…{'x' * 29} żółty'." in summary


def test_the_only_accent_may_come_at_the_end_of_a_long_file(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"dog,perro\n" * 30_000 + "child,niño".encode())
    assert read_text(tmp_path / "a.csv").endswith("niño")
