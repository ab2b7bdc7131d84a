import re
from base64 import b64encode

import pytest
from bs4 import BeautifulSoup

from tests.exams import DECK
from tests.learner import run, run_json
from tests.media import PNG, png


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


def test_printing_again_replaces_the_same_decks_papers(printed):
    first = printed(DECK)
    assert printed(DECK, "--seed", 2)["paper-1"] != first["paper-1"]


def test_an_edited_paper_takes_force(printed, tmp_path):
    first = printed(DECK)
    paper = tmp_path / "out" / "paper-1.html"
    paper.write_bytes(paper.read_bytes().replace(b"<main>", b"<main>Good luck!"))

    refused = printed(DECK, "--seed", 2)

    assert "--force" in refused["told"]
    assert ("Good luck!" in refused["paper-1"], refused["key-1"]) == (True, first["key-1"])
    assert printed(DECK, "--force") == first


def test_the_papers_of_another_deck_with_the_same_name_are_kept(learner, printed, tmp_path):
    paper = printed("## Cell?\n> Unit.\n")["paper-1"]
    other = learner.write_deck("## Atom?\n> Small.\n", "other/course/deck.md")
    assert "--force" in run("print", other, "--out", tmp_path / "out").stderr
    assert (tmp_path / "out" / "paper-1.html").read_text(encoding="utf-8") == paper


def test_printing_creates_no_home(tmp_path):
    results = [run("print", "weight-init", "--out", tmp_path, "--questions", 1) for _ in range(2)]
    assert [result.exit_code for result in results] == [0, 0]
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "answers.html",
        "key-1.html",
        "paper-1.html",
    ]


def test_siblings_are_both_printed_and_that_is_told(printed):
    pages = printed("## dog\n<!-- kind: reversed -->\n> perro\n")
    assert "2 questions · 2 points" in pages["paper-1"]
    assert "--questions 1 leaves it out" in pages["told"]


def test_a_page_holds_a_picture_once_however_often_it_is_shown(learner, printed):
    for name in ("a", "b"):
        learner.write_deck("", f"course/{name}.png").write_bytes(png(name))
    pages = printed("## One ![](a.png) ![](./a.png)\n> ![](b.png)\n\n## Two ![](a.png)\n> Yes.\n")
    a, b = (b64encode(png(name)).decode() for name in "ab")

    assert [pages[page].count(x) for page in ("paper-1", "key-1") for x in (a, b)] == [1, 0, 1, 1]
    assert f'.picture-0 {{ content: url("data:image/png;base64,{a}"); }}' in pages["paper-1"]
    assert pages["paper-1"].count('<img class="picture-0"') == 3


def test_a_picture_that_no_browser_shows_is_described(learner, printed):
    learner.write_deck("", "course/scan.tif").write_bytes(b"II*\0\x08\0\0\0")
    pages = printed("## ![A cell](scan.tif)\n> Yes.\n")
    assert "[Image: A cell]" in pages["paper-1"]
    assert "cannot show 'scan.tif'" in pages["told"]


def order_of(page):
    return re.findall("rectangle|three sides|Match each|Elements|sphere", page)


def test_listed_cards_are_printed_in_their_order_and_in_order_keeps_it(printed):
    listed = ["--cards", "author, faces", "--cards", "area", "--versions", 4]
    kept, mixed = printed(DECK, *listed, "--in-order"), printed(DECK, *listed)
    wanted = ["Elements", "Match each", "rectangle"]
    assert [order_of(kept[f"paper-{n}"]) for n in "1234"] == [wanted] * 4
    assert order_of(mixed["paper-1"]) == wanted
    assert any(order_of(mixed[f"paper-{n}"]) != wanted for n in "234")


def test_a_topic_limits_the_paper(printed):
    assert order_of(printed(DECK, "--topic", "areas")["paper-1"]) == ["rectangle", "three sides"]


def test_a_gap_and_a_note_with_no_id_can_be_listed(learner, printed):
    deck = "## [[Lima]] is in [[Peru]].\n<!-- id: city; kind: cloze -->\n\n## Why?\n> Because.\n"
    *_, plain = run_json("list", learner.write_deck(deck, "course/deck.md"))
    paper = printed(deck, "--cards", f"city:Peru,{plain['id']}")["paper-1"]
    assert ("Lima" in paper, "Peru" in paper, "Why?" in paper) == (True, False, True)
    assert (
        "'city:Lima' and 'city:Peru' are siblings"
        in printed(deck, "--cards", "city,city:Peru")["told"]
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cards", "area,triangel"], "Did you mean 'triangle'?"),
        (["--cards", "area,area"], "listed twice"),
        (["--cards", ","], "list from 1 to 500 ids"),
        (["--cards", "area", "--tag", "plane"], "Either list the cards"),
        (["--cards", "area,broken"], "has no answer"),
        (["--instructions", "absent.md"], "there is no file absent.md"),
    ],
)
def test_no_listed_card_is_left_out_in_silence(printed, options, cause):
    pages = printed(f"{DECK}\n## Broken?\n<!-- id: broken -->\n", *options)
    assert cause in pages.pop("told")
    assert pages == {}


def test_a_paper_has_its_title_instructions_and_a_line_for_the_id(learner, printed):
    rules = learner.write_deck("**No** phones. <b>", "rules.md")
    paper = printed(DECK, "--title", "Midterm", "--minutes", 50, "--instructions", rules)["paper-1"]
    for text in (
        "Midterm",
        "6 points · 50 minutes",
        "<strong>No</strong> phones. &lt;b",
        "Student ID",
    ):
        assert text in paper
    assert "Answer every question." in printed(DECK)["paper-1"]
    assert 'class="instructions"' not in printed(DECK, "--instructions", "")["paper-1"]


def test_working_space_grows_with_the_points(printed):
    notes = (f"## Q{p}\n<!-- points: {p} -->\n```quiz\nnumber: 1\n```\n" for p in (1, 3, 100))
    paper = printed("\n".join(notes))["paper-1"]
    assert re.findall(r'style="margin-top: (\d+)mm', paper) == ["14", "42", "140"]


def test_a_picture_takes_the_width_that_follows_it(learner, printed):
    learner.write_deck("", "course/a.png").write_bytes(PNG)
    deck = '## ![](a.png){width=50%} ![](a.png){ width="2.54 cm" } ![](a.png){width=wide}\n> Yes.\n'
    paper = printed(deck)["paper-1"]
    assert re.findall(r'<img [^>]*width="([^"]*)"', paper) == ["50%", "96"]
    assert paper.count("{width") == 1
    assert run_json("list", learner.deck)[0]["question"].count("width") == 1


def test_only_the_keys_hold_the_seed_and_a_code_ties_them_to_their_papers(printed):
    pages = printed(DECK, "--seed", 918273645, "--versions", 2)
    digits = "".join(f"\\{ord(digit):x}" for digit in "918273645")
    assert [
        name for name in sorted(pages) if "918273645" in pages[name] or digits in pages[name]
    ] == ["answers", "key-1", "key-2", "told"]
    codes = [re.search(r"Version \d · (\w{4})", pages[f"paper-{n}"])[1] for n in "12"]
    assert codes[0] != codes[1]
    assert all(code in pages["answers"] for code in codes)
    assert codes[1] in pages["key-2"]


def test_one_page_has_each_versions_answers_in_that_versions_order(printed):
    pages = printed(DECK, "--versions", 3)
    rows = BeautifulSoup(pages["answers"], "html.parser").select("main > table > tbody > tr")
    for version in range(3):
        paper, key = pages[f"paper-{version + 1}"], pages[f"key-{version + 1}"]
        cells = (row.select("td")[version].get_text(" ", strip=True) for row in rows)
        answers = dict(zip(order_of(paper), cells, strict=True))
        a, b = sides(paper)
        letter = re.search(r'class="right"><span class="label">(.)', key)[1]
        assert answers["rectangle"].startswith(f"{a * b / 7:.4g} ")
        assert answers["three sides"] == f"{letter} 1"
        assert answers["Elements"].startswith("Euclid")
