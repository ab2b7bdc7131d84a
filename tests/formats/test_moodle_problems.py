"""Problems in parts, steps and arrays on their way to Moodle, and back."""

import re
from xml.etree.ElementTree import fromstring

import pytest

from initquiz.cards.pose import pose
from initquiz.formats.bank.weights import weights_for
from initquiz.formats.html.markup import plain_text
from initquiz.formats.variants import variants
from tests.author import cards
from tests.formats.banks import PROBLEMS, bring_in, send_out
from tests.formats.moodle_gaps import gaps_in
from tests.media import png

EVERY_PART = """
### Which?
<!-- shuffle: no -->
- [ ] $\\{a\\}$
  - A set.
- [x] =b

### Which ones?
- [x] x
- [ ] y
- [x] z

### Who?
<!-- case: yes -->
```quiz
text: He | a*b
```

### How far?
```quiz
number: 1.5 +- 0.1
unit: m
```

### Match.
<!-- kind: match; points: 2 -->
| | |
|---|---|
| $a$ | one |
| b | two |
| | three |

### Order.
<!-- kind: order; points: 2 -->
1. first
2. second
"""
MATRIX = "## Invert it.\n<!-- id: m -->\n```quiz\nnumber: [[1/3, 0], [-2, 40]]\nunit: m\n```\n> So."


def problem(parts):
    return f"## The stem.\n<!-- id: p; kind: parts -->\n{parts}"


def typed(*lines):
    return "".join(f"\n### Q{n}?\n```quiz\n{line}\n```\n" for n, line in enumerate(lines, 1))


@pytest.fixture
def exported(learner):
    """The questions of a deck's XML, and the losses."""

    def exported(deck, variants=1):
        text, losses = send_out(learner, "out.xml", deck, variants)
        return [q for q in fromstring(text) if q.get("type") != "category"], losses

    return exported


@pytest.fixture
def back(learner):
    def back(deck, name="out.xml", edit=lambda text: text):
        return bring_in(learner, f"back-{name}", edit(send_out(learner, name, deck, 1)[0]))

    return back


def text_of(question):
    return question.findtext("questiontext/text")


def feedback_of(question):
    return plain_text(question.findtext("generalfeedback/text"))


def test_a_problem_is_one_question_for_each_variant_with_its_parts_shares(exported):
    questions, losses = exported(PROBLEMS, variants=2)

    assert [q.get("type") for q in questions] == ["cloze", "cloze", "numerical", "numerical"]
    assert [q.findtext("idnumber") for q in questions[:2]] == ["conv-v1", "conv-v2"]
    for question, asked in zip(questions, variants(cards(PROBLEMS)[0], 2), strict=False):
        *entries, fan, std = gaps = gaps_in(text_of(question))
        shape, fan_in, _ = (field.shape.right_response for field in asked.fields)
        assert [gap.weight for gap in gaps] == [1, 1, 1, 1, 4, 8]
        assert [gap.answers[0].text for gap in entries] == [f"{n}:0" for n in shape.split(", ")]
        assert fan.answers[0] == (True, f"{fan_in}:0", "")
        assert not std.answers[1].right
        assert "That is the variance." in std.answers[1].feedback
        assert re.findall(r"<p>(\(\w\)) What", text_of(question)) == ["(a)", "(b)", "(c)"]
        assert "PyTorch puts the output channels first." in feedback_of(question)
        assert r"\sigma" in feedback_of(question)
    assert losses == [
        "Moodle gives no credit for following through from a wrong answer.",
        "Gaps have whole weights, so its mark in Moodle is 16.",
        "Its steps are not asked one by one.",
    ]


def test_steps_are_hints_and_are_worked_out_in_the_feedback(exported):
    (_, bound), _ = exported(PROBLEMS)
    variance = pose(cards(PROBLEMS)[1], 0).steps[0].shape.answer

    assert "variance" not in text_of(bound)
    assert [hint.findtext("text")[:8] for hint in bound.findall("hint")] == ["(a) What", "(b) What"]
    assert f"(a) What variance do the weights need? {variance} (b)" in feedback_of(bound)


def test_each_kind_of_part_has_its_kind_of_gap(exported):
    (question,), losses = exported(problem(EVERY_PART))
    gaps = gaps_in(text_of(question))

    assert [(g.weight, g.type, [a.text for a in g.answers if a.right]) for g in gaps] == [
        (1, "MULTICHOICE_V", ["=b"]),
        (1, "MULTIRESPONSE_S", ["x", "z"]),
        (1, "SHORTANSWER_C", ["He", r"a\*b"]),
        (1, "NUMERICAL", ["1.5:0.1"]),
        *((1, "MULTICHOICE", [key]) for key in ("one", "two", "first", "second")),
    ]
    assert gaps[0].answers[0] == (False, r"\(\{a\}\)", "A set.")
    assert "0.1} m" in plain_text(text_of(question))
    assert losses == []


def test_each_kind_of_part_comes_back_as_it_was(back):
    def written(note):
        return [
            part._replace(place=None, fence=[line[:3] for line in part.fence])
            for part in note.parts
        ]

    imported = back(problem(EVERY_PART))

    assert (imported.note.id, imported.note.question, imported.losses) == ("p", "The stem.", [])
    assert written(imported.note) == written(cards(problem(EVERY_PART))[0].note)


def test_a_problem_comes_back_with_its_keys_traps_and_points(back):
    went, came = (pose(deck[0], 0) for deck in (cards(PROBLEMS), back(PROBLEMS).cards))

    assert (came.stem, came.answer) == (went.stem, went.answer)
    assert [(f.prompt, f.points) for f in came.fields] == [
        (f.prompt, f.points) for f in went.fields
    ]
    assert came.fields[2].grade(went.fields[2].shape.trap_responses["variance-for-std"]).trap


def test_a_lone_matrix_is_a_table_of_gaps_and_comes_back_as_a_matrix(exported, back):
    (question,), _ = exported(MATRIX)
    imported = back(MATRIX)

    assert [len(gaps_in(row)) for row in text_of(question).split("</tr>")] == [2, 2, 0]
    assert (imported.note.question, imported.note.points) == ("Invert it.", 1)
    assert imported.ask().unit == "m"
    right = ["1/3, 0; -2, 40", "0.335, 0.3; -2.01, 40.3"]
    assert imported.takes(*right, "1/3, 0; -2, 41", "1/3, -2; 0, 40") == right


def test_an_arrays_absolute_tolerance_comes_back(back):
    imported = back("## Q\n```quiz\nnumber: [1/3, 200] +- 0.5\n```")

    assert imported.takes("0.8, 200.4", "0.9, 200") == ["0.8, 200.4"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("=40:0.4", "=40:9"), ("}&lt;/td&gt;", "} or so&lt;/td&gt;"), ('initquiz-part"', 'x"')],
)
def test_an_export_that_was_edited_in_moodle_comes_back_with_a_part_for_each_gap(back, old, new):
    imported = back(MATRIX, edit=lambda text: text.replace(old, new))

    assert (len(imported.note.parts), imported.losses) == (4, [])


@pytest.mark.parametrize(
    ("points", "weights", "are_rounded"),
    [
        ([2, 4], [2, 4], False),
        ([0.5, 1.5], [1, 3], False),
        ([1 / 3] * 3 + [2], [1, 1, 1, 6], False),
        ([0.333, 0.333], [1, 1], False),
        ([90_000, 180_000], [1, 2], False),
        ([0.001, 3.14159], [1, 1000], True),
    ],
)
def test_weights_are_whole_and_keep_the_shares(points, weights, are_rounded):
    assert weights_for(points)[::2] == (weights, are_rounded)


def test_a_part_that_moodle_cannot_grade_is_shown_and_listed(exported):
    (question,), losses = exported(problem(typed("symbol x: 0..9\nformula: x > 2", "integer: 3")))

    assert len(gaps_in(text_of(question))) == 1
    assert "(a) Q1? This part is not graded." in plain_text(text_of(question))
    assert losses == ["Moodle cannot grade part (a), so it has no gap."]


def test_a_problem_with_no_gap_at_all_is_no_embedded_question(exported):
    (question,), _ = exported(problem(typed("symbol x: 0..9\nformula: x > 2")))

    assert question.get("type") == "essay"


def test_a_formula_asks_for_its_value_and_an_experiment_is_listed(exported):
    lines = ("symbol x: 1..9\nformula: 2*x", "integer: 3\nsample x: normal(0, 1, 9)\ndemo: hist(x)")
    (question,), losses = exported(problem(typed(*lines)))

    assert "Give its value for" in text_of(question)
    assert ["experiment" in loss for loss in losses] == [True, False]


def test_no_text_of_a_problem_passes_for_a_gap(exported):
    fake = "{1:SA:=x} {#1} \ufdea0\ufdeb"
    (question,), _ = exported(
        problem(
            f"{fake}\n"
            + typed(f"integer: 3\nunit: {fake}")
            + f"\n### {fake}\n- [x] {fake}\n- [ ] b"
        )
    )

    assert [gap.type for gap in gaps_in(text_of(question))] == ["NUMERICAL", "MULTICHOICE_VS"]


def test_pictures_stay_out_of_gaps_where_moodle_would_lose_them(learner, exported):
    for name in "ab":
        (learner.folder / name).mkdir()
        (learner.folder / name / "p.png").write_bytes(png(name))
    parts = "### Which?\n- [x] ![](a/p.png)\n- [ ] ![](b/p.png)\n  - See ![](a/p.png)\n"
    (question,), losses = exported(problem(parts))
    (gap,) = gaps_in(text_of(question))
    pictures = re.findall('src="@@PLUGINFILE@@/(.*?)"', text_of(question))

    assert [(a.text, a.feedback) for a in gap.answers] == [("1", ""), ("2", "")]
    assert [file.get("name") for file in question.findall("questiontext/file")] == pictures
    assert (len(set(pictures)), len(losses), "See" in feedback_of(question)) == (2, 2, True)


def test_in_gift_each_part_is_a_question_under_the_stem(back):
    went = pose(cards(PROBLEMS)[0], 0)
    imported = back(PROBLEMS, "out.gift")
    came = [pose(card, 0).fields[0] for card in imported.cards[:3]]

    assert [card.id for card in imported.cards] == ["conv-a", "conv-b", "conv-c", "bound"]
    for part, alone in zip(went.fields, came, strict=True):
        assert alone.prompt.startswith(went.stem)
        assert alone.grade(part.shape.right_response).right
    assert [went.fields[0].prompt in alone.prompt for alone in came] == [True, False, True]
    assert came[2].prompt.endswith("Answer only (c).")


def test_in_gift_each_entry_of_a_matrix_is_a_question(back):
    imported = back(MATRIX, "out.gift")
    third = imported._replace(cards=imported.cards[2:3])

    assert [card.id for card in imported.cards] == ["m-1-1", "m-1-2", "m-2-1", "m-2-2"]
    assert third.ask().prompt == "Invert it.\n\nGive the entry in row 2, column 1."
    assert third.takes("-2.01", "2") == ["-2.01"]
