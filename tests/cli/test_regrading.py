import json
import shutil
from pathlib import Path

import pytest

from tests.exams import DECK, answer, handed_in, ids, pick, row_with
from tests.learner import run

RELEASE = Path(__file__).parent.parent / "releases" / "1"
PARTS = """\
## A square has sides of @{s}.
<!-- id: square; kind: parts -->
```quiz
vary s: 11..99
```

### Its area?
```quiz
number area: 2 * s
```

### That of three?
```quiz
number: 3 * area
```
"""


def scores(learner, corrected, name="deck.md"):
    """Each student's points after regrading, by id."""
    deck = learner.write_deck(corrected, name)
    arguments = [
        learner.folder / "results",
        "--regrade",
        deck,
        "--gradebook",
        learner.folder / "g.csv",
    ]
    result = run("report", *arguments, "--force")
    assert result.exit_code == 0, result.stderr
    rows = (learner.folder / "g.csv").read_text(encoding="utf-8").splitlines()[1:]
    return [float(row.split(",")[2]) for row in rows]


def regrading_row(learner, card):
    told = run("report", learner.folder / "results", "--regrade", learner.deck).stdout
    rows = told.partition("Regraded answers")[2].splitlines()
    return next(" ".join(row.split()) for row in rows if row.startswith(card))


def drawn(sitting, card_id):
    return sitting.items[ids(sitting).index(card_id)].question.drawn


def test_a_corrected_formula_is_worked_with_the_numbers_that_each_student_had(learner):
    learner.write_deck(DECK)
    for student, divisor in enumerate([1, 1, 7], 1):
        with handed_in(learner, student, student=str(student)) as sitting:
            answer(sitting, "area", "{a} * {b} / {0}".format(divisor, **drawn(sitting, "area")))
    before = (learner.folder / "results" / "1.json").read_bytes()

    corrected = DECK.replace("a*b/7", "a*b").replace("vary a: 11..99", "vary a: 2..9")

    assert scores(learner, corrected) == scores(learner, corrected, "copy/other.md") == [2, 2, 0]
    assert regrading_row(learner, "area") == "area 2 1 0"
    assert (learner.folder / "results" / "1.json").read_bytes() == before


@pytest.mark.parametrize("setting", ["<!-- id: q -->", "<!-- id: q; pick: 3 -->", ""])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("- [ ] C\n- [x] B\n- [ ] A\n- [ ] New", [0, 1, 0]),
        ("- [x] A\n- [x] B\n- [ ] C", [1, 1, 0]),
    ],
)
def test_a_choice_is_regraded_by_what_was_chosen(learner, setting, options, expected):
    learner.write_deck(f"## Which?\n{setting}\n- [x] A\n- [ ] B\n- [ ] C\n")
    for student, text in enumerate("ABC", 1):
        with handed_in(learner, student, student=str(student)) as sitting:
            pick(sitting, ids(sitting)[0], text)
    assert scores(learner, f"## Which?\n{setting}\n{options}\n") == expected


def test_all_that_apply_is_judged_among_the_options_that_were_offered(learner):
    learner.write_deck("## Which?\n<!-- id: q -->\n- [x] A\n- [x] B\n- [ ] C\n")
    with handed_in(learner, 1, student="1") as sitting:
        pick(sitting, "q", "A", "C")
    assert scores(learner, "## Which?\n<!-- id: q -->\n- [x] A\n- [ ] B\n- [x] C\n- [x] D\n") == [1]
    told = run("report", learner.folder / "results", "--regrade", learner.deck).stdout
    assert told.partition("Option\n")[2].split()[:4] == ["Q1", "0", "0%", "B"]


def test_a_match_and_an_order_are_regraded_though_their_rows_moved(learner):
    def deck(rows, steps):
        match = f"## M\n<!-- id: m; kind: match -->\n| a | b |\n|---|---|\n{rows}\n"
        return f"{match}\n## O\n<!-- id: o; kind: order -->\n{steps}\n"

    learner.write_deck(deck("| Cube | four |\n| Die | six |\n| Tent | six |", "1. B\n2. A\n3. C"))
    with handed_in(learner, 1, student="1") as sitting:
        pick(sitting, "m", "six", "six", "four")
        pick(sitting, "o", "A", "B", "C")
    corrected = deck("| Tent | four |\n| Cube | six |\n| Die | six |", "1. A\n2. B\n3. C")
    assert scores(learner, corrected) == [2]


def test_parts_are_regraded_with_follow_through(learner):
    learner.write_deck(PARTS)
    for student, area in enumerate(["{s}^2", "2*{s}"], 1):
        with handed_in(learner, student, student=str(student)) as sitting:
            sitting.respond(area.format(**drawn(sitting, "square")))
            sitting.respond(f"3*{area}".format(**drawn(sitting, "square")), 1)
    assert scores(learner, PARTS.replace("2 * s", "s^2")) == [2, 1]


@pytest.mark.parametrize(
    ("card", "old", "new", "reason"),
    [
        ("triangle", "[x] Triangle", "[x] Trigon", "'Triangle' was reworded"),
        ("area", "number: a*b/7", "vary c: 2..5\nnumber: a*b*c", "draws a value"),
        ("author", "```quiz\ntext: Euclid\n```", "- [x] Euclid\n- [ ] Plato", "another kind"),
        ("author", "id: author", "id: writer", "no longer has it"),
    ],
)
def test_an_answer_that_cannot_be_regraded_keeps_its_mark_and_says_why(
    learner, card, old, new, reason
):
    learner.write_deck(DECK)
    with handed_in(learner, 1, student="1") as sitting:
        for card_id in ids(sitting):
            answer(sitting, card_id)
    assert scores(learner, DECK.replace(old, new)) == [5]
    assert reason in regrading_row(learner, card)


def test_another_deck_regrades_nothing(learner):
    learner.write_deck(DECK)
    with handed_in(learner, 1, student="1"):
        pass
    other = learner.write_deck("## Sum?\n<!-- id: area -->\n```quiz\nnumber: 1\n```\n", "other.md")
    result = run("report", learner.folder / "results", "--regrade", other)
    assert (result.exit_code, result.stderr) == (1, "None of these results is from 'other'.\n")


@pytest.mark.parametrize("value", [None, {}, "six", [[1], 2], float("nan")])
def test_a_spoilt_value_is_no_crash(learner, value):
    learner.write_deck(DECK)
    with handed_in(learner, 1, student="1") as sitting:
        answer(sitting, "author")
    file = learner.folder / "results" / "1.json"
    saved = json.loads(file.read_bytes())
    saved["questions"][0]["values"]["a"] = value
    file.write_text(json.dumps(saved), encoding="utf-8")
    assert scores(learner, DECK.replace("a*b/7", "a*b")) == [1]


def test_a_released_result_keeps_its_marks(learner):
    (learner.folder / "results").mkdir()
    shutil.copy(RELEASE / "result.json", learner.folder / "results")
    note = "## What is 7 + 2?\n<!-- id: add -->\n```quiz\nnumber: 12\n```\n"
    assert scores(learner, note, "sums.md") == [0]
    assert "An earlier initquiz saved it" in row_with(
        "earlier", learner.folder / "results", "--regrade", learner.deck
    )
