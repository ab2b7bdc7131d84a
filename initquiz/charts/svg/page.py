"""A sheet within a web page, whose looks are the classes of data/web/static/charts.css.

Its lines stretch to the page's width. Words and markers only move with them, and keep their size.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement

from initquiz.charts.looks import Look
from initquiz.charts.svg.sheet import WIDTH, Pen, Point, Sheet, coordinate, path_of
from initquiz.prose.spans import Line, printable

_UNITS_IN_AN_EM = 10
_COLOURS = {"math": "violet"}
# In pixels round the point.
_SHAPES = {
    "●": ("solid", "M-3.5,0a3.5,3.5 0 107,0 3.5,3.5 0 10-7,0"),
    "◆": ("solid", "M0-4.8 4.8,0 0,4.8-4.8,0z"),
    "■": ("solid", "M-3.4-3.4h6.8v6.8h-6.8z"),
    "▲": ("solid", "M0-4.8 4.6,3.4h-9.2z"),
    "○": ("open", "M-3,0a3,3 0 106,0 3,3 0 10-6,0"),
    "✗": ("open", "M-3.5-3.5l7,7m0-7-7,7"),
}


class PageSheet(Sheet):
    def __init__(self) -> None:
        self._paths: list[Element] = []
        self._unstretched: list[tuple[Point, Element]] = []

    def picture(self, height: float, label: str) -> Element:
        size = {"width": "100%", "height": f"{coordinate(height / _UNITS_IN_AN_EM)}em"}
        root = Element("svg", classes("plot") | size | {"role": "img", "aria-label": label})
        view = f"0 0 {WIDTH} {coordinate(height)}"
        SubElement(root, "svg", viewBox=view, preserveAspectRatio="none").extend(self._paths)
        for (x, y), element in self._unstretched:
            element.attrib |= {"x": f"{x / WIDTH:.2%}", "y": f"{y / height:.2%}"}
            root.append(element)
        return root

    def lines(self, lines: Iterable[Sequence[Point]], pen: Pen) -> None:
        if pen.part in ("curve", "crowd", "theory"):
            lines = map(_thinned, lines)
        if path := path_of(lines):
            pattern = f"pattern-{pen.pattern}" if pen.pattern else ""
            self._paths.append(Element("path", classes(pen.part, pen.style, pattern), d=path))

    def dots(self, points: Iterable[Point], pen: Pen) -> None:
        if pen.part == "speck":  # Those of a cloud that fall together are drawn once.
            points = ((round(x), round(y)) for x, y in points)
        super().dots(points, pen)

    def markers(self, points: Sequence[Point], look: Look) -> None:
        """Where several fall on one place, their number stands beside it."""
        for (x, y), count in Counter(points).items():
            holder = Element("svg")
            holder.append(marker_for(look))
            self._unstretched.append(((x, y), holder))
            if count > 1:
                self.text((x + 4, y - 6), f"×{count}", "start", look.style)

    def write(self, at: Point, line: Line, anchor: str) -> None:
        (words, style), *rest = line
        text = Element("text", classes(style) | {"text-anchor": anchor})
        text.text = printable(words)
        for words, style in rest:
            SubElement(text, "tspan", classes(style)).text = printable(words)
        self._unstretched.append((at, text))


def classes(*styles: str) -> dict[str, str]:
    """They have a prefix, so that no rule for the rest of the page applies to them."""
    names = [f"chart-{_COLOURS.get(name, name)}" for name in " ".join(styles).split()]
    return {"class": " ".join(names)} if names else {}


def marker_for(look: Look) -> Element:
    kind, path = _SHAPES.get(look.marker, _SHAPES["■"])  # A letter has no shape of its own.
    return Element("path", classes(kind, look.style), d=path)


def _thinned(points: Sequence[Point]) -> list[Point]:
    """Its ends, and the highest and the lowest point within each unit of width."""
    kept = {0, len(points) - 1}
    for _, column in groupby(range(len(points)), lambda place: round(points[place][0])):
        by_height = sorted(column, key=lambda place: points[place][1])
        kept |= {by_height[0], by_height[-1]}
    return [points[place] for place in sorted(kept)]
