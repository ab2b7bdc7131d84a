"""The everyday macros of the physics and siunitx packages, rewritten in standard LaTeX."""

import re

from initquiz.prose.math.tree import MAX_DEPTH, MalformedError

MACRO = re.compile(r"\\(?:([A-Za-z]+)|.)")
_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|\S")
_OPTION = re.compile(r"\s*\[([^\[\]\\]*)\]")
_GROUP_FOLLOWS = re.compile(r"\s*\{")
_BRACKET_FOLLOWS = re.compile(r"\s*[(\[|]")
_POWER_OF_TEN = re.compile(r"(?<=[0-9.])[eE]\+?(-?[0-9]+)")
_UNIT_PART = re.compile(r"\\([A-Za-z]+)\s*|[.~]")

# The number of arguments, and what they go into.
_TEMPLATES = {
    "abs": (1, r"\left|{}\right|"),
    "norm": (1, r"\left\|{}\right\|"),
    "expval": (1, r"\left\langle {}\right\rangle "),
    "pqty": (1, r"\left({}\right)"),
    "bqty": (1, r"\left[{}\right]"),
    "vb": (1, r"\mathbf{{{}}}"),
    "vu": (1, r"\hat{{\mathbf{{{}}}}}"),
    "dd": (0, r"\mathrm{{d}}"),
    "ang": (1, "{}°"),
    **dict.fromkeys(["nicefrac", "sfrac"], (2, r"\frac{{{}}}{{{}}}")),
}
_DIFFERENTIALS = {"dv": "d", "odv": "d", "pdv": r"\partial "}
_UNIT_PAIRS = (
    "pico:p nano:n micro:µ milli:m centi:c deci:d hecto:h kilo:k mega:M giga:G tera:T "
    "metre:m meter:m second:s gram:g kilogram:kg ampere:A kelvin:K mole:mol candela:cd hertz:Hz "
    "newton:N pascal:Pa joule:J watt:W coulomb:C volt:V farad:F ohm:Ω siemens:S weber:Wb tesla:T "
    "henry:H radian:rad litre:L liter:L minute:min hour:h electronvolt:eV degree:° "
    r"degreeCelsius:°C celsius:°C percent:\% per:/ squared:^2 cubed:^3"
)
_UNITS = dict(pair.split(":") for pair in _UNIT_PAIRS.split())
_PREFIXES = list(_UNITS)[: list(_UNITS).index("metre")]
_NAMES = {*_TEMPLATES, *_DIFFERENTIALS, "qty", "SI", "si", "unit", "num"}


def in_standard_latex(source: str) -> str:
    """A source in which such a macro lacks its arguments is left as it is."""
    try:
        return _rewritten(source, 0)
    except MalformedError:
        return source


def argument_at(source: str, position: int) -> tuple[str, int]:
    """The next token, or what is in the braces that come next, and where it ends."""
    depth, start = 0, None
    for token in _TOKEN.finditer(source, position):
        start = token.end() if start is None else start
        depth += (token[0] == "{") - (token[0] == "}")
        if depth < 0:
            break
        if depth == 0:
            return source[start : token.start()] if token[0] == "}" else token[0], token.end()
    raise MalformedError


def _rewritten(source: str, depth: int) -> str:
    if depth > MAX_DEPTH:
        raise MalformedError
    pieces, position = [], 0
    for macro in MACRO.finditer(source):
        if macro[1] in _NAMES and macro.start() >= position:
            call = _Call(source, macro.end(), depth)
            pieces += [source[position : macro.start()], call.expansion(macro[1])]
            position = call.position
    return "".join([*pieces, source[position:]])


class _Call:
    def __init__(self, source: str, position: int, depth: int) -> None:
        self.position = position
        self._source = source
        self._depth = depth

    def expansion(self, name: str) -> str:
        if name in _TEMPLATES:
            count, template = _TEMPLATES[name]
            return template.format(*(self._argument() for _ in range(count)))
        if name in _DIFFERENTIALS:
            return self._derivative(_DIFFERENTIALS[name])
        if name == "qty" and _BRACKET_FOLLOWS.match(self._source, self.position):
            return " "  # It would only size the brackets.
        self._option()
        first = self._argument()
        if name in ("si", "unit"):
            return _unit(first)
        number = _POWER_OF_TEN.sub(r" \\times 10^{\1}", first)
        if name == "num":
            return f"{{{number}}}"
        if name == "qty" and not self._group_follows():
            return rf"\left\{{{first}\right\}}"
        return rf"{{{number}}}\,{_unit(self._argument())}"

    def _derivative(self, d: str) -> str:
        power = f"^{{{order}}}" if (order := self._option()) else ""
        first = self._argument()
        function, variable = (first, self._argument()) if self._group_follows() else ("", first)
        if d != "d" and self._group_follows():
            return rf"\frac{{{d}^2 {function}}}{{{d}{variable}\,{d}{self._argument()}}}"
        return rf"\frac{{{d}{power}{function}}}{{{d}{variable}{power}}}"

    def _argument(self) -> str:
        argument, self.position = argument_at(self._source, self.position)
        return _rewritten(argument, self._depth + 1)

    def _option(self) -> str:
        if not (option := _OPTION.match(self._source, self.position)):
            return ""
        self.position = option.end()
        return option[1]

    def _group_follows(self) -> bool:
        return bool(_GROUP_FOLLOWS.match(self._source, self.position))


def _unit(source: str) -> str:
    def spelled(part: re.Match[str]) -> str:
        if part[1] not in _UNITS:
            return part[0] if part[1] else r"\,"
        is_joined = part[1] in (*_PREFIXES, "per") or part.end() == len(source)
        is_joined = is_joined or source.startswith((r"\per", r"\squared", r"\cubed"), part.end())
        return _UNITS[part[1]] + ("" if is_joined else r"\,")

    return rf"\mathrm{{{_UNIT_PART.sub(spelled, source)}}}"
