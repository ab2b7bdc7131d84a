"""Figures, through each command."""

import base64
import json
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from defusedxml import ElementTree

from tests.author import quiz
from tests.figures import DIAGNOSE, LESSON, PACKS, STEPS
from tests.learner import run, run_json

CLOZE = "## It rises [[twice]].\n<!-- kind: cloze -->\n```quiz\nfigure: line([1, 2, 3])\n```\n"
REVERSED = "## Front\n<!-- kind: reversed -->\n```quiz\nfigure: line([1, 3])\n```\n> Back\n"


def embedded(text):
    found = re.findall(r"data\\?:image/svg\+xml;base64,([\w+/]+)", text)
    return [base64.b64decode(f"{each}==") for each in found]


def exported(learner, text, name):
    target = learner.folder / name
    result = run("export", learner.write_deck(text), target, "--variants", "5")
    assert result.exit_code == 0, result.stderr
    return target, result.stdout + result.stderr


def loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script],
        capture_output=True,
        encoding="utf-8",
        check=True,
        cwd=Path(__file__).parents[2],
    )
    return set(done.stdout.split())


def test_show_draws_it_between_the_question_and_the_options(learner):
    output = run("show", learner.write_deck(DIAGNOSE), "diagnose").stdout
    assert output.index("He's?") < output.index("layer ") < output.index("1. They")
    assert not re.search("RMS|theory|sample", output)


def test_posing_draws_nothing_and_show_needs_no_interface(learner):
    posing = "from tests.author import ask\nfrom tests.figures import DIAGNOSE\nask(DIAGNOSE)"
    assert not {"numpy", "initquiz.charts"} & loaded_by(posing)
    arguments = ["show", str(learner.write_deck(DIAGNOSE)), "diagnose"]
    loaded = loaded_by(f"from tests.learner import run\nrun(*{arguments!r})")
    assert ("initquiz.charts" in loaded, "textual" in loaded) == (True, False)


def test_json_has_the_data_of_the_stem_each_part_and_each_step(learner):
    deck = learner.write_deck(PACKS + STEPS + quiz("number: 1"))
    packs, both = run_json("show", deck, "packs"), run_json("show", deck, "both")
    (box,) = packs["figures"][0]["series"]
    assert (box["median"], box["high"], box["outliers"]) == (502, 505, [512])
    assert [len(part["figures"]) for part in packs["parts"]] == [0, 1, 0]
    assert packs["parts"][1]["figures"][0]["series"] == [
        {"label": "", "x": [1, 2, 3], "y": [3, 7, 2]}
    ]
    assert [len(each["figures"]) for each in (both, *both["steps"])] == [1, 0, 1]
    assert run_json("show", deck, "q")["figures"] == []


def test_an_overflow_is_null_and_a_failure_leaves_the_question_standing(learner):
    deck = learner.write_deck(quiz("figure: line(exp([1, 999]))", "number: 1") + DIAGNOSE)
    assert run_json("show", deck, "q")["figures"][0]["series"][0]["y"][1] is None
    result = run("show", deck, "diagnose", "--set", "scale=-1")
    assert ("They are smaller" in result.stdout, "draws nothing" in result.stderr) == (True, True)


def test_plain_study_draws_a_lessons_figure_in_its_place(learner):
    output = run("study", learner.write_deck(LESSON), "--plain", input="").stdout
    places = [output.index(words) for words in ("Before", "Length of", "theory", "After")]
    assert (places, "quiz" in output) == (sorted(places), False)


@pytest.mark.parametrize("command", ["study", "exam"])
def test_each_figure_comes_before_its_answer_is_asked_for(learner, command):
    output = run(command, learner.write_deck(PACKS), "--plain", input="502\n7\n1\n").stdout
    places = [output.index(words) for words in ("Figure 1", "(a)", "(b)", "Figure 2", "(c)")]
    assert places == sorted(places)


def test_a_key_has_its_papers_figures_and_those_of_the_steps(learner):
    out = learner.folder / "out"
    run("print", learner.write_deck(DIAGNOSE + PACKS + STEPS + CLOZE), "--out", out)
    paper, key = (embedded((out / f"{n}-1.html").read_text("utf-8")) for n in ("paper", "key"))
    assert (len(paper), len(key), set(paper) < set(key)) == (5, 6, True)


def test_no_paper_is_printed_without_its_figure(learner):
    deck = learner.write_deck(quiz("figure: line(y)", "number: 1"))
    result = run("print", deck, "--out", learner.folder / "out")
    assert (result.exit_code, "deck.md:4" in result.stderr) == (1, True)
    assert list((learner.folder / "out").iterdir()) == []


@pytest.mark.parametrize(
    ("text", "pictures"), [(DIAGNOSE, 3), (PACKS, 2), (STEPS, 2), (CLOZE, 1), (REVERSED, 1)]
)
def test_anki_gets_them_as_media(learner, text, pictures):
    target, _ = exported(learner, text, "deck.apkg")
    with ZipFile(target) as package:
        media, notes = json.loads(package.read("media")), package.read("collection.anki2")
        assert len(media) == pictures
        for member, name in media.items():
            assert package.read(member).startswith(b"<svg")
            assert f'<img src="{name}"'.encode() in notes


@pytest.mark.parametrize(("text", "pictures"), [(DIAGNOSE, 3), (PACKS, 2), (CLOZE, 1)])
def test_moodle_gets_them_as_files_and_gift_in_their_addresses(learner, text, pictures):
    target, _ = exported(learner, text, "deck.xml")
    files = {}
    for asked in ElementTree.parse(target).iter("questiontext"):
        for file in asked.iter("file"):
            assert f"@@PLUGINFILE@@/{file.get('name')}" in asked.findtext("text")
            files[file.get("name")] = base64.b64decode(file.text)
    assert len(files) == pictures
    gift, _ = exported(learner, text, "deck.gift")
    assert set(embedded(gift.read_text("utf-8"))) == set(files.values())


@pytest.mark.parametrize(
    ("name", "loss"), [("deck.csv", "cannot hold its figure"), ("deck.aiken", "one plain line")]
)
def test_where_it_cannot_go_it_is_a_listed_loss(learner, name, loss):
    target, said = exported(learner, DIAGNOSE + "## Which?\n- [x] a\n- [ ] b\n", name)
    assert loss in said
    assert "svg" not in target.read_text("utf-8")


@pytest.mark.parametrize("name", ["deck.apkg", "deck.xml"])
def test_a_figure_that_fails_is_a_listed_loss(learner, name):
    _, said = exported(learner, quiz("figure: line(y)", "number: 1") + DIAGNOSE, name)
    assert "'y' is not defined" in said


def test_the_manuals_examples_check_clean(learner):
    page = (Path(__file__).parents[2] / "docs" / "lab.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?ms)^````markdown\n(.*?)^````", page)
    assert run_json("check", learner.write_deck("\n".join(examples)))["problems"] == []
