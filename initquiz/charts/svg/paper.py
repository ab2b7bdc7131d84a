"""A sheet in black on white, which is a document of its own."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from initquiz.charts.looks import Look
from initquiz.charts.svg.sheet import WIDTH, Part, Pen, Point, Sheet, coordinate, path_of
from initquiz.prose.spans import Line, as_text, printable

_FONT_SIZE = 11
_WIDTHS: dict[Part, float] = {
    "grid": 0.6, "floor": 0.7, "bar": 0.7, "bin": 0.7, "box": 0.7, "crowd": 0.8, "curve": 1.5,
    "median": 2, "speck": 2.2, "hole": 3.5, "dot": 4.5, "outlier": 5.5,
}  # fmt: skip
_COLOURS: dict[Part, str] = {"grid": "#ddd", "hole": "#fff"}
_GREYS = ("#bbb", "#fff", "#555", "#e4e4e4")
_DASHES = ("", "6 4", "0.1 3.5", "8 4 0.1 4")


class PaperSheet(Sheet):
    def __init__(self) -> None:
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg")
        self._root.attrib |= {"font-family": "sans-serif", "font-size": str(_FONT_SIZE)}
        # Without it, a dark page would show through.
        SubElement(self._root, "rect", width="100%", height="100%", fill="#fff")

    def document(self, height: float, zoom: float) -> str:
        self._root.set("viewBox", f"0 0 {WIDTH} {round(height)}")
        self._root.set("width", str(round(WIDTH * zoom)))
        self._root.set("height", str(round(height * zoom)))
        return tostring(self._root, encoding="unicode")

    def lines(self, lines: Iterable[Sequence[Point]], pen: Pen) -> None:
        if not (path := path_of(lines)):
            return
        fills = {"bar": _GREYS[pen.pattern], "bin": _GREYS[0], "box": _GREYS[-1]}
        looks = {
            "fill": fills.get(pen.part, "none"),
            "stroke": _COLOURS.get(pen.part, "#000"),
            "stroke-width": f"{_WIDTHS.get(pen.part, 1):g}",
            "stroke-linecap": "round",
            "stroke-linejoin": "round",
        }
        if pen.part == "curve" and pen.pattern:
            looks["stroke-dasharray"] = _DASHES[pen.pattern]
        SubElement(self._root, "path", {"d": path} | looks)

    def markers(self, points: Sequence[Point], look: Look) -> None:
        self.dots(points, Pen("dot"))

    def write(self, at: Point, line: Line, anchor: str) -> None:
        place = {"x": coordinate(at[0]), "y": coordinate(at[1] + 0.35 * _FONT_SIZE)}
        is_bold = "bold" in line[0].style.split()
        looks = {"text-anchor": anchor} | ({"font-weight": "bold"} if is_bold else {})
        SubElement(self._root, "text", place | looks).text = printable(as_text(line))
