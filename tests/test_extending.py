"""A kind of card, an experiment and a file format are each one new file, and work everywhere."""

import sys

import pytest

from initquiz import formats
from initquiz.cards import kinds
from initquiz.lab import catalogue, experiments
from tests.learner import run, run_json

TRUE_FALSE = """
from initquiz.cards.card import Kind
from initquiz.cards.kinds.basic import validate
from initquiz.cards.shapes import Choice, Pick

def ask(variant):
    holds = variant.card.note.quote == "true"
    options = Choice("True", holds), Choice("False", not holds)
    return variant.question(Pick(options, many=False), explanation="")

KIND = Kind(validate, ask, lambda note, *_: (note.question, note.quote))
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
    path.write_text("".join(f"{q.prompt} :: {q.shape.answer}\\n" for q in asked), encoding="utf-8")
    return []

FORMAT = Format("pairs", (".pairs",), lambda path, options: 0, read, write)
"""
NEW_FILES = [
    (kinds, "true_false", TRUE_FALSE),
    (kinds, "oddone", "from initquiz.cards.kinds.choice import KIND"),
    (kinds, "fraction", "from initquiz.cards.kinds.number import KIND"),
    (experiments, "squares", SQUARES),
    (formats, "pairs", PAIRS),
]
DECK = """
## The sun is a star.
<!-- id: sun; kind: true_false -->
> true

## Which is no tree?
<!-- id: odd; kind: oddone; shuffle: no -->
- [x] cat
- [ ] oak

## What is half of 2?
<!-- id: half; kind: fraction -->
```quiz
number: 2/2
trap doubled: 2*2
demo: squares()
```
> - doubled: That is twice as much.
"""
ALL_RIGHT = "1\n1\n1\n"


@pytest.fixture
def deck(learner, tmp_path, monkeypatch):
    for package, name, source in NEW_FILES:
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.py").write_text(source, encoding="utf-8")
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path / name)])
    catalogue._entry_points.cache_clear()
    yield learner.write_deck(DECK)
    catalogue._entry_points.cache_clear()
    kinds.find_kind.cache_clear()
    for package, name, _ in NEW_FILES:
        sys.modules.pop(f"{package.__name__}.{name}", None)


def test_new_kinds_are_checked_shown_studied_examined_and_printed(deck, tmp_path):
    assert run_json("check", deck) == {"notes": 3, "cards": 3, "problems": []}
    assert run_json("show", deck, "half", "--answer", "4")["verdict"]["trap"] == "doubled"
    assert "3 of 3 right" in run("study", deck, input=ALL_RIGHT).stdout
    assert "3 of 3 points" in run("exam", deck, input=ALL_RIGHT).stdout
    run("print", deck, "--out", tmp_path)
    assert "The sun is a star." in (tmp_path / "paper-1.html").read_text(encoding="utf-8")


def test_new_kinds_go_out_in_every_format_and_come_back(deck, tmp_path):
    extensions = [each.extensions[0] for each in formats.all_formats() if each.write]
    assert ".pairs" in extensions
    for extension in extensions:
        file = tmp_path / f"out{extension}"
        run("export", deck, file)
        cards = 2 if extension == ".aiken" else 3  # Aiken holds no typed answer.
        assert run_json("import", file)["cards"] == cards, extension


def test_a_new_experiment_is_in_the_lab(deck):
    assert "squares" in run_json("lab", "--list")
    assert run_json("lab", "squares")["values"] == {"last": 4}
