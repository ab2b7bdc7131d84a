"""How the sheets of an .ods file look. It keeps each number's text beside its value."""

from collections.abc import Iterator, Mapping
from itertools import product
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse

from initquiz.formats.workbook.looks import MAX_CELLS, Formatting, with_scripts

CONTENT = "content.xml"

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def has_password(archive: ZipFile) -> bool:
    return b"encryption-data" in archive.read("META-INF/manifest.xml")


def read_looks(archive: ZipFile) -> dict[str, Formatting]:
    """By the sheet's name."""
    looks: dict[str, Formatting] = {}
    scripts: dict[str, str] = {}  # "sub", "sup" or nothing, by the name of a style.
    look, row = Formatting(), 0
    with archive.open(CONTENT) as file:
        for _, element in iterparse(file):
            if element.tag == f"{_TABLE}table-row":
                rows = range(row, row + _count(element, "rows-repeated"))
                _take_row(element, rows, scripts, look)
                row = rows.stop
                element.clear()
            elif element.tag == f"{_TABLE}table":
                looks[element.get(f"{_TABLE}name", "")] = look
                look, row = Formatting(), 0
                if sum(each.cells for each in looks.values()) > MAX_CELLS:
                    break
            elif element.tag == f"{_STYLE}style":
                scripts[element.get(f"{_STYLE}name", "")] = _script(element)
    return looks


def _take_row(row: Element, rows: range, scripts: Mapping[str, str], look: Formatting) -> None:
    columns = range(0)
    for cell in row:
        columns = range(columns.stop, columns.stop + _count(cell, "columns-repeated"))
        if not (kind := cell.get(f"{_OFFICE}value-type")):
            continue
        look.extend_to((rows[-1], columns[-1]))
        if look.cells > MAX_CELLS:
            return
        if (height := _count(cell, "rows-spanned")) > 1:
            look.merges.append(((rows[0], columns[0]), (rows[0] + height - 1, columns[0])))
        lines = (_runs(line, "", scripts) for line in cell.findall(f"{_TEXT}p"))
        runs = [run for line in lines for run in [("", "\n"), *line]][1:]
        if any(tag for tag, _ in runs):
            look.texts |= dict.fromkeys(product(rows, columns), with_scripts(runs))
        elif kind != "string" and runs:
            look.texts |= dict.fromkeys(product(rows, columns), "".join(text for _, text in runs))


def _runs(element: Element, tag: str, scripts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    tag = scripts.get(element.get(f"{_TEXT}style-name", "")) or tag
    if text := _SPACES.get(element.tag, element.text):
        yield tag, text
    for child in element:
        yield from _runs(child, tag, scripts)
        if child.tail:
            yield tag, child.tail


def _script(style: Element) -> str:
    """A position is "super", "sub" or a percentage, and then a size."""
    properties = style.find(f"{_STYLE}text-properties")
    position = "" if properties is None else properties.get(f"{_STYLE}text-position", "")
    if not position or position.startswith("0%"):
        return ""
    return "sub" if position.startswith(("sub", "-")) else "sup"


def _count(element: Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
