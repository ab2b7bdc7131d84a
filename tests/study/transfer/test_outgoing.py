import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.language import set_language
from initquiz.study.transfer import outgoing as module
from initquiz.study.transfer.outgoing import from_files, outgoing
from tests.learner import Learner

BLOCKS = [
    "# Topic\n<!-- tags: t -->\n\nA lesson.",
    "# Other",
    "## Plain?\n> Yes.",
    "## Named?\n<!-- id: a; tags: u, t; family: f -->\n> Yes.",
    "## Hinted?\n<!-- id: b -->\n> Yes.\n> - hint: Think.",
    "## Both ways\n<!-- kind: reversed -->\n> Back",
    "## [[One]] and two\n<!-- kind: cloze -->",
    "## [[One]] and [[two]]\n<!-- kind: cloze -->",
    "## Its id is [[taken]]\n<!-- id: a; kind: cloze -->",
    "## Twice @{n}?\n<!-- id: c -->\n```quiz\nvary n: 1..9\ninteger: 2n\n```",
    "## No answer",
]
files = st.lists(st.sampled_from(BLOCKS), max_size=4).map("\n\n".join)


def told(going):
    notes = [list(cards) for cards in going.notes]
    errors = [problem for problem in going.problems if problem.severity == "error"]
    return going.deck, list(going.topics), errors, notes, going.keys


@settings(max_examples=25)
@given(files, files)
def test_the_index_gives_the_cards_that_the_files_give(first, second):
    with tempfile.TemporaryDirectory() as folder:
        learner = Learner(Path(folder).resolve())
        learner.write_deck(first, "deck/a-long-name.md")
        learner.deck = learner.write_deck(second, "deck/b.md").parent
        learner.shelf()
        with learner.library, outgoing(learner.library, learner.deck) as going:
            assert told(going) == told(from_files(learner.deck))


@pytest.mark.parametrize(("language", "question"), [("en", "Edited?"), ("ko", "번역?")])
def test_a_known_deck_comes_from_the_index_as_it_is_now(learner, monkeypatch, language, question):
    learner.write_deck("## 번역?\n<!-- id: a -->\n> 네.\n", "deck.ko.md")
    learner.write_deck("## First?\n<!-- id: a -->\n> Yes.\n")
    learner.shelf()
    path = learner.write_deck("## Edited?\n<!-- id: a -->\n> Yes.\n")
    monkeypatch.delattr(module, "read_deck")
    set_language(language)

    with outgoing(learner.library, path) as going:
        assert [card.note.question for (card,) in going.notes] == [question]
