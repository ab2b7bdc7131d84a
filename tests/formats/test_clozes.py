import pytest

from initquiz.deck.model import Note
from initquiz.formats.html.clozes import cloze_notes, has_clozes

BASE = Note("", "Extra", id="n")


@pytest.mark.parametrize(
    ("html", "question"),
    [
        ("{{c1::a}} {{c1::b}} {{c5::z}}", "[[1: a]] [[1: b]] [[5: z]]"),
        ("{{c1::a::h::i}}", "[[1: a | h::i]]"),
        ("x{{c1::&nbsp;a<br>}}y", "x [[1: a]]\\\ny"),
        ("{{c1::dos}}[sound:a.mp3]", "[[1: dos]] [♪](media/a.mp3)"),
        ("{{c1::12:30}}", "[[1: 12:30]]"),
        ("{{c1::a|b[0]}}", r"[[1: a\|b[0] ]]"),
        ("v[{{c1::i}}]", r"v&#91;[[1: i]]\]"),
        (r"{{c1::\(\frac{1}{r^{2} }\)}} [[x]]", r"[[1: $\frac{1}{r^{2} }$]] \[[x\]]"),
        ("{{c1::<code>a|b</code>}}", "[[1: `a|b`]]"),
    ],
)
def test_clozes_become_numbered_gaps(html, question):
    (note,), cards = cloze_notes(html, BASE)

    assert (note.kind, note.question, note.quote) == ("cloze", question, "Extra")
    assert cards == {int(gap.label): (0, gap.label) for gap in note.gaps}


@pytest.mark.parametrize(
    ("html", "questions"),
    [
        ("{{c1::a {{c2::b}} c}} d", ["<mark>[…]</mark> d", "a <mark>[…]</mark> c d"]),
        ("{{c1,2::x}} {{c2::y::h}}", ["<mark>[…]</mark> y", "<mark>[…]</mark> <mark>[h]</mark>"]),
        (r"\(x = {{c1::2}}\)", ["$x = […]$"]),
        ("<pre>f({{c1::x}})</pre>", ["```\nf([…])\n```"]),
        ("Two: {{c1::<ul><li>a<li>b</ul>}}", ["Two: <mark>[…]</mark>"]),
    ],
)
def test_what_gaps_cannot_say_becomes_a_family(html, questions):
    notes, cards = cloze_notes(html, BASE)

    assert [note.question for note in notes] == questions
    assert [(note.id, note.family) for note in notes] == [(f"n-c{n}", "n") for n in cards]
    assert all("…" not in note.quote and note.quote.endswith("Extra") for note in notes)


def test_a_gap_with_no_card_is_filled_in():
    (note,), cards = cloze_notes("{{c1::a}} {{c2::b}}", BASE, only=[2, 3])

    assert (note.question, list(cards)) == ("a [[2: b]]", [2])


@pytest.mark.parametrize("html", ["{{C1::a}}", "{{c1::a", "{{c1:a}}", "{{c1::" * 5000])
def test_a_look_alike_is_no_cloze(html):
    assert not has_clozes(html)
