import pytest
from textual.events import Paste

from initquiz.study.decks import shelf
from initquiz.study.review.rounds import Round
from initquiz.tui.screens.browse import BrowseScreen
from initquiz.tui.screens.study import StudyScreen
from tests.publishing import course_files, zipped
from tests.tui.driver import running

DECK = "## One?\n> 1\n\n## Two?\n> 2\n"


@pytest.fixture
def own_deck(learner):
    shelf.add_deck(learner.library, learner.write_deck(DECK))
    return learner.deck


async def test_a_card_takes_its_two_texts_and_three_keys_and_can_be_studied_at_once(learner):
    async with running(learner.library) as app:
        await app.type("ㅁ고양이?\r猫\u3000です\rNext")
        assert "1 card added" in app.rows[0]
        await app.press("ctrl+l", "space")
        assert "고양이?" in app.text
        assert "猫\u3000です" in app.text


async def test_the_preview_follows_and_the_draft_survives_escape(learner, own_deck):
    async with running(learner.library) as app:
        await app.type("aone?\r")
        app.app.post_message(Paste("$x^2$\r\n# no heading"))
        await app.settle()
        assert "'deck' has a card with this front" in app.text
        assert "x²" in app.text
        await app.press("escape", "a", "ctrl+t")
        assert "> \\# no heading" in app.text
        await app.type("\r```quiz")
        assert "Line 4: This fence is never closed" in app.text
        await app.press("f8", "escape")
    assert own_deck.read_text() == DECK


async def test_the_editor_starts_a_deck_and_takes_a_card_back(learner):
    async with running(learner.library) as app:
        await app.press("a", "ctrl+d")
        await app.type("Verbs\rser\rto be\r")
        assert app.notices == ["Added 1 card to 'Verbs'."]
        await app.press("ctrl+z")
        assert "│ to be" in app.text
    assert "ser" not in (learner.library.home / "decks/verbs/deck.md").read_text()


async def test_a_review_edits_moves_and_deletes_and_undoes_each(learner, own_deck):
    async with running(learner.library) as app:
        await app.type("\re Or?\r\r")
        assert "One? Or?" in app.text
        await app.press("f6", "enter")
        assert "Two?" in app.text
        await app.press("f8")
        assert not own_deck.read_text()
        for question in ("Two?", "One? Or?", "One?"):
            await app.press("ctrl+z")
            assert question in map(str.strip, app.rows)
        assert "1 of 2" in app.rows[0]
    assert own_deck.read_text() == DECK


async def test_browse_edits_moves_and_deletes_and_undoes_each(learner, own_deck):
    async with running(learner.library, BrowseScreen) as app:
        await app.press("ctrl+d", "ctrl+d", "ctrl+e")
        await app.type("!\r\r")
        assert "▸ One?!" in app.text
        await app.press("f8", "ctrl+a", "f6", "enter")
        assert app.notices == ["Moved 1 card to 'my-cards'."]
        await app.press("ctrl+z", "ctrl+z", "ctrl+z")
    assert own_deck.read_text() == DECK


async def test_a_shipped_card_points_to_the_remark(learner, monkeypatch):
    monkeypatch.setenv("VISUAL", "no-such-editor")
    async with running(learner.library, BrowseScreen) as app:
        await app.press("ctrl+e", "ctrl+o", "f8", "f6")
        (notice,) = app.notices
        assert "f4 in Browse" in notice
        await app.press("f4")
        await app.type("Mine\r")
        await app.press("enter")
        assert "Your remark: Mine" in app.text


async def test_a_file_is_found_by_completion_and_imported(learner, tmp_path, monkeypatch):
    (tmp_path / "my files").mkdir()
    (tmp_path / "my files" / "Words.csv").write_text("front,back\nperro,dog\n")
    (tmp_path / "my files" / "words.bin").write_bytes(b"\0\1")
    monkeypatch.chdir(tmp_path)
    async with running(learner.library) as app:
        await app.press("i", "m", "tab", "enter")
        assert "words.bin" in app.notices[0]
        await app.press("down", "enter")
        assert "Imported 'words': 1 card." in app.text
        assert "It starts with: perro → dog" in app.text
        await app.press("escape")
        assert "Words" in app.text


async def test_the_import_screen_takes_a_packed_deck(learner, tmp_path, monkeypatch):
    zipped(tmp_path / "geo.zip", course_files("geo/"))
    monkeypatch.chdir(tmp_path)
    async with running(learner.library) as app:
        await app.press("i", "g", "enter")
        assert "Added 'geo': 3 cards." in app.text


async def test_undoing_a_paste_that_made_a_field_scroll(learner):
    async with running(learner.library) as app:
        await app.press("a")
        app.app.post_message(Paste("line\n" * 30))
        await app.settle()
        await app.press("ctrl+z")
        assert "│ line" not in app.text


async def test_a_test_opens_no_note_before_it_is_answered(learner, own_deck, monkeypatch):
    monkeypatch.setenv("VISUAL", "no-such-editor")
    round_ = Round(learner.library, learner.shelf(), [learner.round().next_turn().ref], "test")
    async with running(learner.library, lambda: StudyScreen(round_)) as app:
        await app.press("ctrl+e", "ctrl+o")
        assert "Edit the note" not in app.text
        assert "no-such-editor" not in "".join(app.notices)
        await app.press("space", "ctrl+o")
        assert "no-such-editor" in "".join(app.notices)
