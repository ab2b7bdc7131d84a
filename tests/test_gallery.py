"""Takes every form of question wherever a card can go."""

import pytest

from initquiz.cards.shapes import Pick, Reveal
from initquiz.tui.screens.study import StudyScreen
from tests.learner import read, run, run_json
from tests.test_manual import GALLERY, examples
from tests.tui.driver import running


@pytest.fixture
def gallery(learner):
    return learner.write_deck("\n".join(example for _, example in examples(GALLERY)))


def keys_for(working):
    if working.is_finished:
        return "\r"
    match shape := working.field.shape:
        case Reveal():
            return " "
        case Pick(several=False):
            return shape.right_response
    typed = shape.right_response
    return f"{typed if working.field.typed else ''.join(filter(str.isdigit, typed))}\r"


async def test_each_note_is_passed_in_the_app(learner, gallery):
    run("settings", "new-per-day", 100)
    learner.library.reload_settings()
    async with running(learner.library, lambda: StudyScreen(learner.round())) as app:
        session = app.app.screen._session
        for _ in range(100):
            if card := session.view.card:
                await app.type(keys_for(card.working))
    notes = {card.note.place for card in read(gallery)[0]}
    assert sum(memory.state == "review" for memory in learner.memories().values()) == len(notes)


def test_a_paper_has_a_key_for_each_question(gallery, tmp_path):
    run("print", gallery, "--questions", 100, "--out", tmp_path / "out")
    paper, key = (
        (tmp_path / "out" / f"{name}-1.html").read_text(encoding="utf-8")
        for name in ("paper", "key")
    )
    assert (paper.count('class="answer"'), "<img" in paper) == (0, True)
    assert key.count('class="solution"') >= paper.count('class="worth"') > 20


@pytest.mark.parametrize("name", ["a.apkg", "a.csv", "a.xml", "a.gift"])
def test_an_export_can_be_imported_and_checks_clean(gallery, tmp_path, name):
    assert run("export", gallery, tmp_path / name, "--variants", 2).exit_code == 0
    imported = run_json("import", tmp_path / name)["path"]
    assert run_json("check", imported)["problems"] == []
