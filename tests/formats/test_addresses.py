import pytest

from initquiz.study.authoring.check.deck import check_deck
from initquiz.study.transfer.exporting import export_deck


@pytest.mark.parametrize("start", ["https://", "HTTP://", "//"])
def test_a_picture_or_a_link_on_the_web_is_no_missing_file(learner, start):
    deck = learner.write_deck(f"## ![a]({start}e.org/a.png)\n> [Hear it]({start}e.org/a.mp3)\n")

    assert check_deck(deck).problems == []
    for name in ("out.apkg", "out.xml"):
        losses = export_deck(learner.library, deck, learner.folder / name, variants=1).losses
        assert [loss for loss in losses if "e.org" in str(loss)] == []
