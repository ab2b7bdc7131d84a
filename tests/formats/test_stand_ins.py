from initquiz.formats.stand_ins import LITERALS, MOODLE_GAPS, Held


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
