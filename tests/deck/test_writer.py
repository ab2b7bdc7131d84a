from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.deck.files import split_front_matter
from initquiz.deck.model import NOWHERE, Deck, FenceLine, Note, Option, Pair, Topic, Trap
from initquiz.deck.reader import describe_deck, note_blocks
from initquiz.deck.writer import write_front_matter, write_note, write_topic
from tests.author import only_note

PHRASES = st.sampled_from(["a", "C#", "x: y", "$|x|$", "`a|b`", "분산", "[x] b", "1 > 0", "**b**"])
BLOCKS = PHRASES | st.sampled_from(
    ["a\nb", "```\n## c\n\n> d\n```", "$$\nx\n$$", "- a\n- b", "1. a", "> q\n\nb", "a #", "a ##"]
)
PROSE = st.lists(BLOCKS, min_size=1, max_size=3).map("\n\n".join)
WORDS = st.sampled_from(["a", "he-std", "분산"])


def several(items, fewest=2):
    return st.lists(items, min_size=fewest, max_size=3, unique=True).map(tuple)


def notes_of(kind, **parts):
    return st.builds(
        lambda **fields: Note(**fields),  # Or hypothesis would invent the other fields.
        question=PROSE,
        quote=PROSE,
        kind=st.just(kind),
        id=WORDS | st.just(""),
        tags=several(WORDS, 0),
        was=several(WORDS, 0),
        family=WORDS | st.just(""),
        points=st.sampled_from([1.0, 2.5]),
        shuffle=st.booleans(),
        case_matters=st.booleans(),
        hints=several(PHRASES, 0),
        **parts,
    )


OPTIONS = several(st.builds(Option, PHRASES, st.booleans(), PHRASES | st.just(""), st.none()))
FENCE = (
    FenceLine("vary", "a, b", "(1, 2)"),
    FenceLine("number", "", "a"),
    FenceLine("trap", "t", "b"),
)
NOTES = st.one_of(
    notes_of("basic"),
    notes_of("reversed"),
    notes_of("multi", options=OPTIONS),
    notes_of("match", pairs=several(st.builds(Pair, PHRASES | st.just(""), PHRASES))),
    notes_of("order", sequence=several(PHRASES)),
    notes_of("number", fence=st.just(FENCE), traps=st.just((Trap("t", "Title.", "Why."),))),
)


@settings(max_examples=200)
@given(NOTES)
def test_a_written_note_reads_back_the_same(note):
    again = only_note(write_note(note))
    fence = tuple(line._replace(line=0) for line in again.fence)
    assert again._replace(place=NOWHERE, fence=fence) == note


def test_a_plain_card_is_written_as_two_lines():
    assert write_note(Note("Capital of Peru?", "Lima")) == "## Capital of Peru?\n> Lima\n"


def test_a_heading_in_a_question_starts_no_other_note():
    assert only_note(write_note(Note("Q\n\n## Part", "A")))[:2] == ("Q\n\n### Part", "A")


def test_a_written_header_and_topic_read_back_the_same():
    deck = Deck("d", Path("d.md"), "A title: more", "ko", tolerance="2%")
    topic = Topic(
        "T", "A lesson.", id="t", tags=("a",), lab="signal depth=5", traps=(Trap("x", "X.", "Y."),)
    )
    text, topics = split_front_matter(write_front_matter(deck) + write_topic(topic)), []
    assert list(note_blocks(text, "d.md", topics, [])) == []
    assert describe_deck(deck.path, text.front_matter) == deck
    assert topics[0]._replace(place=NOWHERE) == topic


def test_a_bullet_of_the_answer_never_turns_into_a_hint():
    note = only_note(write_note(Note("Words?", "- tip: a\n- Hint: b")))

    assert (note.quote, note.hints) == ("- tip: a\n- Hint\\: b", ())
