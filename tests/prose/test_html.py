import re
from html.parser import HTMLParser

import pytest

from initquiz.prose.html import to_html


def tags_and_attributes(html):
    found = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.update([tag, *dict(attributes)])
    parser.feed(html)
    return found


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**분산(v)**은 xs[i]", "<p><strong>분산(v)</strong>은 xs[i]</p>"),
        ("<b>x</b> <u>", "<p>&lt;b&gt;x&lt;/b&gt; &lt;u&gt;</p>"),
        ("<MARK>H<sub>2</sub></mark><br>O", "<p><mark>H<sub>2</sub></mark><br />\nO</p>"),
        ("<!-- id: a -->\n分散は\n小さい", "<p>分散は小さい</p>"),
        ("```py\na < b\n```", '<pre><code class="language-py">a &lt; b\n</code></pre>'),
    ],
)
def test_only_the_documented_markup_is_obeyed(text, html):
    assert to_html(text) == html


def test_math_can_stay_tex_for_programs_that_typeset_it():
    assert to_html(r"$a<b$ $$\frac12$$", math="tex") == r"<p>\(a&lt;b\) \[\frac12\]</p>"


def test_math_becomes_mathml():
    html = to_html(r"$$\frac{\sigma}{2} < 1$$")
    assert 'display="block"' in html
    assert "<mfrac><mrow><mi>σ</mi></mrow><mrow><mn>2</mn></mrow></mfrac><mo>&lt;</mo>" in html


@pytest.mark.parametrize("name", ["aligned", "align", "split", "eqnarray*", "gathered", "dcases"])
def test_each_environment_of_rows_becomes_a_table(name):
    html = to_html(rf"$$\begin{{{name}}} a &= 1 \\ b &= 2 \end{{{name}}}$$")
    assert (html.count("<mtr>"), "&amp;" in html) == (2, False)


def test_math_that_cannot_be_converted_stays_readable():
    assert to_html("$a<x^$") == '<p><span class="math">a&lt;x^</span></p>'


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<script>alert(1)</script>}$",
        r"$\text{&#x3c;script&#x3e;}$",
        r"$\href{javascript:alert(1)}{x}$",
        r"$\style{background:url(x)}{x}$",
        r'$\color{red" onclick="x}{x}$',
        r"$\def\a{\a\a}\a$",
        "[x](javascript:alert(1))",
        '<mark onclick="x">a</mark><img src=x>',
    ],
)
def test_a_deck_cannot_inject_markup(text):
    assert not tags_and_attributes(to_html(text)) & {"script", "href", "style", "onclick", "img"}


def test_the_caller_decides_where_an_image_comes_from():
    text = '![a "bell"](<그림 1.png>) ![gone](lost.png)'
    html = to_html(text, image_source={"그림 1.png": "media/1.png"}.get)
    assert html == '<p><img src="media/1.png" alt="a &quot;bell&quot;"> [Image: gone]</p>'


@pytest.mark.parametrize(
    ("math", "spaced"),
    [(r"mg\sin\theta", "mg sin θ"), (r"a\cos^2 x", "a cos2 x"), (r"1 + \ln(x)", "1+ln(x)")],
)
def test_a_function_name_stands_apart_from_its_neighbours(math, spaced):
    assert re.sub("<.*?>", "", to_html(f"${math}$").replace("<mspace", " <")) == spaced


@pytest.mark.parametrize(
    ("math", "shown"),
    [
        ("3{0.7}", "3·0.7"),
        ("{10}{2}^2", "10·22"),
        ("{10}{-2}", "10(−2)"),
        (r"\displaystyle 3{2} \begin{matrix} 3{2} & {-1} \end{matrix}", "3·23·2−1"),
        (r"1 - {-2} \cdot {-3} \times\,{-4}", "1−(−2)·(−3)×(−4)"),
        ("(a){-2} + x{-2}", "(a)(−2)+x(−2)"),
        (r"1/{6 \times 10^{-3}}", "1/(6×10−3)"),
        (r"x = {-2}, \le {-1} + ({-3}) + \frac{1}{-2} + e^{-2}", "x=−2,≤−1+(−3)+1−2+e−2"),
        (r"1{,}000 + 2\frac{1}{2} + m/\mathrm{kg} + 2{x}", "1,000+212+m/kg+2x"),
    ],
)
def test_a_value_in_math_never_runs_into_its_neighbour(math, shown):
    assert re.sub("<[^>]*>", "", to_html(f"${math}$")) == shown


def test_values_stay_apart_in_tex_too_and_arguments_are_left_alone():
    assert to_html("$3{7} + 3{-2}$", math="tex") == r"<p>\(3\cdot{7} + 3{(-2)}\)</p>"
    same = r"\frac1{2} \binom{n}{-1} \frac{\sqrt{2}}{-3} x_{1}^{-2} \sqrt[3]{8} \left({-1}\right)"
    assert to_html(f"${same}$", math="tex") == rf"<p>\({same}\)</p>"
