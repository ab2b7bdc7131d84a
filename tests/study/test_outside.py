from initquiz.cards.making import cards_of
from initquiz.deck.reader import read_deck
from initquiz.study.outside import picture_path
from tests.media import PNG


def test_a_pictures_path_starts_at_the_deck_even_in_a_subfolder(tmp_path):
    (tmp_path / "part").mkdir()
    (tmp_path / "part" / "a.md").write_text("## ![](50%2525.png)\n> b\n", encoding="utf-8")
    (tmp_path / "50%25.png").write_bytes(PNG)
    (card,) = cards_of(read_deck(tmp_path))

    assert picture_path(card, "50%25.png") == (tmp_path / "50%25.png").resolve()
