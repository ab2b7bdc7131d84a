"""How each HTML element is written, where decks need something other than markdownify's way."""

import re
import warnings
from collections.abc import Callable
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString
from markdownify import MarkdownConverter

from initquiz.deck.media import is_web_address
from initquiz.formats.html import links, unfinished
from initquiz.formats.html.unfinished import BREAK, Verbatim
from initquiz.formats.stand_ins import Held, without_reserved_entities

MAX_DEPTH = 100

_INLINE = {"a", "b", "code", "em", "i", "img", "mark", "strong", "sub", "sup", "u"}
_PHRASES = {name: name for name in ("b", "strong", "i", "em", "s", "u", "mark", "sub", "sup")}
_PHRASES |= {"del": "s", "strike": "s", "ins": "u", "var": "i", "cite": "i"}
_BLOCKS = {"div", "p", "center", "details", "summary", "figure", "header", "footer", "main"}
_BLOCKS |= {"aside", "section", "article", "dl", "dt", "dd", "form", "fieldset", "address"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_LINE_ENDS = _BLOCKS | {"br", "hr", "ul", "ol", "table", "pre", "blockquote"}
_CONTROLS = {"button", "input", "select", "textarea", "head", "template", "svg", "rp"}
_TABLE_PARTS = ["thead", "tbody", "tfoot", "tr", "td", "th"]


def convert(html: str, held: Held[Verbatim]) -> str:
    """Unfinished Markdown. Raises RecursionError if it is nested too deeply."""
    html = without_reserved_entities(html)
    with warnings.catch_warnings(action="ignore"):
        soup = BeautifulSoup(html.replace("<![", "&lt;!["), "html.parser")
    if _is_too_deep(soup):
        raise RecursionError
    if "<table" in html.lower():
        _undo_layout_tables(soup)
    if "<code" in html.lower():
        _make_code_blocks(soup)
    return str(_Converter(held).convert_soup(soup))


def _is_too_deep(soup: BeautifulSoup) -> bool:
    level: list[Tag] = [soup]
    for _ in range(MAX_DEPTH + 1):
        level = [child for tag in level for child in tag.contents if isinstance(child, Tag)]
        if not level:
            return False
    return True


def _make_code_blocks(soup: BeautifulSoup) -> None:
    """Code of several lines needs a block to keep them apart."""
    for code in soup.find_all("code"):
        has_lines = code.find(["br", "div", "p"]) and len(list(code.stripped_strings)) > 1
        if has_lines or code.find("pre"):
            code.name = "pre"


def _undo_layout_tables(soup: BeautifulSoup) -> None:
    """A table of one row or column, or around blocks, only places things on the screen."""
    for table in soup.find_all("table"):
        rows = table.find_all("tr")
        is_narrow = all(len(row.find_all(["td", "th"], limit=2)) < 2 for row in rows)
        if len(rows) < 2 or is_narrow or table.find(["table", "pre"]):
            for part in [table, *table.find_all(_TABLE_PARTS)]:
                part.name = "div"
        else:
            _drop_spacers(rows)


def _drop_spacers(rows: list[Tag]) -> None:
    """Take out the rows and columns that have nothing in them."""

    def is_empty(element: Tag) -> bool:
        return not element.get_text().strip() and not element.find("img")

    grid = [row.find_all(["td", "th"]) for row in rows if not is_empty(row)]
    spacers = [row for row in rows if is_empty(row)]
    if len({len(cells) for cells in grid}) == 1:
        columns = zip(*grid, strict=True)
        spacers += [cell for column in columns if all(map(is_empty, column)) for cell in column]
    for spacer in spacers:
        spacer.extract()


def _is_mid_line(before: PageElement | None) -> bool:
    if not isinstance(before, Tag) or before.name not in _INLINE:
        return False
    return bool(before.get_text().strip()) and not any(map(_ends_a_line, before.descendants))


def _starts_a_line(element: PageElement) -> bool:
    """Whether a line has just ended, even if in or outside a phrase such as <b>."""
    while element.previous_sibling is None and element.parent and element.parent.name in _PHRASES:
        element = element.parent
    before = element.previous_sibling
    if isinstance(before, NavigableString) and not before.strip():
        before = before.previous_sibling
    while isinstance(before, Tag) and before.name in _PHRASES and before.contents:
        before = before.contents[-1]
    return _ends_a_line(before)


def _ends_a_line(element: PageElement | None) -> bool:
    return isinstance(element, Tag) and element.name in _LINE_ENDS


class _Converter(MarkdownConverter):
    """Its methods are found by name, and are given an element, its text and its parents' tags."""

    def __init__(self, held: Held[Verbatim]) -> None:
        super().__init__(bullets="-", table_infer_header=True)
        self.held = held

    def get_conv_fn(self, tag_name: str) -> Callable[..., str] | None:
        if tag_name in _PHRASES:
            return self._phrase
        if tag_name in _BLOCKS:
            return self._block
        if tag_name in _CONTROLS:
            return lambda *_, **__: ""
        found: Callable[..., str] | None = self._inherited.get_conv_fn(tag_name)
        return found

    @property
    def _inherited(self) -> Any:
        return super()  # Its type stubs leave out most of its methods.

    def process_text(self, el: NavigableString, parent_tags: set[str]) -> str:
        if isinstance(el, PreformattedString):
            return ""
        if "_noformat" in parent_tags:
            text = str(el).replace("\xa0", " ")
            return text if "pre" in parent_tags else text.replace("\n", " ")
        text = unfinished.plain_spaces(re.sub(r"[ \t\r\n]+", " ", el))
        if _starts_a_line(el):
            text = text.lstrip(" ")
        if _ends_a_line(el.next_sibling):
            text = text.rstrip(" ")
        core = text.strip(" ")
        escaped = unfinished.escaped(core, is_mid_line=_is_mid_line(el.previous_sibling))
        return text.replace(core, escaped, 1)

    def _phrase(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if "_noformat" in parent_tags else unfinished.phrase(_PHRASES[el.name], text)

    def _block(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return text.removesuffix("\n") + "\n"
        if "_noformat" in parent_tags:
            return f"{text} "
        text = unfinished.with_breaks(text) if "_inline" not in parent_tags else text.strip()
        if el.name[1:].isdigit():
            text = unfinished.phrase("b", text)  # A heading would start a note of its own.
        edge = BREAK if {"td", "th"} & parent_tags else "\n\n"
        return f"{edge}{text}{edge}"

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags:
            return ("\n" if "pre" in parent_tags else " ") + text
        return BREAK + text

    def convert_hr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{self.held.stand_in(Verbatim('---'))}\n\n"

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags or not text.strip():
            return text
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        code = text.lstrip("\r\n").rstrip()
        return f"\n\n{fence}\n{code}\n{fence}\n\n"

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        item = self._inherited.convert_li(el, unfinished.with_breaks(text), parent_tags)
        # In a deck, a fence must start its line.
        return re.sub(r"\A(\S+) (?=```)", lambda m: f"{m[1]}\n{' ' * len(m[0])}", item)

    def convert_list(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n{text.strip()}\n" if "li" in parent_tags else f"\n\n{text.strip()}\n\n"

    convert_ul = convert_ol = convert_list

    def convert_blockquote(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        quote = self._inherited.convert_blockquote(el, unfinished.with_breaks(text), parent_tags)
        return f"\n{quote}"

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        text = unfinished.with_pieces(text, self.held)  # A bar in math needs its escape too.
        lines = filter(None, map(str.strip, re.split(f"[\n{BREAK}]", text)))
        cell = "<br>".join(lines).replace("|", "\\|")
        return str(self._inherited.convert_td(el, cell, parent_tags))

    convert_th = convert_td

    def convert_rt(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"({text})" if text.strip() else ""

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        target, words = str(el.get("href", "")), text.strip()
        is_file = target.startswith("@@PLUGINFILE@@")
        if "_noformat" in parent_tags or not words or "\n" in words:
            return text
        if not (is_file or is_web_address(target)) or el.get_text().strip() == target:
            return text
        return text.replace(words, links.link(words, links.address(target)), 1)

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return self.held.stand_in(Verbatim(links.image(el.attrs)))

    def convert_audio(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        holder = el if el.get("src") else el.find(src=True)
        source = str(holder["src"]) if isinstance(holder, Tag) else ""
        return links.sound(links.address(source)) if source else text

    convert_video = convert_audio
