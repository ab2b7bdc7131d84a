import pytest

from initquiz.formats.html.emphasis import Closer, Opener, written

BOLD, END_BOLD, ITALIC, END_ITALIC = Opener("**"), Closer("**"), Opener("*"), Closer("*")


@pytest.mark.parametrize(
    ("tokens", "markdown"),
    [
        (["a ", BOLD, "(b)", END_BOLD, " c"], "a **(b)** c"),
        (["a", BOLD, "b", END_BOLD, "c"], "a**b**c"),
        ([BOLD, "a", END_BOLD, BOLD, "b", END_BOLD], "**ab**"),
        ([BOLD, "a:", END_BOLD, "b"], "**a**:b"),
        (["a", BOLD, "(b)", END_BOLD], "a(**b)**"),
        (["a", BOLD, "_", END_BOLD, "b"], "a<!---->**_**<!---->b"),
        (["a", BOLD, ":", END_BOLD, "b"], "a:b"),
        ([BOLD, "注意：", END_BOLD, "水"], "**注意：**水"),
        ([BOLD, "(a)", END_BOLD, ITALIC, "b", END_ITALIC], "**(a)**<!---->*b*"),
    ],
)
def test_emphasis_is_written_where_markdown_sees_it(tokens, markdown):
    assert written(tokens) == markdown
