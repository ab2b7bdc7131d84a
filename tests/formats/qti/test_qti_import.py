"""The kinds that only Canvas writes, the packages that it makes, and bad files."""

from io import BytesIO

import pytest
from PIL import Image

from initquiz.cards.pose import pose
from initquiz.errors import UserError
from initquiz.formats.anki import package as limits
from tests.formats.banks import bring_in
from tests.formats.qti.packages import (
    box,
    capital,
    equal,
    item,
    material,
    menu,
    metadata,
    questestinterop,
    quiz,
    scoring,
    zipped,
)


def one(learner, *parts, **more):
    return bring_in(learner, "quiz.xml", quiz(item(*parts, **more)))


def png():
    Image.new("RGB", (2, 2)).save(content := BytesIO(), "PNG")
    return content.getvalue()


def test_matching_keeps_its_distractors(learner):
    cities = ("Paris", "Rome", "Bern")
    rows = menu("response_1", "France", *cities) + menu("response_2", "Italy", *cities)
    keys = (equal("Paris", "response_1"), equal("Rome", "response_2"))
    came = one(learner, "matching", "Match.", rows, "".join(scoring(k, 50, "Add") for k in keys))
    assert came.note.pairs == (("France", "Paris"), ("Italy", "Rome"), ("", "Bern"))


@pytest.mark.parametrize(
    ("kind", "taken"),
    [("fill_in_multiple_blanks", [True, True]), ("multiple_dropdowns", [False, True])],
)
def test_gaps_are_parts_that_share_the_points(learner, kind, taken):
    gaps = menu("response_a", "a", "pink", "red") + menu("response_b", "b", "blue", "dull")
    keys = scoring(equal("red", "response_a"), 50) + scoring(equal("blue", "response_b"), 50)
    came = one(learner, kind, "Roses [c] are [a], violets [b].", gaps, keys, points_possible=3)
    assert [part.points for part in came.note.parts] == [1.5, 1.5]
    first = pose(came.cards[0], 0).fields[0]
    responses = ["1", "2"] if first.options else ["pink", "red"]
    assert [first.grade(response).right for response in responses] == taken


def test_a_formula_question_draws_the_stored_values_with_their_results(learner):
    variants = "".join(
        f'<var_set><var name="x">{x}</var><answer>{result}</answer></var_set>'
        for x, result in [(4, 2), (9, 3)]
    )
    rest = (
        "<itemproc_extension><calculated><answer_tolerance>10%</answer_tolerance>"
        f"<var_sets>{variants}</var_sets></calculated></itemproc_extension>"
        f'<itemfeedback ident="general_fb">{material("Not {x} or {result}.")}</itemfeedback>'
    )
    came = one(learner, "calculated", r"\(\sqrt{x}\) for x = [x]?", box("Decimal"), "", rest)
    seen = {asked.prompt: asked for asked in map(came.ask, range(12))}
    assert set(seen) == {r"$\sqrt{x}$ for x = 4?", r"$\sqrt{x}$ for x = 9?"}
    asked = seen[r"$\sqrt{x}$ for x = 9?"]
    assert [asked.grade(typed).right for typed in ("3.3", "3.31", "2")] == [True, False, False]
    assert came.note.quote == "Not {x} or {result}."


def test_each_right_number_counts_with_its_own_margin(learner):
    digits = equal("1.23") + equal("1.225", "r", "vargt") + equal("1.235", "r", "varlte")
    keys = scoring(f"<or>{digits}</or>") + scoring(equal("-7"))
    came = one(learner, "numerical", "Roots?", box("Decimal"), keys)
    assert came.takes("1.234", "1.24", "-7", "-7.01") == ["1.234", "-7"]


@pytest.mark.parametrize(
    ("responses", "tests", "kind"),
    [
        (menu("r", "", "a", "b"), equal("b"), "choice"),
        (menu("r", "", "a", "b", cardinality="Multiple"), equal("b"), "multi"),
        (menu("r", "", "a", "b", cardinality="Ordered"), equal("b") + equal("a"), "order"),
        (box(), equal("b"), "text"),
        (box("Integer"), equal("3"), "number"),
    ],
)
def test_an_item_that_names_no_type_goes_by_its_response(learner, responses, tests, kind):
    came = one(learner, "", "Which?", responses, scoring(tests, 1))
    assert (came.note.kind, came.losses) == (kind, [])


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        (item("multiple_choice", "?", menu("r", "", "a", "b")), "No answer is marked"),
        (item("matching", "?"), "No answer is marked"),
        (item("numerical", "?", box(), scoring(equal("x"))), "'x' is not a number"),
        (item("numerical", "?", box(), scoring(equal(1, "r", "vargte"))), "only one end"),
        (item("calculated", "?", box()), "no stored variants"),
        (item("hot_spot", "?"), "'hot_spot_question' is not supported"),
        ("<section><sourcebank_ref>b</sourcebank_ref></section>", "bank that is not in the file"),
    ],
)
def test_a_question_that_cannot_come_is_named_and_the_others_come(learner, broken, reason):
    came = bring_in(learner, "quiz.xml", quiz(capital(), "\n", broken))
    (skipped,) = came.skipped
    assert (len(came.cards), skipped.where) == (1, "Week 1 / question 2, line 3")
    assert reason in skipped.reason


def test_a_course_export_gives_each_question_once_with_its_picture(learner):
    picture = '<img src="$IMS-CC-FILEBASE$/Uploaded%20Media/a.png?canvas_download=1" alt="map">'
    banked = capital(ident="b1") + capital("On the Seine?", ident="b2")
    files = {
        "g1/assessment_qti.xml": quiz(capital("The lesser copy?")),
        "g1/assessment_meta.xml": "<quiz><shuffle_answers>true</shuffle_answers></quiz>",
        "non_cc_assessments/g1.xml.qti": quiz(
            capital(assessment_question_identifierref="b1"),
            item("multiple_choice", picture, menu("r", "", "a", "b"), scoring(equal("a"))),
            "<section><sourcebank_ref>g2</sourcebank_ref></section>",
        ),
        "non_cc_assessments/g2.xml.qti": questestinterop(
            f'<objectbank ident="g2">{metadata(bank_title="Cities")}{banked}</objectbank>'
        ),
        "web_resources/Uploaded Media/a.png": png(),
    }
    came = bring_in(learner, "course.imscc", zipped(files))
    assert [card.note.topic for card in came.cards] == ["Week 1", "Week 1", "Cities"]
    assert (came.skipped, came.losses, came.cards[1].note.shuffle) == ([], [], True)
    assert [file.read_bytes() for file in (came.report.path / "media").iterdir()] == [png()]


@pytest.mark.parametrize("address", ["../outside.png", "OUTSIDE", "a%00.png", "a" * 300 + ".png"])
def test_a_bare_file_takes_pictures_only_from_its_own_folder(learner, address):
    (learner.folder / "quiz").mkdir()
    for name in ("outside.png", "quiz/inside.png"):
        (learner.folder / name).write_bytes(png())
    address = address.replace("OUTSIDE", str(learner.folder / "outside.png"))
    text = f'<img src="inside.png"> <img src="{address}">?'
    came = bring_in(learner, "quiz/quiz.xml", quiz(capital(text)))
    assert [file.name[:6] for file in (came.report.path / "media").iterdir()] == ["inside"]
    assert came.lost("is not included")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("download", zipped({"folder/q/q.xml": quiz(capital())})),
        ("quiz.txt", quiz(capital()).encode("utf-16")),
        ("old.xml", quiz(capital()).replace("\n", '<!DOCTYPE questestinterop SYSTEM "qti.dtd">')),
    ],
    ids=["zip", "utf-16", "doctype"],
)
def test_it_is_known_by_its_content(learner, name, content):
    assert bring_in(learner, name, content).takes("Paris", "Rome") == ["Paris"]


BAD_FILES = {
    "newer.zip": (zipped({"a.xml": "<assessmentItem/>"}), "QTI 2 or 3, which is another format"),
    "newer.xml": ('<?xml version="1.0"?><qti-assessment-item/>', "QTI 2 or 3"),
    "pages.imscc": (zipped({"page.html": "<p>"}), "holds no quiz"),
    "cut.qti.zip": (zipped({"q.xml": quiz(capital())})[:-30], "damaged, cut short"),
    "cut.xml": (quiz(capital())[:-30], r"cut\.xml:2: This file ends too soon"),
    "deep.zip": (zipped({"q.xml": quiz("<flow>" * 200)}), r"q\.xml:2: .* more than 100 deep"),
    "entity.xml": ('<!DOCTYPE q [<!ENTITY a "b">]><questestinterop/>', "entities of its own"),
    "large.zip": (zipped({"q.xml": quiz(" " * 2_000_000)}), "unpacks to more than 1 MB"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_the_reason(learner, monkeypatch, name):
    monkeypatch.setattr(limits, "LEAST_ALLOWANCE_BYTES", limits.MEGABYTE)
    content, reason = BAD_FILES[name]
    with pytest.raises(UserError, match=reason):
        bring_in(learner, name, content)


@pytest.mark.parametrize(
    "html",
    [
        '<img class="equation_image" alt="LaTeX: a&lt;b">'
        '<span class="hidden-readable"><math><mi>a</mi></math></span>',
        '<math><mi>a</mi><annotation encoding="application/x-tex">a&lt;b</annotation></math>',
        r"\(a&lt;b\)",
    ],
    ids=["picture", "mathml", "mathjax"],
)
def test_math_comes_as_latex_however_it_is_kept(learner, html):
    assert bring_in(learner, "quiz.xml", quiz(capital(f"Is {html}?"))).note.question == "Is $a<b$?"


def test_a_blank_that_new_quizzes_marks_as_a_menu_takes_only_its_key(learner):
    gap = menu("response_a", "a", "pink", "red").replace(
        "l ident", 'l answer_type="dropdown" ident'
    )
    key = scoring(equal("red", "response_a"))
    came = one(learner, "fill_in_multiple_blanks", "Roses are [a].", gap, key)
    assert came.takes("1", "2") == ["2"]
