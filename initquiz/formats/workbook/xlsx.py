"""How the sheets of an .xlsx file look."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring, iterparse

from initquiz.formats.workbook.dates import is_date_format, shown_date
from initquiz.formats.workbook.looks import Cell, Formatting, with_scripts
from initquiz.formats.workbook.numbers import shown_number

WORKBOOK = "xl/workbook.xml"

# The formats that a file names only by number. Where they vary by country, ISO 8601 stands in.
_BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00",
    12: "# ?/?", 13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 32: "h:mm",
    33: "h:mm:ss", 37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
    **dict.fromkeys([14, *range(27, 32), 36, 50, 51, 54, 57, 58], "yyyy-mm-dd"),
}  # fmt: skip
_SCRIPTS = {"subscript": "sub", "superscript": "sup"}
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")
_DAYS_FROM_1900_TO_1904 = 1462


def read_looks(archive: ZipFile) -> dict[str, Formatting]:
    """By the sheet's name."""
    workbook = fromstring(archive.read(WORKBOOK))
    relations = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    reader = _SheetReader(archive, workbook)
    looks = {}
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        member = "xl/" + target.removeprefix("/").removeprefix("xl/")
        looks[sheet.get("name", "")] = reader.look(member)
    return looks


class _SheetReader:
    def __init__(self, archive: ZipFile, workbook: Element) -> None:
        self._archive = archive
        self._formats = _number_formats(archive)
        strings = enumerate(map(_scripted, _elements(archive, "xl/sharedStrings.xml", "si")))
        self._scripted_strings = {str(index): html for index, html in strings if html}
        systems = {each.get("date1904") for each in workbook.iterfind("{*}workbookPr")}
        self._first_day = _DAYS_FROM_1900_TO_1904 if systems & {"1", "true"} else 0

    def look(self, member: str) -> Formatting:
        look, row = Formatting(), -1
        for element in _elements(self._archive, member, "row", "mergeCell"):
            if reference := element.get("ref"):
                first, _, last = reference.partition(":")
                look.merges.append((_cell(first), _cell(last or first)))
                continue
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element:
                row, column = _cell(cell.attrib["r"]) if cell.get("r") else (row, column + 1)
                if len(cell):
                    self._take(cell, (row, column), look)
        return look

    def _take(self, element: Element, cell: Cell, look: Formatting) -> None:
        look.extend_to(cell)
        parts = {_name(part.tag): part for part in element}
        kind, value = element.get("t", "n"), parts["v"].text if "v" in parts else None
        text = ""
        if "is" in parts:
            text = _scripted(parts["is"])
        elif not value:
            if "f" in parts and kind == "n":
                look.uncomputed.add(cell)
        elif kind == "s":
            text = self._scripted_strings.get(value, "")
        elif kind == "n" and (code := self._formats.get(element.get("s", "0"))):
            if is_date_format(code):
                text = shown_date(float(value), code, self._first_day)
            else:
                text = shown_number(float(value), code)
        if text:
            look.texts[cell] = text


def _number_formats(archive: ZipFile) -> Mapping[str, str]:
    """By the number of a cell's style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = {str(number): code for number, code in _BUILT_IN.items()}
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[each.get("numFmtId", "")] = each.get("formatCode", "")
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): codes.get(style.get("numFmtId", ""), "") for index, style in used}


def _scripted(string: Element) -> str:
    """Its HTML, if part of it is raised or lowered."""
    runs = [(_script(run), run.findtext("{*}t", "")) for run in string if _name(run.tag) == "r"]
    return with_scripts(runs) if any(tag for tag, _ in runs) else ""


def _script(run: Element) -> str:
    alignment = run.find("{*}rPr/{*}vertAlign")
    return "" if alignment is None else _SCRIPTS.get(alignment.get("val", ""), "")


def _elements(archive: ZipFile, member: str, *names: str) -> Iterator[Element]:
    """One at a time, so that the whole tree is never held."""
    if member not in archive.namelist():
        return
    with archive.open(member) as file:
        for _, element in iterparse(file):
            if _name(element.tag) in names:
                yield element
                element.clear()


@cache
def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _cell(reference: str) -> Cell:
    if not (match := _REFERENCE.fullmatch(reference.upper())):
        raise ValueError(reference)
    column = 0
    for letter in match[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1
