import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.deck.blocks import Block
from initquiz.deck.merging import merge_texts
from initquiz.deck.notes import parse_note
from initquiz.deck.pieces import pieces_of

DOG, CAT, COW, OWL = (f"## {word}\n> the {word}\n\n" for word in ("dog", "cat", "cow", "owl"))
TOPIC = "# Farm\nA lesson.\n\n"


def merged(base, ours, theirs):
    """Either side may be called ours."""
    sides = [side if isinstance(side, dict) else {"a.md": side} for side in (base, ours, theirs)]
    one, other = merge_texts(*sides), merge_texts(sides[0], sides[2], sides[1])
    assert one.clashes == other.clashes == []
    stripped = [{name: text.strip() for name, text in each.texts.items()} for each in (one, other)]
    assert stripped[0] == stripped[1]
    return stripped[0]


def shouted(note):
    return note.replace("> the", "> THE")


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "result"),
    [
        (DOG + CAT, shouted(DOG) + CAT, DOG + shouted(CAT), shouted(DOG) + shouted(CAT)),
        (DOG + CAT, COW + DOG + CAT, DOG + CAT + OWL, COW + DOG + CAT + OWL),
        (DOG + CAT + COW, CAT + COW, DOG + CAT, CAT),
        (DOG + CAT, CAT, shouted(DOG) + CAT, shouted(DOG) + CAT),
        (DOG + CAT, CAT + DOG, shouted(DOG) + CAT, CAT + shouted(DOG)),
        (DOG, DOG + CAT, DOG + CAT, DOG + CAT),
        (DOG, DOG + TOPIC + COW, DOG + OWL, DOG + OWL + TOPIC + COW),
        (TOPIC + COW, "# Farm\nBetter.\n\n" + COW, TOPIC + OWL, "# Farm\nBetter.\n\n" + OWL),
        ("", DOG + CAT, CAT + COW, DOG + CAT + COW),
        (
            f"---\ndeck: a\ntitle: A\n---\n\n{DOG}",
            f"---\ndeck: a\ntitle: B\n---\n\n{DOG}",
            f"---\ndeck: a\ntitle: A\nlang: en\n---\n\n{DOG}",
            f"---\ndeck: a\ntitle: B\nlang: en\n---\n\n{DOG}",
        ),
    ],
    ids=[
        "two edits",
        "two additions",
        "two deletions",
        "an edit outlives a deletion",
        "a new order",
        "the same addition",
        "a new topic takes in nothing",
        "a lesson",
        "no common past",
        "front matter",
    ],
)
def test_changes_to_different_notes_all_count(base, ours, theirs, result):
    assert merged(base, ours, theirs) == {"a.md": result.strip()}


def test_an_edit_follows_its_note_into_another_file():
    base = {"a.md": TOPIC + DOG + CAT}
    renamed, edited = {"b.md": base["a.md"]}, {"a.md": TOPIC + shouted(DOG) + CAT}
    assert merged(base, renamed, edited) == {"b.md": edited["a.md"].strip()}


@pytest.mark.parametrize(
    ("settings", "tags"),
    [
        ("", ("clash",)),
        ("<!-- id: d -->\n", ("clash",)),
        ("<!-- tags: a; id: d -->\n", ("clash", "a")),
    ],
)
def test_a_true_clash_keeps_both_texts_as_notes_of_their_own(settings, tags):
    sides = ({"a.md": f"## dog\n{settings}> {answer}\n\n{CAT}"} for answer in ("a", "b", "c"))

    texts, clashes = merge_texts(*sides)

    first, second, _ = (parse_note(p.block, "", []) for p in pieces_of(texts["a.md"]).pieces)
    assert (first.quote, second.quote, second.tags, clashes) == ("b", "c", tags, ["dog"])
    assert not settings or (first.id, second.id[:2]) == ("d", "d-")


def test_of_two_titles_one_stays_as_a_comment():
    sides = ({"deck.md": f"---\ntitle: {title}\n---\n"} for title in "ABC")
    assert merge_texts(*sides).texts == {"deck.md": "---\ntitle: B\n# title: C\n---\n"}


NOTES = st.builds(
    "## {}\n{}> {}".format,
    st.sampled_from("pqrs"),
    st.sampled_from(["", "<!-- id: x -->\n"]),
    st.sampled_from("abcd"),
)
BLOCKS = NOTES | st.builds("# {}\n{}".format, st.sampled_from("TU"), st.sampled_from("lm"))
DECKS = st.dictionaries(
    st.sampled_from(["a.md", "b.md"]), st.lists(BLOCKS, max_size=5).map("\n\n".join)
)


def said_in(files):
    blocks: list[Block] = [p.block for text in files.values() for p in pieces_of(text).pieces]
    return {(block.source.split("\n")[0], block.source.split("\n")[-1]) for block in blocks}


@given(DECKS, DECKS, DECKS)
def test_nothing_that_a_side_wrote_is_lost_and_nothing_is_made_up(base, ours, theirs):
    result = said_in(merge_texts(base, ours, theirs).texts)
    assert (said_in(ours) | said_in(theirs)) - said_in(base) <= result
    assert result <= said_in(ours) | said_in(theirs)


@given(DECKS, DECKS)
def test_against_no_change_a_side_comes_out_as_it_is(base, changed):
    assert merge_texts(base, changed, base).texts.items() >= {
        (n, t) for n, t in changed.items() if t
    }
    assert said_in(merge_texts(base, base, changed).texts) == said_in(changed)
