import pytest

from initquiz.prose.terminal import plain
from tests.formats.banks import bring_in, send_out

BANK = """\
Which is a vector?
A. Speed
B. Velocity, in general
ANSWER: B

E. coli is <b> & what?
A. A bacterium, always
B. A virus
ANSWER: A
"""
QUESTIONS = [
    ("Which is a vector?", ["Velocity, in general"]),
    ("E. coli is <b> & what?", ["A bacterium, always"]),
]


@pytest.fixture
def aiken(learner):
    return lambda text: bring_in(learner, "bank.txt", text)


def keyed(imported):
    notes = (card.note for card in imported.cards)
    return [(plain(n.question), [o.text for o in n.options if o.right]) for n in notes]


@pytest.mark.parametrize(
    "text",
    [
        BANK,
        BANK.replace("\n\n", "\n"),
        BANK.replace("\n", " \r\n\r\n"),
        BANK.replace("\nA. ", "\n  a)\t").replace("\nB. ", "\n  b) ").replace("ANSWER", "Answer"),
        BANK.replace("ANSWER: B", "ANSWER:B. Velocity").encode("utf-16"),
        f"Quiz 3\n\n{BANK}",
    ],
)
def test_a_bank_reads_the_same_however_it_was_typed(aiken, text):
    imported = aiken(text)

    assert (keyed(imported), imported.skipped) == (QUESTIONS, [])


def test_a_question_or_an_option_keeps_all_its_lines_and_may_have_several_keys(aiken):
    note = aiken("Given x = 2,\nwhich hold?\nA. x is\neven\nB. x > 2\nC. x < 3\nANSWER: A, C").note

    assert (note.question, note.kind) == ("Given x = 2,\\\nwhich hold?", "multi")
    assert [option.text for option in note.options if option.right] == ["x is\\\neven", "x < 3"]


@pytest.mark.parametrize(
    "broken", ["Why?\nA. a\nB. b\n", "Why?\nA. a\nB. b\nANSWER: C\n", "Why?\nA. a\nANSWER: A\n"]
)
def test_a_broken_question_is_named_and_takes_no_other_with_it(aiken, broken):
    imported = aiken(broken + BANK)

    assert keyed(imported) == QUESTIONS
    assert [loss.where for loss in imported.skipped] == ["question 1, line 1"]


def test_the_key_counts_by_position(aiken):
    imported = aiken("Which?\nA. one\nC. two\nB. three\nANSWER: B\n")

    assert (keyed(imported), imported.lost("by position")) == ([("Which?", ["two"])], True)


def test_an_export_holds_what_moodle_reads_rightly_and_lists_the_rest(learner):
    options = "- [ ] a < b\n- [x] $x^2$\n\n"
    stems = ["Is *it* so?", "E. coli?", "Two\n\nlines?", "H<sub>2</sub>?"]
    deck = "".join(f"## {stem}\n{options}" for stem in stems) + "## Plain\n> card\n"
    text, losses = send_out(learner, "out.aiken.txt", deck)

    assert text == "Is it so?\nA. a < b\nB. \\(x^2\\)\nANSWER: B\n\n"
    assert ["one plain line" in loss for loss in losses] == [True] * 4
    assert keyed(bring_in(learner, "back.txt", text)) == [("Is it so?", ["$x^2$"])]
