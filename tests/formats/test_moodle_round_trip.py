"""What goes out as GIFT or Moodle XML comes back as the same question."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.cards.making import make_cards
from initquiz.cards.pose import pose
from initquiz.deck.blocks import Block
from initquiz.deck.model import Deck, FenceLine, Note, Option, Pair
from initquiz.deck.notes import parse_note
from initquiz.deck.writer import write_note
from initquiz.formats import gift, moodle
from initquiz.formats.bank.exporting import bank_of
from initquiz.formats.bank.rendering import prose_of
from initquiz.formats.format import Export, ReadOptions
from initquiz.prose.escaping import escape
from initquiz.prose.html import to_html
from tests.author import only_field
from tests.formats.moodle_gaps import gaps_in

DECK = Deck("deck", Path(), "Deck")

# All that means something to GIFT, XML, HTML, Markdown or a deck.
PIECES = [*"~=#{}:\\%[]<>&*_|/\"'$-.n한é", "->", "::", "####", "%50%", "[html]", "]]>", "&amp;"]
PIECES += ["T", "//", "a b", "{1:SA:=x}", "{{c1::", "}}"]
PIECES += ["(n)", ":-)", "www."]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
phrases = words.map(escape)
markup = st.sampled_from([r"$\nu_{0} \neq a < b$", "**bold**", "`a->b = {1}`", "x<sub>2</sub>"])
lines = st.one_of(phrases, st.tuples(markup, phrases).map(" x ".join))
texts = st.lists(lines, min_size=1, max_size=2).map("\n\n".join)
numbers = st.decimals(-(10**6), 10**6, places=3).map(str)


def distinct(strategy):
    return st.lists(strategy, min_size=3, max_size=5, unique_by=lambda t: t.replace("$", ""))


@st.composite
def notes(draw, kinds):
    kind = draw(st.sampled_from(kinds))
    note = Note(draw(texts), draw(texts), kind, id="a-note", tags=("a", "b c"))
    if kind in ("choice", "multi"):
        keys = 1 if kind == "choice" else draw(st.integers(1, 3))
        options = [
            Option(text, index < keys, draw(st.just("") | lines))
            for index, text in enumerate(draw(distinct(lines)))
        ]
        return note._replace(options=tuple(draw(st.permutations(options))))
    if kind == "match":
        pairs = map(Pair, [*draw(distinct(lines))[:2], ""], draw(distinct(phrases)))
        return note._replace(pairs=tuple(pairs))
    if kind == "order":
        return note._replace(sequence=tuple(draw(distinct(lines))))
    if kind == "cloze":
        # A gap that ends in a backslash comes back as a plain note.
        answers = draw(distinct(phrases.filter(lambda text: not text.endswith("\\"))))
        gaps = (text.replace("|", "\\|") for text in answers)
        question = " and ".join(f"[[{n}: {gap} ]]" for n, gap in enumerate(gaps, 1))
        return note._replace(question=f"{note.question} x {question}")
    if kind == "text":
        key = draw(words).replace("|", "\\|")
        return note._replace(fence=(FenceLine("text", "", key),))
    if kind == "number":
        key = f"{draw(numbers)} +- {draw(numbers).lstrip('-')}"
        return note._replace(fence=(FenceLine("number", "", key),))
    return note


def cards_of(note):
    problems = []
    written = parse_note(Block(False, 1, write_note(note).strip()), "deck.md", problems)
    cards = make_cards(DECK, written._replace(topic=note.topic), problems)
    assert problems == []
    return cards


def as_seen(card):
    """All that a learner can see of a card, and what it takes for an answer."""
    asked = only_field(card, seed=0)
    note, shape = card.note, asked.shape
    answer = shape.in_place if note.gaps else shape.answer
    shown = [asked.prompt, asked.explanation, answer, *note.sequence]
    shown += [text for option in note.options for text in (option.text, option.feedback)]
    shown += [text for pair in note.pairs for text in pair]
    margin = shape.tolerance.margin(shape.value) if note.kind == "number" else None
    return note.kind, note.id, note.tags, margin, [to_html(text, math="tex") for text in shown]


def round_trip(format_, note, may_lose=()):
    with TemporaryDirectory() as folder:
        path = Path(folder) / "bank"
        options = ReadOptions(lambda _: 0, "utf-8")
        losses = format_.write(Export(DECK, iter([cards_of(note)]), 1), path)
        with format_.read(path, options) as source:
            (entry,) = source.entries
        assert [x for x in losses + source.losses if not x.reason.startswith(may_lose)] == []
    return [card for note in entry.notes for card in cards_of(note)]


EVERYWHERE = ["basic", "choice", "multi", "match", "text", "number"]
CASES = [(gift.FORMAT, EVERYWHERE), (moodle.FORMAT, [*EVERYWHERE, "order", "cloze"])]


@pytest.mark.parametrize(("format_", "kinds"), CASES, ids=["gift", "xml"])
@given(data=st.data())
def test_a_note_comes_back_as_it_went_out(format_, kinds, data):
    note = data.draw(notes(kinds))

    assert list(map(as_seen, round_trip(format_, note))) == list(map(as_seen, cards_of(note)))


@st.composite
def problems(draw):
    drawn = draw(
        st.lists(
            notes(["choice", "multi", "match", "order", "text", "number"]), min_size=1, max_size=3
        )
    )
    points = st.sampled_from([0.5, 1, 3])
    parts = tuple(p._replace(id="", tags=(), quote="", points=draw(points)) for p in drawn)
    note = Note(draw(texts), kind="parts", id="a-note", parts=parts)
    return note._replace(points=note.implied_points)


def parts_as_seen(card):
    def seen(field):
        note = field.card.note
        shown = [field.prompt, field.shape.answer, *note.sequence]
        shown += [text for option in note.options for text in (option.text, option.feedback)]
        shown += [text for pair in note.pairs for text in pair]
        return note.kind, field.points, [to_html(text, math="tex") for text in shown]

    question = pose(card, 0)
    return to_html(question.stem, math="tex"), list(map(seen, question.fields))


def fits_a_menu(note):
    return not any(set("$*`<") & set(step) for part in note.parts for step in part.sequence)


@given(problems().filter(fits_a_menu))
def test_a_problem_comes_back_as_it_went_out(note):
    (back,) = round_trip(moodle.FORMAT, note, may_lose="Gaps have whole weights")

    assert parts_as_seen(back) == parts_as_seen(*cards_of(note))


@given(
    st.lists(lines, min_size=3, max_size=3, unique_by=lambda t: t.replace("$", "")), lines, words
)
def test_moodle_finds_in_a_gap_just_what_was_put_there(offered, feedback, key):
    options = tuple(Option(text, n == 1, feedback) for n, text in enumerate(offered))
    typed = Note(feedback, kind="text", fence=(FenceLine("text", "", key.replace("|", "\\|")),))
    note = Note(feedback, kind="parts", parts=(Note("Q", kind="choice", options=options), typed))
    export = Export(DECK, iter([cards_of(note._replace(points=2))]), 1)
    (question,) = bank_of(export, ["cloze"], [])

    picked, (_, _, [accepted]) = gaps_in(question.text.text)

    def html(markdown):
        return prose_of(markdown, Path(), print).text

    assert picked.answers == [(n == 1, html(o), html(feedback)) for n, o in enumerate(offered)]
    assert accepted.text == key.replace("*", r"\*")
