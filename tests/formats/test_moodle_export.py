"""What Moodle's importer, graders and default filters need of the files that we write."""

import re
from html import unescape
from math import pi, sqrt
from xml.etree.ElementTree import fromstring

import pytest

from initquiz.formats.html.markup import plain_text
from initquiz.prose.escaping import escape
from tests.formats.banks import bring_in, send_out
from tests.media import MP3, PNG

EMOTICONS = ":-) :) :-D ;-) :-/ V-. :-P :-p B-) ^-) 8-) :o) :-( :( 8-. :-I :-X 8-o P-| 8-[ (grr)"
EMOTICONS = [*EMOTICONS.split(), "xx-P", "|-.", "}-]", "(h)", "(heart)", "(y)", "(n)", "(martin)"]
EMOTICONS += ["( )"]

both = pytest.mark.parametrize("name", ["out.xml", "out.gift"])


@pytest.fixture
def exported(learner):
    """The first question of a deck's XML, and the losses."""

    def exported(deck):
        text, losses = send_out(learner, "out.xml", deck)
        return fromstring(text).findall("question")[1], losses

    return exported


def as_stored(name, text):
    """All the texts of a file, as Moodle hands them to its filters."""
    if name.endswith(".gift"):
        return re.sub(r"\\(.)", r"\1", re.sub("::.*?::", "", text))
    return " ".join(
        element.findtext("text") for element in fromstring(text).iterfind(".//*[@format]")
    )


def keys(question):
    return [(a.findtext("text"), a.findtext("tolerance")) for a in question.findall("answer")]


def test_an_ordering_question_has_what_moodle_fails_without(exported):
    question, _ = exported("## Order?\n<!-- kind: order -->\n1. one\n2. two\n3. three\n")

    assert (question.findtext("shownumcorrect"), question.findtext("selecttype")) == ("1", "ALL")


@both
def test_no_emoticon_is_left_anywhere_and_the_text_comes_back(learner, name):
    said = escape(f"a {' '.join(EMOTICONS)} (n)-) <-) b")
    deck = (
        f"## {said}\n- [x] O(n) or $f(y)$\n- [ ] `g( )`\n  - {said}\n\n> {said}\n>\n> - hint: (h)\n"
    )
    text, _ = send_out(learner, name, deck)
    note = bring_in(learner, f"back-{name}", text).note

    assert [emoticon for emoticon in EMOTICONS if emoticon in as_stored(name, text)] == []
    assert (note.question, note.quote, note.options[1].feedback) == (said, said, said)
    assert [option.text for option in note.options] == ["O(n) or $f(y)$", "`g( )`"]


def test_an_address_becomes_no_picture_and_a_link_no_player(exported):
    question, _ = exported("## `https://a.b/c.png`, www.a.b or [this](https://a.b/c.mp4)?\n> No")
    html = question.findtext("questiontext/text")

    assert re.findall(r"https://|www\.", html) == ["https://"]
    assert '<a class="nomediaplugin" href="https://a.b/c.mp4">' in html
    assert plain_text(html) == "https://a.b/c.png, www.a.b or this?"


def test_text_is_not_taken_for_math_and_no_tag_stands_between_braces(exported):
    question, _ = exported("## \\\\(a\\\\), \\$\\$, {*b*}, `\\\\(` and $\\frac{1}{2}$\n> x")
    html = question.findtext("questiontext/text")

    assert re.findall(r"\\\(|\$\$", unescape(re.sub("<code>.*</code>", "", html))) == ["\\("]
    assert re.findall(r"\{[^}]+\}", html) == ["{1}", "{2}"]
    assert plain_text(html) == r"\(a\), $$, {b}, \\( and \(\frac{1}{2}\)"


@both
def test_the_unit_is_shown_in_the_question_and_comes_back_as_the_unit(learner, name):
    text, _ = send_out(learner, name, "## How long?\n```quiz\nnumber: 18\nunit: N<m (h)\n```")
    imported = bring_in(learner, f"back-{name}", text)

    assert "Answer in N<m (h)." in plain_text(as_stored(name, text))
    assert (imported.note.question, imported.ask().shape.unit) == ("How long?", "N<m (h)")


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("number: sqrt(640.1178533)", ("25.3", "0.254")),
        ("number: -1/3 +- 0.00001", ("-0.3333333", "1.01e-5")),
        ("number: 1e-19/3", ("3.333e-20", "3.37e-22")),
        ("number: 123.4567 +- 10", ("123.4567", "10")),
        ("number: 1.8^6", ("34.01", "0.343")),
        ("integer: 2^45", ("35184372088832", "0")),
    ],
)
def test_only_a_computed_key_is_rounded_and_it_takes_all_that_it_did(exported, line, key):
    assert keys(exported(f"## How much?\n```quiz\n{line}\n```")[0]) == [key]


def test_a_formula_is_asked_for_by_its_value_so_that_any_form_is_right(exported):
    question, losses = exported(
        "## Area?\n```quiz\nsymbol r: 1..9\nformula: pi*r^2\ntrap round: 2*pi*r\nunit: m²\n```\n"
        "> - round: That is the way round."
    )
    stem = plain_text(question.findtext("questiontext/text"))
    r = float(re.search(r"r} = ([0-9.]+)", stem)[1])

    assert [float(key) for key, _ in keys(question)] == pytest.approx(
        [pi * r * r, 2 * pi * r], 1e-3
    )
    assert stem.endswith("three or more significant digits. Answer in m².")
    assert r"\pi" in question.findtext("generalfeedback/text")
    assert ["formula's value" in loss for loss in losses] == [True]


def test_a_formula_has_a_value_for_the_numbers_that_are_shown(exported):
    question, _ = exported("## f?\n```quiz\nsymbol p: 0.991..0.999\nformula: sqrt(1 - p)\n```")
    p = float(re.search(r"p} = ([0-9.]+)", question.findtext("questiontext/text"))[1])

    assert float(keys(question)[0][0]) == pytest.approx(sqrt(1 - p), 1e-3)


def test_a_condition_is_an_essay(exported):
    question, losses = exported("## When?\n```quiz\nsymbol x: 0..9\nformula: x > 2\n```")

    assert (question.get("type"), len(losses)) == ("essay", 1)


def test_a_key_with_curly_quotes_takes_those_of_a_keyboard_and_comes_back_alone(learner):
    deck = "## Water?\n```quiz\ntext: l’eau\n```\n\n## De [[l’eau]]\n<!-- kind: cloze -->"
    text, _ = send_out(learner, "out.xml", deck)
    typed, gap = (card.note for card in bring_in(learner, "back.xml", text).cards)

    assert [key.text for key in fromstring(text).iterfind(".//answer/text")] == ["l’eau", "l'eau"]
    assert "{1:SHORTANSWER:=l’eau~=l'eau}" in text
    assert (typed.fence[0].value, gap.gaps[0].answer) == ("l’eau", "l’eau")


@pytest.mark.parametrize("pair", [("long " * 60, "short"), ("*a*", "**a**"), ("![](a.png)", "b")])
def test_answers_that_a_menu_cannot_offer_are_picked_by_number(learner, exported, pair):
    (learner.folder / "a.png").write_bytes(PNG)
    rows = f"| | |\n|-|-|\n| x | {pair[0]} |\n| y | {pair[1]} |"
    question, _ = exported(f"## Match.\n<!-- kind: match -->\n{rows}")
    listed = re.findall("(?s)<li>(.*?)</li>", question.findtext("questiontext/text"))
    numbers = [int(row.findtext("answer/text")) for row in question.findall("subquestion")]

    assert sorted(numbers) == [1, 2]
    assert re.search("short|<strong>|>b<", listed[numbers[1] - 1])


def test_every_value_fits_its_column(learner):
    head = f"# {'topic ' * 60}\n\n## @{{n}}?\n<!-- id: {'i' * 300}; points: 200000 -->\n"
    deck = f"{head}```quiz\nvary n: 1..9\nnumber: n\nunit: {'u' * 51}\n```"
    quiz = fromstring(send_out(learner, "out.xml", deck)[0])
    ids = {each.text for each in quiz.iter("idnumber")}

    assert [len(each) for each in ids] == [100] * 3
    assert max(map(len, quiz.findtext(".//category/text").split("/"))) == 255
    assert (quiz.findtext(".//defaultgrade"), quiz.find(".//unit")) == ("99999", None)
    assert f"[id:{min(ids)}]" in send_out(learner, "out.gift", deck)[0]


def test_a_file_has_a_name_that_moodle_keeps_and_a_sound_comes_along(learner, exported):
    (learner.folder / "Ohm's 8-ohm.png").write_bytes(PNG)
    (learner.folder / "a.mp3").write_bytes(MP3)
    deck = "## ![](Ohm's%208-ohm.png) [♪](a.mp3) [notes](notes.pdf)\n> Yes"
    question, losses = exported(deck)

    assert [file.get("name") for file in question.iter("file")] == ["Ohm_s 8-_ohm.png", "a.mp3"]
    assert '"@@PLUGINFILE@@/Ohm_s%208-_ohm.png"' in question.findtext("questiontext/text")
    assert losses == ["The file 'notes.pdf' is not included."]
    assert "GIFT has no sounds." in send_out(learner, "out.gift", deck)[1]
