import pytest

from initquiz.deck.model import Note
from initquiz.formats.bank.rendering import prose_of
from initquiz.formats.gift.syntax import blocks, unescape
from initquiz.formats.html.clozes import cloze_notes
from initquiz.formats.html.markup import markdown_from_html
from initquiz.formats.stand_ins import GAP_HINT, GIFT_ESCAPES, LITERALS, MATH_CUT, MOODLE_GAPS, Held


def test_pieces_come_back_wherever_their_stand_ins_went():
    held = Held(LITERALS)
    one, two = held.stand_in(1), held.stand_in(2)

    assert held.split(f"{two}a{one}{one}") == [2, "a", 1, 1]
    assert held.restored(f"{two}a{one}", lambda number: "x" * number) == "xxax"


def test_a_cleared_text_holds_no_stand_in():
    held = Held(LITERALS)
    own = held.cleared(held.stand_in("piece"))

    assert "piece" not in held.restored(own)


def test_the_stand_ins_of_others_pass_through():
    held, alike, other = Held(LITERALS), Held(LITERALS), Held(MOODLE_GAPS)
    held.stand_in("mine")
    alike.stand_in("first")
    text = alike.stand_in("second") + other.stand_in("gap")

    assert held.restored(text) == text


@pytest.mark.parametrize("page", ["<div>{}</div>", "<section>{}</section>"])
def test_an_entity_cannot_spell_a_stand_in(page):
    html = page.format(r"\(x\) a&#xFDD0;b&#64977;0&#xfdd2 &#xFDD00;")

    assert markdown_from_html(html) == "$x$ ab0 \U000fdd00"


def test_an_answers_own_text_starts_no_hint():
    (note,), _ = cloze_notes(f"{{{{c1::a{GAP_HINT}b}}}}", Note(""))

    assert f"a{GAP_HINT}b" in note.quote


def test_a_gift_files_own_text_is_no_escape():
    (block,) = blocks(rf"a{GIFT_ESCAPES[1]}b\~")

    assert unescape(block.text) == "ab~"


def test_a_decks_own_text_becomes_no_tag(tmp_path):
    assert prose_of(f"a{MATH_CUT}b", tmp_path, print).text == "ab"
