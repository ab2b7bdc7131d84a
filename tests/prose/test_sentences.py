import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.prose.markdown import _parser
from initquiz.prose.sentences import sentence_tokens

PIECES = [
    *["a", "b c", " ", "1", "분산", "は", "*a*", "**b c**", "*分*", "$x^2$", "$a*b$", "`x_1`"],
    *["<u>", "</u>", "<MARK>", "<br>", r"\[", r"\]", r"\*", "& ", '"', "2. ", "&amp;", "\u3000"],
]
SIGNS = [*"*`$\\[]()<>!&_~-+#=|:.@", "**", "$$", "@{"]
lines = st.lists(st.sampled_from(PIECES * 3 + SIGNS), max_size=7).map("".join)


def outline(tokens):
    """The parser leaves empty texts where it has taken asterisks out."""
    return [
        (t.type, t.tag, t.nesting, t.content, t.block, t.hidden, outline(t.children or []))
        for t in tokens
        if t.content or t.type != "text"
    ]


@pytest.mark.parametrize(
    "text",
    [
        r"Why is $\sigma^2 = 2/n$ **right** for *ReLU*, and `he_normal` too?",
        r"The capital is <mark>\[…\]</mark> & no other.",
        "**분산**은 x[i] 입니다.",
    ],
)
def test_an_everyday_card_needs_no_parser(text):
    assert outline(sentence_tokens(text)) == outline(_parser().parse(text))


@settings(max_examples=400)
@given(lines)
def test_a_line_is_read_as_the_parser_reads_it_or_is_left_to_it(text):
    tokens = sentence_tokens(text)
    assert tokens is None or outline(tokens) == outline(_parser().parse(text))
