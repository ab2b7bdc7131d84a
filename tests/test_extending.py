"""A kind, an answer type, an experiment and a file format are each one new file."""

import sys

import pytest

from initquiz import formats
from initquiz.cards import answers, kinds
from initquiz.lab import catalogue, experiments
from tests.learner import run, run_json

TRUE_FALSE = """
from initquiz.cards.kind import Kind
from initquiz.cards.kinds.basic import validate
from initquiz.cards.shapes import Pick, PickOption

def ask(variant):
    holds = variant.card.note.quote == "true"
    options = PickOption("True", holds), PickOption("False", not holds)
    return variant.field(Pick(options, many=False), explanation="")

KIND = Kind(validate, ask, lambda note, *_: (note.question, note.quote))
"""
ROMAN = """
from dataclasses import dataclass

from initquiz.cards.kind import AnswerType
from initquiz.cards.logic import AnswerLine, trap_values
from initquiz.cards.typed import Blanks, Typed, WordsBlank
from initquiz.cards.verdict import Mark, UnreadableError
from initquiz.expr.parser import parse

NUMERALS = " I II III IV V VI VII VIII IX X".split(" ")

@dataclass(frozen=True)
class TypedNumeral(Typed):
    right_response: str = ""
    traps: tuple = ()

    guidance = "in Roman numerals"
    marking_advice = "small letters will do"
    answer = property(lambda self: self.right_response)
    trap_responses = property(lambda self: dict(self.traps))
    blanks = property(lambda self: Blanks(((WordsBlank((self.right_response,)),),)))

    def grade(self, response, *, exam):
        if (typed := response.upper()) not in NUMERALS:
            raise UnreadableError("That is no numeral.")
        trap = next((name for name, wrong in self.traps if wrong == typed), "")
        result = "right" if typed == self.right_response else "wrong"
        return Mark(result, typed, trap, value=float(NUMERALS.index(typed)))

def read(line):
    return AnswerLine(parse(line.value.removeprefix("numeral of")))

def ask(variant):
    traps = trap_values(variant.card.logic, variant.values)
    wrong = tuple((rule.name, NUMERALS[int(value)]) for rule, value in traps)
    return TypedNumeral(NUMERALS[int(variant.values["answer"])], wrong)

ANSWER_TYPE = AnswerType(("roman",), read, ask, read_trap=read)
"""
SQUARES = """
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.series import curve

def report(seed):
    return Result(Chart("line", "Squares", (curve("", [0, 1, 4]),)), "They grow.", {}, {"last": 4})

EXPERIMENT = Experiment("Squares", (), report, shown=(report,))
"""
PAIRS = """
from contextlib import nullcontext
from initquiz.deck.model import Note
from initquiz.formats.format import SourceEntry, Format, Source
from initquiz.formats.variants import variants

def read(path, options):
    lines = path.read_text(encoding="utf-8").splitlines()
    return nullcontext(Source([SourceEntry(line, [Note(*line.split(" :: "))]) for line in lines]))

def write(export, path):
    asked = [variants(card, 1)[0] for cards in export.notes for card in cards]
    path.write_text("".join(f"{q.text} :: {q.answer}\\n" for q in asked), encoding="utf-8")
    return []

FORMAT = Format("pairs", (".pairs",), lambda path, options: 0, read, write)
"""
NEW_FILES = [
    (kinds, "true_false", TRUE_FALSE),
    (answers, "roman", ROMAN),
    (experiments, "squares", SQUARES),
    (formats, "pairs", PAIRS),
]
DECK = """
## The sun is a star.
<!-- id: sun; kind: true_false -->
> true

## What is twice @{n}?
<!-- id: twice -->
```quiz
vary n: 4
roman: numeral of 2n
trap halved: numeral of n/2
demo: squares()
```
> - halved: That is half as much.
"""
ALL_RIGHT = "1\nviii\n"


@pytest.fixture
def deck(learner, tmp_path, monkeypatch):
    for package, name, source in NEW_FILES:
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.py").write_text(source, encoding="utf-8")
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path / name)])
    catalogue._entry_points.cache_clear()
    answers.answer_types.cache_clear()
    yield learner.write_deck(DECK)
    catalogue._entry_points.cache_clear()
    kinds.find_kind.cache_clear()
    answers.answer_types.cache_clear()
    for package, name, _ in NEW_FILES:
        sys.modules.pop(f"{package.__name__}.{name}", None)


def test_new_kinds_are_checked_shown_studied_and_examined(deck):
    assert run_json("check", deck) == {"notes": 2, "cards": 2, "problems": []}
    assert run_json("show", deck, "twice", "--answer", "ii")["verdict"]["trap"] == "halved"
    studied = run("study", deck, input="1\n8\nviii\n").stdout
    assert "(in Roman numerals):\n? That is no numeral." in studied
    assert "2 of 2 right" in studied
    assert "2 of 2 points" in run("exam", deck, input=ALL_RIGHT).stdout


def test_a_new_answer_type_is_printed_and_graded_by_moodle(deck, tmp_path):
    run("print", deck, "--out", tmp_path)
    run("export", deck, tmp_path / "out.gift")
    paper, key, gift = (
        (tmp_path / name).read_text(encoding="utf-8")
        for name in ("paper-1.html", "key-1.html", "out.gift")
    )
    assert "in Roman numerals" in paper
    assert all(words in key for words in ("VIII", "small letters will do", "half as much"))
    assert "=VIII" in gift


def test_a_new_answer_type_can_be_a_part_that_others_follow_from(deck, learner):
    parts = ["roman a: numeral of 4", "number: a^2"]
    text = "".join(f"### Next?\n```quiz\n{line}\n```\n" for line in parts)
    problem = learner.write_deck(f"## Stem\n<!-- id: p; kind: parts -->\n{text}", "parts.md")
    assert (
        run_json("show", problem, "p", "--answer", "v", "--answer", "25")["verdict"]["credit"]
        == 0.5
    )


def test_new_kinds_go_out_in_every_format_and_come_back(deck, tmp_path):
    extensions = [each.extensions[0] for each in formats.all_formats() if each.write]
    assert ".pairs" in extensions
    for extension in extensions:
        file = tmp_path / f"out{extension}"
        run("export", deck, file)
        cards = 1 if extension == ".aiken" else 2  # Aiken holds no typed answer.
        assert run_json("import", file)["cards"] == cards, extension


def test_a_new_experiment_is_in_the_lab(deck):
    assert "squares" in run_json("lab", "--list")
    assert run_json("lab", "squares")["values"] == {"last": 4}
