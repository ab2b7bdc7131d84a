import re
from html import escape, unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.formats.html.markup import markdown_from_html, plain_text
from initquiz.formats.media import lift_images, linked_media
from initquiz.prose.html import to_html


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("plain words", "plain words"),
        ("$5, [[x]] and @{y}", r"\$5, \[[x\]] and \@{y}"),
        ("a &lt;b&gt; &amp;&nbsp;c", r"a \<b> & c"),
        ("a < b", "a < b"),
        ("one<br>- two<br><br>three<br>", "one\\\n\\- two\n\nthree"),
        ("<div>one</div><div><br></div><div>two</div>", "one\n\ntwo"),
        ("<h1>Title</h1>\n text", "**Title**\n\ntext"),
        ("<b>bold </b><i>it</i> <s>no</s>", "**bold** *it* ~~no~~"),
        ("<b>a</b><b>b</b> <b>key:</b>value", "**ab** **key**:value"),
        ("<b>Note:</b>two<ul><li>x</li></ul>", "**Note**:two\n\n- x"),
        ("<ul><li><i>a <b>b</b> </i>c</li></ul>", "- *a **b*** c"),
        ("<i>a <b>b</b> c</i><hr>d", "*a **b** c*\n\n---\n\nd"),
        (r"<b>C:\</b> Go![sound:a.ogg]", r"**C:\\** Go\! [♪](media/a.ogg)"),
        ('<b><a href="https://e.org">x</a></b>y', "**[x](https://e.org)**<!---->y"),
        ("a<b><code>x</code></b>y", "a<!---->**`x`**<!---->y"),
        ("<hr>a<hr>", "a"),
        ("<code>if a:<br>&nbsp; b</code>", "```\nif a:\n  b\n```"),
        ("<ul><li><pre>a</pre></li></ul>", "-\n  ```\n  a\n  ```"),
        ("<b><div>a</div><div>b</div></b>", "**a**\n\n**b**"),
        ('<span style="color: red">H</span><sub>2</sub>O', "H<sub>2</sub>O"),
        ("<style>p { }</style>a<script>if (1<2) x()</script><!-- b -->", "a"),
        ("<ul><li>a<br>b</li><li><b>c</b> - d</li></ul>e", "- a\\\n  b\n- **c** - d\n\ne"),
        ("<ol><li>a<ul><li>b</li></ul></li></ol>", "1. a\n   - b"),
        ("<code>a_b * $c</code>", "`a_b * $c`"),
        ("<pre>if a:<br>  ```<br>## b</pre>", "````\nif a:\n  ```\n## b\n````"),
        ("<table><tr><td>a</td><td>b</td></tr></table>", "a\n\nb"),
        (
            r"<table><tr><td>a|b</td><td>\(|x|\)</td></tr><tr><td>1<br>2</td><td>3</td></tr></table>",
            "| a\\|b | $\\|x\\|$ |\n| --- | --- |\n| 1<br>2 | 3 |",
        ),
        ("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp></ruby>", "漢(かん)"),
        ('<a href="HTTP://example.org">see</a>', "[see](HTTP://example.org)"),
        ('<a href="https://example.org/a_(b)">see</a>', "[see](https://example.org/a_%28b%29)"),
        ('<a href="javascript:x()">see</a><button>Flip</button>', "see"),
        ('<img src="a b.png" alt="A [cat]">', "![A (cat)](media/a%20b.png)"),
        ('<img src="../../x.png">', "![](media/x.png)"),
        ("[sound:a_b.mp3]", "[♪](media/a_b.mp3)"),
        ("hola[sound:a.mp3][sound:b.mp3]", "hola [♪](media/a.mp3) [♪](media/b.mp3)"),
        ('hola<audio src="a.ogg"></audio>', "hola [♪](media/a.ogg)"),
        ('Go!<a href="https://example.org">on</a>', "Go! [on](https://example.org)"),
        ('see<a href="https://example.org">this</a>', "see [this](https://example.org)"),
        (r"\( a_1 * b_2 &lt; c \)", "$a_1 * b_2 < c$"),
        (r"\[a \\[2pt]<br>b\]", r"$$a \\[2pt] b$$"),
        (r"[$]x[/$] [$$]y[/$$] [latex]\alpha[/latex]", r"$x$ $$y$$ $$\alpha$$"),
        ("[latex]What is a prime? % old[/latex]", "What is a prime?"),
        ("[latex]so $a_1$ is[/latex]", "so $a_1$ is"),
        (r"\(x\)2 and \(\$\ \)", r"$x$ 2 and $\$$"),
        (r"<code>\(x\)</code>", r"`\(x\)`"),
        ("<b><pre>a</pre></b> b<pre>c</pre>\n<i> d</i>", "```\na\n```\n\nb\n\n```\nc\n```\n\n*d*"),
        ("if a:<br>&nbsp; &nbsp; b", "if a:\\\n\xa0 \xa0 b"),
        ("<div>if a:</div><div>&nbsp; &nbsp; b</div>", "if a:\n\n&nbsp; \xa0 b"),
        ("$$x$$", r"\$\$x\$\$"),
    ],
)
def test_html_becomes_markdown_that_reads_well(html, markdown):
    assert markdown_from_html(html) == markdown


def test_double_dollars_are_math_when_asked():
    assert markdown_from_html("$$a_1$$ costs $2", dollars=True) == r"$$a_1$$ costs \$2"


@pytest.mark.parametrize("page", ["{}", "<div>{}</div>", "<section>{}</section>"])
@given(st.text("ab1 *_`$<>&#-+.|[]!@{}~=:", max_size=20).filter(lambda text: "[$" not in text))
def test_text_stays_text(page, text):
    shown = to_html(markdown_from_html(page.format(escape(text))))

    assert unescape(re.sub("</?p>", "", shown)).split() == text.split()


words = st.sampled_from(
    [
        *("a", "Note:", "(x)", "é", "注意：", " ", "\n", "- ", "1. ", "#", "_", "!", "[", "$"),
        *("&amp;", "&nbsp;", "<br>", "<hr>", '<img src="a.png">', r"\(x\)"),
    ]
)


def within(tags, content):
    element = st.builds("<{0}>{1}</{0}>".format, st.sampled_from(tags), content)
    return st.lists(words | element, min_size=1, max_size=4).map("".join)


phrases = within(["b", "i", "u", "strong", "em", "sub"], within(["span"], words))


@settings(max_examples=300)
@given(within(["b", "i", "mark", "div", "p"], phrases))
def test_simple_html_looks_the_same_inside_html_that_needs_a_parser(html):
    def shown(html):
        return "".join(to_html(markdown_from_html(html)).split())

    assert shown(f"<section>{html}</section>") == shown(html)


@pytest.mark.parametrize("page", ["{}", "{}<ul><li>x</li></ul>"])
@given(phrases)
def test_emphasis_never_shows_its_marks(page, html):
    assert not re.search(r"\*|&lt;|&gt;", to_html(markdown_from_html(page.format(html))))


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("x<b>_</b>y", "x<strong>_</strong>y"),
        ("<b>(a)</b><i>b</i>", "<strong>(a)</strong><em>b</em>"),
        ("<b>a</b><strong>b</strong>", "<strong>ab</strong>"),
        ("<b>H<sub>2</sub></b>O", "<strong>H<sub>2</sub></strong>O"),
    ],
)
def test_emphasis_may_touch_a_word(html, shown):
    assert to_html(markdown_from_html(html)).strip() == f"<p>{shown}</p>"


@pytest.mark.parametrize(
    "opening",
    ["<blockquote>", "<ul><li>", "<table><td>", "<b>", "<code>", r"\(", "<a ", "<![", "[latex]"],
)
@pytest.mark.parametrize("times", [400, 3000, 20_000])
def test_hostile_nesting_keeps_the_words(opening, times):
    assert "word" in markdown_from_html(opening * times + " > word")


def test_an_embedded_image_becomes_a_file():
    media = {}

    markdown = markdown_from_html(lift_images('<img src="data:image/png;base64,aGk=">', media))

    (name,) = linked_media(markdown)
    assert media[name]().read() == b"hi"


def test_plain_text_keeps_lines_apart():
    assert plain_text("<b>a</b>b<br>c&amp;<div>d</div>") == "ab c& d"
