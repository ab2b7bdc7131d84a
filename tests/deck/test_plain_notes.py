from itertools import product

from initquiz.deck.blocks import Block
from initquiz.deck.model import Topic
from initquiz.deck.notes import is_plain, parse_note

QUESTIONS = ["dog", "C# <!-- id: no -->", "[[gap]] $$"]
SETTINGS = [
    "id: 1a-2",
    "id: a; tags: b::c, b::c, 語",
    "tags: x, id::y",
    "id: a; ",
    "tags: a, id: b",
]
QUOTES = ["perro", " indented", "hint: no", "- hint: yes", "1. hint: a", "> deeper", "```"]


def test_the_short_cut_for_plain_notes_reads_them_as_the_parser_does():
    def read(source):
        problems = []
        return parse_note(Block(False, 3, source), "a.md", problems, topic), problems

    topic = Topic("Pets", tags=("x", "z"))
    each = product(QUESTIONS, SETTINGS, QUOTES)
    sources = ["## {}\n<!-- {} -->\n> {}".format(*parts) for parts in each]

    assert sum(map(is_plain, sources)) > len(sources) / 3
    for source in sources:
        assert not is_plain(f"{source}\n")
        assert read(source) == read(f"{source}\n")
