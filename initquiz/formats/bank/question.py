"""A question as Moodle sees it. GIFT and Moodle XML spell it, and QTI is converted to it."""

import math
import re
from collections.abc import Mapping, Sized
from decimal import Decimal
from typing import NamedTuple

from initquiz.errors import Place, ProblemError, UserError
from initquiz.formats.bank.weights import MOST_POINTS
from initquiz.language import tr

FULL = 100.0  # Fractions are percentages.
ANYTHING = "*"
MAX_ANSWERS = 200
MAX_KEYS = 20  # Moodle's least fraction is 5%.
MAX_QUESTIONS = 200_000

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_CONTEXT = re.compile(r"\$\w+\$")


class UnsupportedError(UserError):
    """A question cannot be carried, for the reason given. The others still can."""


class Program(NamedTuple):
    """What a bank comes from or is written for."""

    name: str
    most_keys: float = math.inf  # Of one question.
    most_points: float = math.inf


MOODLE = Program("Moodle", most_keys=MAX_KEYS, most_points=MOST_POINTS)


class Prose(NamedTuple):
    text: str = ""
    markup: str = "html"  # Or plain, markdown, or moodle: HTML in which line ends count.
    files: Mapping[str, bytes] = {}  # By the path that follows @@PLUGINFILE@@/.


class BankAnswer(NamedTuple):
    text: Prose
    fraction: float = 0.0
    feedback: Prose = Prose()
    tolerance: str = "0"
    tolerance_type: str = "nominal"  # Or relative, or geometric.
    shown_as: str = ""  # The format of the values that are computed in its text, such as .2f.
    group: str = ""  # The gaps that it is offered for.

    @property
    def is_right(self) -> bool:
        return self.fraction > FULL - 0.01


class Subquestion(NamedTuple):
    prompt: Prose  # Empty for a distractor.
    answer: Prose


class Unit(NamedTuple):
    name: str
    multiplier: float = 1.0


class Dataset(NamedTuple):
    """A variable of a calculated question."""

    name: str
    items: Mapping[int, str]  # The values that students get, by the number of the variant.
    minimum: str = ""
    maximum: str = ""
    decimals: int = 0


class BankQuestion(NamedTuple):
    type: str  # As Moodle XML names it.
    text: Prose
    answers: tuple[BankAnswer, ...] = ()
    where: str = ""
    name: str = ""
    id: str = ""
    category: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    points: float = 1.0
    general_feedback: Prose = Prose()
    model_answer: Prose = Prose()
    if_right: Prose = Prose()
    if_partly_right: Prose = Prose()
    if_wrong: Prose = Prose()
    hints: tuple[Prose, ...] = ()
    single: bool = True
    shuffle: bool = True
    case_matters: bool = False
    subquestions: tuple[Subquestion, ...] = ()
    units: tuple[Unit, ...] = ()
    unit_is_graded: bool = False
    datasets: tuple[Dataset, ...] = ()
    family: str = ""  # Shared by the variants of one question.
    points_per_weight: float = 1.0  # Of its embedded answers.
    program: Program = MOODLE


def read_number(text: str) -> Decimal:
    """A number as Moodle reads it, where a comma with no point beside it is a decimal mark."""
    digits = "".join(text.split()).replace("−", "-")
    is_decimal_comma = "." not in digits and digits.count(",") == 1
    digits = digits.replace(",", "." if is_decimal_comma else "")
    if not _NUMBER.fullmatch(digits) or abs(number := Decimal(digits)) > Decimal("1e308"):
        raise UnsupportedError(tr("'{text}' is not a number.", text=text.strip()[:40]))
    return number


def read_category(path: str) -> tuple[str, ...]:
    """The names along a path such as `$course$/top/a/b`, in which `//` is a slash."""
    parts = re.findall("(?://|[^/])+", path)
    names = [name for part in parts if (name := " ".join(part.replace("//", "/").split()))]
    if names and _CONTEXT.fullmatch(names[0]):
        del names[0]
    if names[:1] == ["top"]:
        del names[0]
    return tuple(name.removeprefix("Default for ") for name in names)


def write_category(names: tuple[str, ...]) -> str:
    # A space keeps a slash at the edge of a name apart from the one between two names.
    parts = (re.sub("^/|/$", r" \g<0> ", name).replace("/", "//") for name in names)
    return "/".join(["$course$", "top", *parts])


def refuse_too_many(answers: Sized) -> None:
    if len(answers) > MAX_ANSWERS:
        raise UnsupportedError(tr("It has more than {limit} answers.", limit=MAX_ANSWERS))


def refuse_a_larger_bank(number: int, place: Place) -> None:
    if number > MAX_QUESTIONS:
        message = tr("This file has more than {limit:,} questions.", limit=MAX_QUESTIONS)
        raise ProblemError(place, message, tr("Split it."))


def place_of(number: int, line: int) -> str:
    return tr("question {number}, line {line}", number=number, line=line)
