"""LaTeX math to a tree."""

import re
from collections.abc import Callable
from typing import NamedTuple

from initquiz.prose.math import symbols, words
from initquiz.prose.math.packages import in_standard_latex
from initquiz.prose.math.reader import END, Reader
from initquiz.prose.math.rows import RowBuilder
from initquiz.prose.math.text_mode import TEXT_MACRO, with_math_outside_words
from initquiz.prose.math.tree import (
    MAX_DEPTH,
    NOTHING,
    Atom,
    Binomial,
    Fenced,
    Fraction,
    Grid,
    Labelled,
    Layout,
    MalformedError,
    Role,
    Root,
    Row,
    in_brackets,
)

_NUMBER = re.compile(r"(?:[1-9][0-9]{0,2}(?:(?:,|\{,\})[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?")
_SCRIPT_LETTER = re.compile(r"\\math(?:cal|scr)[ {]*([A-Za-z])")
_ROW_SPACING = re.compile(r"\[ ?-?[0-9.]+ ?[a-z]{2} ?\]")
_ROW_ENDS = frozenset([END, "}", "&", r"\\", r"\end", r"\right"])
_INFIX: dict[str, Callable[[Row, Row], Fraction | Binomial]] = {
    r"\over": Fraction,
    r"\choose": Binomial,
}
_INVISIBLE = re.compile(
    r"[bB]igg?[lrm]?|middle|(display|text|script|scriptscript)style|(no)?limits|!|/|nonumber|notag"
    r"|hline|rm|it|sf|tt|cal|tiny|small|[lL]arge|(math)?strut|allowbreak"
)
_ENVIRONMENTS = {
    **dict.fromkeys(["matrix", "smallmatrix", "array"], ("", Layout.MATRIX, "")),
    "pmatrix": ("(", Layout.MATRIX, ")"),
    "bmatrix": ("[", Layout.MATRIX, "]"),
    "Bmatrix": ("{", Layout.MATRIX, "}"),
    "vmatrix": ("|", Layout.MATRIX, "|"),
    "Vmatrix": ("‖", Layout.MATRIX, "‖"),
    **dict.fromkeys(["cases", "dcases"], ("{", Layout.CASES, "")),
    **dict.fromkeys(["aligned", "align", "split", "eqnarray"], ("", Layout.ALIGNED, "")),
    **dict.fromkeys(["gathered", "gather", "equation", "multline"], ("", Layout.LINES, "")),
}
_FENCES = {"ket": "|⟩", "bra": "⟨|", "braket": "⟨⟩", "boxed": "[]"}
_ARROWS = {"xrightarrow": "→", "xleftarrow": "←", "xrightleftharpoons": "⇌"}


class Parsed(NamedTuple):
    row: Row
    unknown_macros: tuple[str, ...]


def parse(source: str) -> Parsed:
    parser = _Parser(with_math_outside_words(in_standard_latex(source)))
    row = parser.lines()
    parser.reader.expect(END)
    return Parsed(row, tuple(parser.unknown_macros))


class _Parser:
    def __init__(self, source: str) -> None:
        self.reader = Reader(source)
        # A beside ℬ would look like two kinds of thing.
        self._has_script = all(map(symbols.has_script_form, _SCRIPT_LETTER.findall(source)))
        self.unknown_macros: list[str] = []
        self._depth = 0

    def lines(self, layout: Layout = Layout.LINES) -> Row:
        """Cells parted by & and lines parted by two backslashes; most often there is just one."""
        rows = [self._cells(layout)]
        while self.reader.accept(r"\\"):
            self.reader.take_match(_ROW_SPACING)
            rows.append(self._cells(layout))
        if len(rows) > 1 and rows[-1] == ((),):
            rows.pop()
        if len(rows) == 1 and len(rows[0]) == 1:
            return rows[0][0]
        if layout is Layout.LINES and any(len(cells) > 1 for cells in rows):
            layout = Layout.ALIGNED
        return (Grid(tuple(rows), layout),)

    def _cells(self, layout: Layout) -> tuple[Row, ...]:
        cells = [self._row()]
        while self.reader.accept("&"):
            # In "a &= b" the second cell goes on from the first, so its operator has two sides.
            goes_on = layout in (Layout.ALIGNED, Layout.LINES) and len(cells) % 2 == 1
            cells.append(self._row(goes_on=goes_on))
        return tuple(cells)

    def _row(self, *, until: str = END, goes_on: bool = False) -> Row:
        reader, builder = self.reader, RowBuilder()
        top: tuple[str, Row] | None = None
        depth = self._depth
        if goes_on:
            builder.add(NOTHING)
        while (token := reader.peek()) not in _ROW_ENDS and token != until:
            self._depth = depth + builder.open_brackets
            if token in _INFIX and not top:
                top, builder = (reader.take(), builder.row()), RowBuilder()
            elif reader.accept("_"):
                builder.attach(below=self._argument())
            elif reader.accept("^"):
                builder.attach(above=self._argument())
            elif token == "{":
                builder.add_group(self._argument(), next_token=reader.peek())
            elif number := reader.take_match(_NUMBER):
                builder.add(Atom(number.replace("{,}", ","), Role.NUMBER))
            else:
                for node in self._argument():
                    builder.add(node)
        self._depth = depth
        return (_INFIX[top[0]](top[1], builder.row()),) if top else builder.row()

    def _argument(self) -> Row:
        """A group in braces, or one token with whatever it takes."""
        token = self.reader.take()
        self._depth += 1
        if token in _ROW_ENDS or token in ("^", "_") or self._depth > MAX_DEPTH:
            raise MalformedError
        if token == "{":
            row = self.lines()
            self.reader.expect("}")
        elif token.startswith("\\"):
            row = self._macro(token[1:])
        else:
            row = (Atom(" ", Role.SPACE) if token == "~" else symbols.character_atom(token),)
        self._depth -= 1
        return row

    def _optional_argument(self) -> Row:
        if not self.reader.accept("["):
            return ()
        row = self._row(until="]")
        self.reader.expect("]")
        return row

    def _macro(self, name: str) -> Row:
        for read in (self._structure, self._decoration, self._lettering, self._markup):
            if (row := read(name)) is not None:
                return row
        if atom := symbols.macro_atom(name):
            return (atom,)
        self.unknown_macros.append(f"\\{name}")
        arguments = []
        while self.reader.peek() == "{":
            arguments.append(Fenced("{", self._argument(), "}"))
        return (Atom(f"\\{name}", Role.WORD), *arguments)

    def _structure(self, name: str) -> Row | None:
        match name:
            case "frac" | "dfrac" | "tfrac" | "cfrac":
                return (Fraction(self._argument(), self._argument()),)
            case "binom" | "dbinom" | "tbinom":
                return (Binomial(self._argument(), self._argument()),)
            case "sqrt":
                degree = self._optional_argument()
                return (Root(self._argument(), degree),)
            case "left":
                left, body = self._delimiter(), self.lines()
                self.reader.expect(r"\right")
                right = self._delimiter()
                return (Fenced(left, body, right),) if left or right else body
            case "begin":
                return self._environment(self.reader.take_verbatim())
            case "pmod":
                modulus = (Atom("mod ", Role.WORD), *self._argument())
                return (Atom(" ", Role.SPACE), in_brackets(modulus))
            case _ if name in _FENCES:
                return (Fenced(_FENCES[name][0], self._argument(), _FENCES[name][1]),)
        return None

    def _decoration(self, name: str) -> Row | None:
        match name:
            case "overset" | "stackrel":
                return (Labelled(above=self._argument(), body=self._argument()),)
            case "underset":
                return (Labelled(below=self._argument(), body=self._argument()),)
            case "overbrace" | "underbrace":
                return (Labelled(self._argument(), braced=True),)
            case "not":
                negated = self._argument()
                if len(negated) != 1 or not isinstance(negated[0], Atom):
                    raise MalformedError
                return (Atom(symbols.with_mark(negated[0].text, "\u0338"), Role.RELATION),)
            case _ if name in _ARROWS:
                arrow = Atom(_ARROWS[name], Role.RELATION)
                return (Labelled((arrow,), self._optional_argument(), self._argument()),)
            case _ if name in symbols.ACCENTS:
                return words.accented(self._argument(), name)
        return None

    def _lettering(self, name: str) -> Row | None:
        match name:
            case _ if TEXT_MACRO.fullmatch(name):
                return (words.text_atom(self.reader.take_verbatim()),)
            case "ce" | "pu":
                return (words.chemistry(self.reader.take_verbatim()),)
            case "operatorname" | "mathop":
                self.reader.accept("*")
                return words.as_word(self._argument(), Role.FUNCTION)
            case "mathrm" | "mathit" | "mathsf" | "mathtt" | "mathnormal":
                return words.as_word(self._argument())
            case "bf":
                return tuple(words.lettered(node, "bold") for node in self._row())
            case "mathcal" | "mathscr" if not self._has_script:
                return self._argument()
            case _ if name in symbols.ALPHABETS:
                alphabet = symbols.ALPHABETS[name]
                return tuple(words.lettered(node, alphabet) for node in self._argument())
        return None

    def _markup(self, name: str) -> Row | None:
        """Sizes, colours and the like, which a terminal has no use for."""
        match name:
            case "color" | "label" | "vphantom" | "vspace":
                self.reader.take_verbatim()
                return ()
            case "hspace" | "phantom" | "hphantom":
                self.reader.take_verbatim()
                return (Atom(" ", Role.SPACE),)
            case "textcolor" | "href":
                self.reader.take_verbatim()
                return self._argument()
            case "substack" | "mathrel" | "mathbin" | "mathord" | "mathclap" | "smash":
                return self._argument()
            case "tag":
                label = words.text_atom(self.reader.take_verbatim())
                return (Atom("   ", Role.SPACE), in_brackets((label,)))
        return () if _INVISIBLE.fullmatch(name) else None

    def _delimiter(self) -> str:
        token = self.reader.take()
        atom = symbols.macro_atom(token[1:]) if token.startswith("\\") else Atom(token)
        if atom is None or token in _ROW_ENDS:
            raise MalformedError
        return {".": "", "<": "⟨", ">": "⟩"}.get(atom.text, atom.text)

    def _environment(self, name: str) -> Row:
        if name.rstrip("*") not in _ENVIRONMENTS:
            self.unknown_macros.append(f"\\begin{{{name}}}")
        left, layout, right = _ENVIRONMENTS.get(name.rstrip("*"), ("", Layout.MATRIX, ""))
        if name == "array":
            self.reader.take_verbatim()
        body = self.lines(layout)
        self.reader.expect(r"\end")
        if self.reader.take_verbatim() != name:
            raise MalformedError
        return (Fenced(left, body, right),) if left else body
