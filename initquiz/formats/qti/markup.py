"""Canvas's HTML, in which math is a picture and files have addresses of their own."""

import re
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import quote, unquote

from initquiz.formats.bank.question import Prose
from initquiz.formats.html.markup import IMAGE_TAG, attributes_of, plain_text

_IN_A_BANK = "@@PLUGINFILE@@/"
_IN_CANVAS = "%24IMS-CC-FILEBASE%24/"
_DISPLAYED, _ON_ITS_OWN_LINE = r"\displaystyle ", "display: block;"

# Code and tags are matched only to be stepped over.
_MATH = re.compile(
    r"<code\b.*?</code>|<[^<>]*>|\\(?P<opening>[(\[])(?P<tex>(?>[^\\]|\\[^)\]])*+)\\[)\]]",
    re.DOTALL,
)
_OWN_FILE = re.compile(f'(?<=="){_IN_A_BANK}([^"]+)')
_ADDRESS = re.compile(r"""(\s(?:src|href)\s*=\s*)(?:"([^"<>]*)"|'([^'<>]*)')""")
_FILE_BASE = re.compile(r"\A\$IMS[-_]CC[-_]FILEBASE\$/")
_MATHML = re.compile(r"<math\b(?:(?!<math\b).)*?</math>", re.DOTALL)
_ITS_TEX = re.compile(r'<annotation encoding="application/x-tex">([^<]*)')
# Canvas keeps a copy of an equation beside its picture, for screen readers.
_SPOKEN = re.compile(r'<span class="hidden-readable"(?:(?!<span\b).)*?</span>', re.DOTALL)


def for_canvas(prose: Prose, store: Callable[[str, bytes], str]) -> str:
    """`store` puts a file into the package, and gives its path there."""

    def address(link: re.Match[str]) -> str:
        name = unquote(link[1])
        return (
            _IN_CANVAS + quote(store(name, prose.files[name])) if name in prose.files else link[0]
        )

    return _MATH.sub(_as_picture, _OWN_FILE.sub(address, prose.text))


def from_canvas(html: str, fetch: Callable[[str], bytes | None]) -> Prose:
    """`fetch` gives the package's file at an address, if it has one."""
    files: dict[str, bytes] = {}

    def address(link: re.Match[str]) -> str:
        target = unescape(link[2] or link[3] or "")
        if re.match("[a-z]+:|//|#", target, re.IGNORECASE):
            return link[0]
        path = _FILE_BASE.sub("", unquote(target.partition("?")[0])).lstrip("/")
        if content := fetch(path):
            files[path.removeprefix("./")] = content
        elif "href" in link[1] and not _FILE_BASE.match(unquote(target)):
            return link[0]  # To a page of the course.
        return f'{link[1]}"{_IN_A_BANK}{quote(path)}"'

    html = _without_wrapper(html)
    html = _MATHML.sub(_from_mathml, IMAGE_TAG.sub(_from_picture, _SPOKEN.sub("", html)))
    return Prose(_ADDRESS.sub(address, html), "html", files)


def _without_wrapper(html: str) -> str:
    """Canvas puts a <div> around a question as it exports it."""
    is_wrapped = html.startswith("<div>") and html.endswith("</div>")
    return html.removeprefix("<div>").removesuffix("</div>") if is_wrapped else html


def _as_picture(math: re.Match[str]) -> str:
    if not math["opening"]:
        return math[0]
    is_displayed = math["opening"] == "["
    tex = _DISPLAYED * is_displayed + plain_text(math["tex"])
    style = f' style="{_ON_ITS_OWN_LINE}"' * is_displayed
    return (
        f'<img class="equation_image" title="{escape(tex)}"'
        f' src="/equation_images/{quote(tex, safe="")}?scale=1" alt="LaTeX: {escape(tex)}"'
        f' data-equation-content="{escape(tex)}" data-ignore-a11y-check=""{style}>'
    )


def _from_picture(image: re.Match[str]) -> str:
    attributes = attributes_of(image[0])
    if "equation_image" not in attributes.get("class", ""):
        return image[0]
    tex = attributes.get("data-equation-content") or attributes.get("title")
    tex = tex or attributes.get("alt", "").removeprefix("LaTeX:")
    if attributes.get("style") == _ON_ITS_OWN_LINE:
        return rf"\[{escape(tex.removeprefix(_DISPLAYED))}\]"
    return rf"\({escape(tex)}\)"


def _from_mathml(math: re.Match[str]) -> str:
    tex = _ITS_TEX.search(math[0])
    return rf"\({tex[1]}\)" if tex else math[0]
