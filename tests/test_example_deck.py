from pathlib import Path

from initquiz.study.authoring.check.deck import check_deck
from tests.learner import read

MECHANICS = Path(__file__).parent.parent / "content" / "mechanics"


def test_the_mechanics_deck_has_ten_cards_that_check_clean():
    cards, _ = read(MECHANICS)
    assert len(cards) == 10
    assert check_deck(MECHANICS).problems == []
