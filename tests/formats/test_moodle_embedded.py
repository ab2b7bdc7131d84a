"""Moodle's embedded answers on their way in."""

import pytest

from initquiz.cards.pose import pose
from initquiz.deck.model import FenceLine
from initquiz.formats.bank import gaps, importing
from initquiz.prose.terminal import plain
from tests.formats.banks import bring_in, prose, question, quiz

SQUARE = "A square has side 3. Its area is {2:NUMERICAL:=9:0.1} and its perimeter {:NM:=12}."
OWLS = "All through the long and dark night, the owls of the wood {1:SA:=hoot}"


@pytest.fixture
def embedded(learner):
    def embedded(text, *children, **options):
        return bring_in(learner, "bank.xml", quiz(question("cloze", text, *children)), **options)

    return embedded


def fields_of(imported):
    (card,) = imported.cards
    return pose(card, 0).fields


def test_gaps_become_the_parts_of_one_note_with_their_weights(embedded):
    imported = embedded(SQUARE, prose("generalfeedback", "Draw it."), prose("hint", "Count."))
    note, (area, perimeter) = imported.note, fields_of(imported)

    assert plain(note.question) == "A square has side 3. Its area is [a] and its perimeter [b]."
    assert plain(area.prompt) == "Its area is [?] and its perimeter [b]."
    assert [area.grade(typed).right for typed in ("9.1", "9.2", "12")] == [True, False, False]
    assert (area.points, perimeter.points, perimeter.grade("12").right) == (2, 1, True)
    assert (note.id, note.quote, note.hints, imported.losses) == ("q", "Draw it.", ("Count.",), [])


def test_words_and_menus_are_graded_too_and_keep_their_feedback(embedded):
    imported = embedded(
        r"{1:SAC:=std::map#good~*#no} {1:MCVS:b#Not b.~%100%a\}&#35;} {1:MULTIRESPONSE:=x~y~=z}"
    )
    words, menu, many = imported.note.parts

    assert (words.fence[0].value, words.case_matters) == ("std::map", True)
    assert words.quote == "- **std::map:** good\n- **Any other answer:** no"
    assert (menu.options, menu.shuffle) == ((("b", False, "Not b."), ("a}#", True, "")), True)
    assert (many.kind, many.shuffle, imported.losses) == ("multi", False, [])


@pytest.mark.parametrize(
    ("html", "prompts"),
    [
        ("<p>1. Why? {}</p><p>b. How <b>so</b>?</p><p>{}</p>", ["1. Why? [?]", "b. How so? [?]"]),
        (
            "<table><tr><td>Oslo</td><td>{}</td></tr><tr><td>Rome</td><td>{}</td></tr></table>",
            ["Oslo [?]", "Rome [?]"],
        ),
        ("<pre>a = {}\nb = {}</pre>", ["a = [?]", "b = [?]"]),
        ("面積は{}です。周は{}です。", ["面積は[?]です。", "周は[?]です。"]),
        ("{}<br>{}", ["What goes in [a]?", "What goes in [b]?"]),
        (f"{'a ' * 20}{{}}{' b' * 20}. Or {{}}", [f"… {'a ' * 12}[?]{' b' * 6} …", "Or [?]"]),
    ],
)
def test_a_part_asks_with_the_words_around_its_gap(embedded, html, prompts):
    imported = embedded(html.replace("{}", "{1:NM:=1}"))

    assert [plain(field.prompt) for field in fields_of(imported)] == prompts


def test_a_parts_words_never_cut_math_or_code(embedded):
    imported = embedded(r"If \(a. b\) and <code>c. @{d}</code>, e.g. {1:NM:=1}. Or {1:MC:=a~b}")

    assert fields_of(imported)[0].prompt == "If $a. b$ and `c. @{d}`, e.g. <mark>[?]</mark>."


def test_a_lone_gap_is_an_ordinary_note_with_its_feedback(embedded):
    imported = embedded("Six sevens are {1:NM:=42:1~%0%13:0#That is the sum.}")
    asked = imported.ask()

    assert (imported.note.id, imported.note.parts, imported.takes("41", "40")) == ("q", (), ["41"])
    assert asked.feedback_on(asked.grade("13")) == "**Not 13.** That is the sum."


@pytest.mark.parametrize("gap", ["{1:NM:%50%12}", "{1:SA:=*}"])
def test_a_gap_that_cannot_be_graded_is_listed_and_the_others_stay(embedded, gap):
    imported = embedded(f"{gap} and {{1:NM:=9}}")

    assert plain(imported.note.question) == "[…] and [a]"
    assert (imported.takes("9"), imported.lost("Gap 1 is left out")) == (["9"], True)


def test_a_gap_of_no_weight_is_listed(embedded):
    assert embedded("{0:NM:=1} {1:NM:=2}").lost("no weight")


@pytest.mark.parametrize(("gap", "answer"), [("{1:MC:=a~=b~c}", "a / b"), ("{1:SA:=*}", "…")])
def test_words_that_only_the_learner_can_judge_stay_a_cloze(embedded, gap, answer):
    imported = embedded(f"{gap} and {{1:SA:=x#Good.}}")

    assert [gap.answer for gap in imported.note.gaps] == [answer, "x"]
    assert imported.lost("feedback on its answers")


def test_more_gaps_than_a_note_has_parts_make_a_family(embedded):
    imported = embedded(" ".join(f"Then {{1:NM:={n}}}." for n in range(51)))
    first, second = (card.note for card in imported.cards)

    assert (len(first.parts), len(second.parts), imported.lost("split")) == (26, 25, True)
    assert second.parts[-1].fence[0][:3] == FenceLine("integer", "", "50")[:3]
    assert (first.family, second.family) == ("q", "q")


def as_a_cloze(learner, monkeypatch, embedded, text):
    """Import it as earlier releases did."""
    with monkeypatch.context() as earlier:
        earlier.setitem(importing._CONVERTERS, "cloze", gaps.self_rated)
        learner.deck = embedded(text).report.path


@pytest.mark.parametrize("text", [f"{OWLS}.", f"{OWLS} and {{1:MC:=hunt~sing}}."])
def test_a_studied_cloze_stays_beside_the_graded_note(learner, monkeypatch, embedded, text):
    as_a_cloze(learner, monkeypatch, embedded, text)
    learner.study()
    before = learner.memories()

    report = embedded(text, update="bank").report

    assert (report.added, report.updated, report.removed, report.kept) == (1, 0, 0, 1)
    assert learner.memories().items() >= before.items()
    assert learner.study() == ["q-graded"]


def test_the_graded_note_keeps_its_own_history_from_then_on(learner, monkeypatch, embedded):
    as_a_cloze(learner, monkeypatch, embedded, f"{OWLS} and {{1:SA:=hunt}}.")
    learner.study()
    embedded(f"{OWLS} and {{1:SA:=hunt}}.")
    learner.study()

    report = embedded("Owls {1:SA:=screech} and {1:SA:=fly}.", update="bank").report

    assert (report.added, report.updated, report.kept) == (0, 1, 1)
    assert [learner.memories()[card].reviews for card in ("q:1", "q-graded")] == [1, 1]


def test_a_cloze_that_was_never_studied_is_replaced(learner, monkeypatch, embedded):
    as_a_cloze(learner, monkeypatch, embedded, f"{OWLS} and {{1:SA:=hunt}}.")

    imported = embedded(f"{OWLS} and {{1:SA:=hunt}}.")

    assert (imported.note.id, imported.note.kind, imported.report.updated) == ("q", "parts", 1)


def test_studied_notes_for_single_gaps_stay_beside_the_problem(learner, embedded):
    apart = [
        question("cloze", text, f"<idnumber>q-c{n}</idnumber>")
        for n, text in enumerate(["Area {1:NM:=9}, side […].", "Area […], side {1:NM:=3}."], 1)
    ]
    learner.deck = bring_in(learner, "bank.xml", quiz(*apart)).report.path
    learner.study()
    before = learner.memories()

    report = embedded("Area {1:NM:=9}, side {1:NM:=3}.", update="bank").report

    assert (report.added, report.removed, report.kept) == (1, 0, 2)
    assert learner.memories().items() >= before.items()
