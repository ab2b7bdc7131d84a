from pathlib import Path

import pytest

from tests.learner import run, run_json
from tests.media import MP3, png


@pytest.fixture
def imported(tmp_path):
    def imported(text, name="cards.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        report = run_json("import", tmp_path / name)
        cards = run_json("list", report["deck"])
        return [(card["question"], card["answer"]) for card in cards], report

    return imported


def test_a_card_runs_to_the_next_marker_or_rule(imported):
    cards, report = imported("Q: one\nA:a\n\nb\nQ: two\nA: c\n---\nnotes\nthree::d\n")
    assert cards == [("one", "a\n\nb"), ("two", "c"), ("three", "d")]
    assert [loss["where"] for loss in report["losses"]] == ["line 8"]


def test_markers_in_code_are_code(imported):
    cards, _ = imported("Q: YAML?\nA: ```yaml\n---\nQ: no\n## no\n```\nQ: next\nA: yes\n")
    assert [question for question, _ in cards] == ["YAML?", "next"]
    assert "---\nQ: no\n## no" in cards[0][1]


def test_each_deletion_is_a_card_though_two_are_alike(imported):
    cards, _ = imported("C: [T] or [T], [$|x|$], [a|b], $a[0]$, \\[no\\], [link](x), `b[1]`\n")
    assert [answer for _, answer in cards] == ["T", "T", "|x|", "a|b"]


def test_incomplete_cards_are_listed(imported):
    _, report = imported("A: orphan\nQ: no answer\nC: no gap\nQ: fine\nA: yes\n")
    assert report["imported"] == 1
    assert [loss["where"] for loss in report["skipped"]] == ["line 1", "line 2", "line 3"]


def test_front_matter_names_the_deck(imported):
    _, report = imported('---\nname = "World Capitals"\n---\nQ: Peru?\nA: Lima\n')
    assert (report["deck"], report["losses"]) == ("world-capitals", [])


def test_the_collections_macros_are_spelled_out(imported, tmp_path):
    macros = "\\R \\mathbb{R}\n\\sq{#1} #1^2\n\\loop \\loop\\loop\n"
    (tmp_path / "macros.tex").write_text(macros, encoding="utf-8")
    cards, _ = imported("Q: $\\R$\nA: $\\sq{x}$\nQ: $\\loop$\nA: ends\n", "sub/cards.md")
    assert cards[0] == ("ℝ", "x²")


def test_images_come_along_but_nothing_from_outside_the_collection(imported, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "map.png").write_bytes(png("map"))
    (tmp_path / "private.png").write_bytes(png("private"))
    _, report = imported("Q: ![](map.png) ![](../private.png)\nA: Peru\n", "sub/cards.md")
    assert [path.name for path in Path(report["path"], "media").iterdir()] == ["map.png"]
    assert "../private.png" in report["losses"][0]["reason"]


def test_a_sound_is_no_image_and_is_named_once(imported, tmp_path):
    (tmp_path / "tone.mp3").write_bytes(MP3)
    cards, report = imported("Q: 440 Hz?\nA: Hear![](tone.mp3)\n")
    assert cards == [("440 Hz?", "Hear ♪ (media/tone.mp3)")]
    assert Path(report["path"], "media", "tone.mp3").exists()


def test_a_folder_is_one_deck_with_a_topic_for_each_file(tmp_path):
    (tmp_path / "Cards").mkdir()
    (tmp_path / "Cards" / "Math.md").write_text("Q: 1+1\nA: 2\nQ: empty\n", encoding="utf-8")
    (tmp_path / "Cards" / "Peru.md").write_text("C: It has [Lima].\n", encoding="utf-8")

    report = run_json("import", tmp_path / "Cards")

    assert (report["deck"], report["cards"]) == ("cards", 2)
    assert report["skipped"][0]["where"] == "Math.md:3"
    assert "# Peru" in next(Path(report["path"]).glob("0*.md")).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "text"), [("cards.md", "## Basics\nQ: one\nA: two\n"), ("cards.csv", "one,two\n")]
)
def test_add_points_to_import(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    result = run("add", tmp_path / name)
    assert (result.exit_code, "initquiz import" in result.stderr) == (1, True)


def test_import_points_to_add(learner):
    result = run("import", learner.write_deck("## std::vector, or not?\n> A list, yes\n"))
    assert (result.exit_code, "initquiz add" in result.stderr) == (1, True)


def test_a_folder_gives_only_its_own_ordinary_files_and_names_the_rest(tmp_path):
    folder, private = tmp_path / "cards", tmp_path / "private"
    folder.mkdir()
    private.mkdir()
    (private / "pin.md").write_text("PIN::SECRET\n\\R SECRET\n", encoding="utf-8")
    (folder / "a.md").write_text("Q: $\\R$\nA: b\n", encoding="utf-8")
    (folder / "a.ts.md").write_text("Q: c\nA: d\n", encoding="utf-8")
    for name, target in (("b.md", "pin.md"), ("c.md", "gone"), ("d", ""), ("macros.tex", "pin.md")):
        (folder / name).symlink_to(private / target)

    report = run_json("import", folder)

    assert [loss["where"] for loss in report["skipped"]] == ["b.md", "c.md", "d", "macros.tex"]
    assert report["cards"] == 2
    assert not any(b"SECRET" in file.read_bytes() for file in Path(report["path"]).glob("*.md"))


def test_a_folder_takes_nothing_from_a_collection_around_it(tmp_path):
    (tmp_path / "cards").mkdir()
    (tmp_path / "hashcards.db").touch()
    (tmp_path / "private.png").write_bytes(png())
    (tmp_path / "cards" / "a.md").write_text("Q: ![](@/private.png)\nA: b\n", encoding="utf-8")

    report = run_json("import", tmp_path / "cards")

    assert list(Path(report["path"]).glob("media/*")) == []
    assert f"import {tmp_path}" in report["remarks"][0]


def test_a_history_that_stays_behind_is_named(imported, tmp_path):
    (tmp_path / "hashcards.db").touch()
    assert [loss["where"] for loss in imported("Q: a\nA: b\n")[1]["losses"]] == ["hashcards.db"]
