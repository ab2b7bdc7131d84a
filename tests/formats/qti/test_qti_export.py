from decimal import Decimal
from itertools import groupby

import pytest

from initquiz.cards.pose import pose
from initquiz.errors import UserError
from initquiz.formats import format_to_write
from initquiz.formats.variants import variants
from initquiz.locations import BUILT_IN_DECK
from tests.formats.banks import PROBLEMS, bring_in
from tests.formats.qti.packages import exported, field, items, trees
from tests.learner import read

CART = """\
## A @{m} kg cart is pushed with @{f} N.
<!-- id: cart; kind: parts -->
```quiz
vary m: 3, 7, 9
vary f: 11, 13, 17
```

### Its acceleration?
```quiz
number a: f / m +- 2%
unit: m/s²
trap product: f * m
```
> - product: **A product.** Divide.

### How far in 3 s?
<!-- points: 2.5 -->
```quiz
number: -a * 4.5 +- 0.1
unit: m
```
"""


def stem_of(item):
    return item.findtext("presentation/material/mattext")


def test_only_the_double_extension_means_qti(tmp_path):
    assert format_to_write(tmp_path / "Week.1.QTI.zip").name == "qti"
    with pytest.raises(UserError, match=r"\.qti\.zip"):
        format_to_write(tmp_path / "week.zip")


@pytest.mark.parametrize(
    "source", [CART, BUILT_IN_DECK.with_name("mechanics")], ids=["cart", "course"]
)
def test_each_variant_takes_the_numbers_that_our_grader_takes(learner, source):
    deck = learner.write_deck(source) if isinstance(source, str) else source
    by_name = {item.get("title"): item for item in items(exported(learner, deck)[0])}
    checked = 0
    for card in (card for card in read(deck)[0] if card.logic.parameters):
        for number, question in enumerate(variants(card, 3), 1):
            for asked in (each for each in question.fields if each.card.note.kind == "number"):
                item = by_name[" ".join(filter(None, [card.id, asked.label, f"({number})"]))]
                key, low, high = (Decimal(e.text) for e in item.iter() if e.tag[:3] == "var")
                inside = [key + (end - key) * Decimal("0.95") for end in (low, high)]
                outside = [key + (end - key) * Decimal("1.001") for end in (low, high)]
                assert all(asked.grade(str(value)).right for value in (key, *inside))
                assert not any(asked.grade(str(value), exam=True).right for value in outside)
                assert float(field(item, "points_possible")) == asked.points
                assert not asked.unit or f"<b>{asked.unit}</b>" in stem_of(item)
                checked += 1
    assert checked >= 6


def test_each_part_is_a_group_that_picks_one_and_counts_once(learner):
    package, losses = exported(learner, CART)
    found = trees(package)
    groups = found["questestinterop"].findall(".//section/section")
    assert [(g.get("title"), g.findtext(".//points_per_item")) for g in groups] == [
        ("cart (a)", "1"),
        ("cart (b)", "2.5"),
    ]
    assert [len(group.findall("item")) for group in groups] == [3, 3]
    assert found["quiz"].findtext("points_possible") == "3.5"
    assert "Its acceleration?" in stem_of(groups[1].find("item"))
    assert any("values differ" in loss for loss in losses)


def test_a_trap_is_feedback_and_never_a_condition_which_canvas_would_take_as_right(learner):
    text = "## Capital?\n```quiz\ntext: Canberra\ntrap big: Sydney\n```\n> - big: Only bigger.\n"
    (item,) = items(exported(learner, text)[0])
    assert [test.text for test in item.iter("varequal")] == ["Canberra"]
    said = item.findtext("itemfeedback[@ident='general_incorrect_fb']//mattext")
    assert "Sydney" in said
    assert "Only bigger." in said


def test_a_problem_comes_back_with_its_keys_units_points_and_traps(learner):
    (card,) = read(deck := learner.write_deck(CART))[0]
    came = bring_in(learner, "back.qti.zip", exported(learner, deck)[0])
    families = [list(cards) for _, cards in groupby(came.cards, lambda card: card.note.family)]
    for place, family in enumerate(families):
        for question, back in zip(variants(card, 3), family, strict=True):
            went, (asked,) = question.fields[place], pose(back, 0).fields
            assert asked.grade(went.typed.right_response).right
            assert (asked.unit, back.note.points) == (went.unit, went.points)
    assert [trap.markdown for trap in families[0][0].note.traps] == ["**A product.** Divide."]


def test_problems_of_other_forms_come_back_whole(learner):
    package, losses = exported(learner, PROBLEMS)
    came = bring_in(learner, "back.qti.zip", package)
    asking = [item for item in items(package) if item.find("resprocessing") is not None]
    assert (came.report.imported, came.skipped, came.losses) == (len(asking), [], [])
    assert not any("Moodle" in loss for loss in losses)


def test_the_entries_of_an_array_share_its_points(learner):
    text = "## Halve.\n<!-- points: 3 -->\n```quiz\nnumber: [0.5, 1.5]\n```\n"
    assert [field(i, "points_possible") for i in items(exported(learner, text)[0])] == ["1.5"] * 2


def test_a_cloze_is_multiple_blanks_and_comes_back_as_a_cloze(learner):
    text = "## [blank1] [[Paris]] is on the [[Seine*]].\n<!-- kind: cloze; points: 1.5 -->\n"
    package, losses = exported(learner, text)
    (item,) = items(package)
    assert field(item, "question_type") == "fill_in_multiple_blanks_question"
    assert (field(item, "points_possible"), losses) == ("3", [])
    assert "[blank1] [blank2] is on the [blank3]." in stem_of(item)
    assert [(r.get("ident"), r.findtext("*/*/*/mattext")) for r in item.iter("response_lid")] == [
        ("response_blank2", "Paris"),
        ("response_blank3", "Seine*"),
    ]
    note = bring_in(learner, "back.zip", package).note
    assert (note.kind, len(note.gaps), note.points) == ("cloze", 2, 1.5)


def test_the_order_on_the_page_does_not_give_the_key_away(learner):
    steps = "".join(f"{n}. Step {n}\n" for n in range(1, 7))
    choices = "".join(f"## Q{n}\n- [x] a\n- [ ] b\n- [ ] c\n\n" for n in range(8))
    fixed = "## Last?\n<!-- shuffle: no -->\n- [ ] a\n- [ ] b\n- [x] both\n"
    package, losses = exported(
        learner, f"## Sort.\n<!-- kind: order -->\n{steps}\n{choices}{fixed}"
    )
    order, *mixed, last = items(package)
    rows = [row.findtext("material/mattext") for row in order.iter("response_lid")]
    assert rows != sorted(rows)
    assert len({item.findtext(".//response_label//mattext") for item in mixed}) > 1
    assert [e.text for e in last.findall(".//response_label//mattext")] == ["a", "b", "both"]
    assert trees(package)["quiz"].findtext("shuffle_answers") == "false"
    assert any("mixed once" in loss for loss in losses)
    pairs = bring_in(learner, "back.zip", package).cards[0].note.pairs
    assert sorted(pairs) == [(f"Step {n}", str(n)) for n in range(1, 7)]


@pytest.mark.parametrize(
    ("fence", "warns"), [("number: -9e-5", True), ("number: 0.0001", False), ("integer: 0", False)]
)
def test_an_answer_that_canvas_would_take_for_zero_is_named(learner, fence, warns):
    losses = exported(learner, f"## How much?\n```quiz\n{fence}\n```\n")[1]
    assert any("below 0.0001" in loss for loss in losses) == warns


def test_text_stays_text_and_math_stays_math(learner):
    question = 'Is `\\(a\\)` \\<b> & \\$5 "so" for $\\{a\\} < b$?\n\n$$\\frac{1}{2} \\\\[2pt] x$$'
    deck = learner.write_deck(f'---\ntitle: <a> & "b" {{c}}\n---\n## {question}\n> Yes\n')
    package, _ = exported(learner, deck)
    assert stem_of(items(package)[0]).count('equation_image"') == 2
    assert trees(package)["quiz"].findtext("title") == '<a> & "b" {c}'
    back = bring_in(learner, "back.zip", package).note.question
    assert back.replace("\\", "") == question.replace("\\", "")


def test_a_corrected_note_keeps_its_ident_and_no_two_share_one(learner):
    def idents(answer):
        text = f"## Why?\n<!-- id: why -->\n> {answer}\n\n{CART}"
        return [item.get("ident") for item in items(exported(learner, text)[0])]

    assert idents("So.") == idents("Because.")
    assert len(set(idents("So."))) == 7
