"""Two decks that only have the same name share no history. Two copies of one deck do."""

import pytest

from initquiz.study.decks import shelf
from tests.learner import run

BIO = "## Powerhouse of the cell?\n<!-- id: q1 -->\n> Mitochondrion\n"
CHEM = "## Symbol of gold?\n<!-- id: q1 -->\n> Au\n"


@pytest.mark.parametrize("header", ["", "---\ndeck: notes\n---\n"])
@pytest.mark.parametrize("fate", ["kept", "added", "deleted", "removed", "renamed"])
def test_another_deck_of_the_same_name_starts_afresh(learner, header, fate):
    bio = learner.write_deck(header + BIO, "bio/notes.md")
    learner.study()
    if fate in ("added", "removed"):
        shelf.add_deck(learner.library, bio)
    if fate == "removed":
        shelf.remove_deck(learner.library, "notes")
    if fate == "deleted":
        bio.unlink()
    if fate == "renamed":
        learner.write_deck(f"---\ndeck: bio\n---\n{BIO}", "bio/notes.md")
        learner.shelf()

    chem = learner.write_deck(header + CHEM, "chem/notes.md")

    assert learner.memory().reviews == 0
    assert shelf.add_deck(learner.library, chem).id == "chem-notes"
    learner.study()
    learner.write_deck(
        header + CHEM.replace("gold?\n<!-- id: q1 -->\n> Au", "tin?\n<!-- id: q1 -->\n> Sn"),
        "chem/notes.md",
    )
    assert learner.memory().reviews == 1
    learner.write_deck(header + BIO, "bio/notes.md")
    assert learner.memory().reviews == 1


def test_a_copy_shares_the_history_even_with_a_mended_answer(learner):
    learner.write_deck(BIO, "bio/notes.md")
    learner.study()
    learner.write_deck(BIO.replace("Mitochondrion", "The mitochondrion"), "draft/notes.md")
    assert learner.memory().reviews == 1


def test_the_review_log_of_a_namesake_is_its_own(learner, tmp_path):
    learner.write_deck(BIO, "bio/notes.md")
    learner.study()
    chem = learner.write_deck(CHEM, "chem/notes.md")
    assert "0 reviews" in run("export", chem, tmp_path / "log.csv", "--reviews").stdout


def words(*answers, ids=True):
    notes = (
        f"## Word {n}?\n{f'<!-- id: q{n} -->' * ids}\n> {a}\n\n" for n, a in enumerate(answers)
    )
    return "".join(notes)


def test_lists_in_two_like_languages_are_two_decks(learner):
    learner.write_deck(words("casa", "gato", "perro", "leche", "pan", "huevo"), "es/words.md")
    learner.study()
    learner.write_deck(words("casa", "gato", "cão", "leite", "pão", "ovo"), "pt/words.md")
    assert len(learner.study()) == 6


def test_a_removed_deck_leaves_nothing_to_one_with_its_name_and_its_questions(learner):
    spanish = learner.write_deck(words("perro", "gato", "casa", ids=False), "es/words.md")
    shelf.add_deck(learner.library, spanish)
    learner.study()
    shelf.remove_deck(learner.library, "words")

    learner.write_deck(words("chien", "chat", "maison", ids=False), "fr/words.md")

    assert len(learner.study()) == 3


def test_history_follows_a_renamed_deck_and_not_the_new_one_at_its_old_name(learner):
    notes = learner.write_deck(BIO, "notes.md")
    learner.study()
    learner.deck = notes.rename(notes.with_name("bio.md"))
    notes.write_text(CHEM, encoding="utf-8")

    assert learner.memory().reviews == 1
    learner.deck = notes
    assert learner.memory().reviews == 0
