import re
from base64 import b64encode

import pytest

from tests.exams import DECK
from tests.learner import run
from tests.media import PNG


@pytest.fixture
def printed(learner, tmp_path):
    """Prints a deck, and gives each page's text by its name."""

    def print_deck(text, *options):
        deck = learner.write_deck(text, "course/deck.md")
        result = run("print", deck, "--out", tmp_path / "out", "--seed", 1, *options)
        files = (tmp_path / "out").glob("*.html")
        return {f.stem: f.read_text(encoding="utf-8") for f in files} | {"told": result.stderr}

    return print_deck


def sides(page):
    return tuple(map(int, re.search(r"A rectangle is (\d+) by (\d+)", page).groups()))


def test_each_version_has_its_own_numbers_and_a_key_that_fits(printed):
    pages = printed(DECK, "--versions", 2)
    assert sides(pages["paper-1"]) != sides(pages["paper-2"])
    for version in "12":
        a, b = sides(pages[f"paper-{version}"])
        key = pages[f"key-{version}"]
        assert sides(key) == (a, b)
        assert f"<p>{a * b / 7:.4g}</p>" in key
        assert f"<p>{2 * (a + b) / 7:.4g}</p></th><td><p><strong>A perimeter for an area." in key
        assert "<math" in key
    assert printed(DECK, "--versions", 2) == pages


def test_a_paper_holds_no_answer_hint_or_feedback(printed):
    pages = printed(DECK)
    for secret in ("Euclid", "least surface", "perimeter", "That has four", 'class="right"'):
        assert secret in pages["key-1"]
        assert secret not in pages["paper-1"]
    assert "tiles" not in pages["paper-1"]
    assert "5 questions · 6 points" in pages["paper-1"]


def test_self_rated_cards_make_open_questions(printed):
    pages = printed("## Fill in.\n<!-- kind: cloze -->\nThe capital is [[Seoul]].\n")
    assert 'class="lines"' in pages["paper-1"]
    assert ("Seoul" in pages["paper-1"], "Seoul" in pages["key-1"]) == (False, True)


def test_a_paper_is_in_the_language_asked_for(learner, printed):
    learner.write_deck("## 原論の著者は？\n<!-- id: author -->\n", "course/deck.ja.md")
    paper = printed(DECK, "--lang", "ja")["paper-1"]
    assert '<html lang="ja">' in paper
    assert "原論の著者は？" in paper


def test_a_decks_text_stays_text(printed):
    tag = "<script>x</script>"
    deck = f"---\ntitle: {tag}\n---\n## {tag}\n```quiz\nnumber: 1\nunit: {tag}\n```\n> {tag}\n"
    pages = printed(deck)
    assert "&lt;script&gt;" in pages["paper-1"]
    assert "<script" not in pages["paper-1"] + pages["key-1"]


def test_only_pictures_in_the_decks_folder_are_embedded(learner, printed):
    learner.write_deck("", "course/in.png").write_bytes(PNG)
    (learner.folder / "out.png").write_bytes(PNG)
    pages = printed("## ![a](in.png) ![b](../out.png) ![c](https://example.org/c.png)\n> Yes.\n")
    assert re.findall('src="([^"]*)"', pages["paper-1"]) == [
        f"data:image/png;base64,{b64encode(PNG).decode()}"
    ]
    assert "deck.md:1: '../out.png' is not a picture" in pages["told"]


def test_nothing_is_written_if_a_name_is_taken_by_another_file(learner, printed):
    learner.write_deck("mine", "out/key-2.html")
    pages = printed(DECK, "--versions", 2)
    assert "holds something else" in pages.pop("told")
    assert pages == {"key-2": "mine"}


def test_a_sign_and_a_slash_are_set_tight_but_a_difference_is_not(printed):
    paper = printed("## $(-a - b)/c$\n> Yes.\n")["paper-1"]
    assert re.findall('<mo lspace="0" rspace="0">(.)', paper) == ["−", "/"]


def test_a_wrong_formula_is_typeset_like_the_right_one(printed):
    fence = "```quiz\nsymbol v: 1..9\nformula: v^2\ntrap half: v/2\n```"
    key = printed(f"## Q\n{fence}\n> - half: No.\n")["key-1"]
    assert "<mfrac>" in key.partition("Known wrong answers")[2]
