"""An embedded answer, such as {2:NUMERICAL:=9:0.1}, is a small question in its own spelling."""

import re
from collections.abc import Sequence
from html import escape, unescape

from initquiz.formats.bank.question import (
    FULL,
    BankAnswer,
    BankQuestion,
    Prose,
    read_number,
    refuse_too_many,
)
from initquiz.formats.bank.texts import is_blank
from initquiz.formats.html.markup import plain_text

EMBEDDED = re.compile(
    r"\{(?P<weight>[0-9]{0,5}):(?:(?P<words>SHORTANSWER|SA|MW)(?P<case>_?C)?|(?P<number>NUMERICAL|NM)"
    r"|(?:MULTICHOICE|MC|(?P<many>MULTIRESPONSE|MR))_?[VH]?(?P<shuffle>S)?):"
    r"(?P<alternatives>(?>\\\}|(?!\{[0-9]*:[A-Z])[^}])++)\}"
)

# A "#" after "&" belongs to an entity.
_ALTERNATIVE = re.compile(
    r"\s*(?:(?P<full>=)|%(?P<fraction>-?[0-9]+(?:[.,][0-9]*)?)%)?"
    r"(?P<text>(?>\\#|&(?:amp;)?#|[^#])*+)#?(?P<feedback>.*)",
    re.DOTALL,
)
_ENTITY = re.compile(r"&#?\w{1,32};")
# After a backslash or an ampersand, Moodle reads on past the end of a text.
_SYNTAX = re.compile(r"[#~{}]|\A[=%]|[\\&]\Z")
_LIKE_A_GAP = re.compile(r"\{(?=[0-9]*:[A-Z]|#[0-9])")


def read_gap(gap: re.Match[str], whole: Prose) -> BankQuestion:
    """A match of EMBEDDED in `whole`. The question has no text, and its weight as its points."""
    texts = re.split(r"(?<!\\)~", gap["alternatives"])
    refuse_too_many(texts)
    answers = [_read(text, "plain" if gap["words"] else "moodle", whole) for text in texts]
    answers = [answer for answer in answers if not is_blank(answer.text)]
    if gap["number"]:
        answers = list(map(_with_tolerance, answers))
    elif gap["many"]:
        answers = _sharing_the_marks(answers)
    return BankQuestion(
        "numerical" if gap["number"] else "shortanswer" if gap["words"] else "multichoice",
        Prose(),
        tuple(answers),
        points=int(gap["weight"] or 1),
        single=not gap["many"],
        shuffle=bool(gap["shuffle"] or gap["number"] or gap["words"]),
        case_matters=bool(gap["case"]),
    )


def write_gap(question: BankQuestion, weight: int, *, as_menu: bool = False) -> str:
    """Any answer with a share of the marks is written as right."""
    alternatives = []
    for answer in question.answers:
        if question.type == "numerical":
            text = f"{'' if answer.fraction > 0 else '%0%'}{answer.text.text}:{answer.tolerance}"
        else:
            text = _encoded(answer.text.text)
        feedback = f"#{_encoded(answer.feedback.text)}" if answer.feedback.text else ""
        alternatives.append(f"{'=' if answer.fraction > 0 else ''}{text}{feedback}")
    return f"{{{weight}:{_type_name(question, as_menu=as_menu)}:{'~'.join(alternatives)}}}"


def without_false_gaps(html: str) -> str:
    return _LIKE_A_GAP.sub("&#123;", html)


def _type_name(question: BankQuestion, *, as_menu: bool) -> str:
    if question.type == "numerical":
        return "NUMERICAL"
    if question.type == "shortanswer":
        return "SHORTANSWER_C" if question.case_matters else "SHORTANSWER"
    name = "MULTICHOICE" if question.single else "MULTIRESPONSE"
    layout = "V" * (question.single and not as_menu) + "S" * question.shuffle
    return f"{name}_{layout}" if layout else name


def _encoded(text: str) -> str:
    """Moodle decodes entities once, even in HTML, and then drops a backslash before } and #."""
    pieces = _SYNTAX.split(text := re.sub(r"\\(?=[}#])", r"\\\\", text))
    entities = [*(f"&#{ord(character)};" for character in _SYNTAX.findall(text)), ""]
    pairs = zip(pieces, entities, strict=True)
    return "".join(escape(piece, quote=False) + entity for piece, entity in pairs)


def _decoded(text: str) -> str:
    text = _ENTITY.sub(lambda entity: unescape(entity[0]), text.strip().replace("\\~", "~"))
    return re.sub(r"\\([}#])", r"\1", text)


def _read(alternative: str, markup: str, whole: Prose) -> BankAnswer:
    found = _ALTERNATIVE.fullmatch(alternative)
    assert found is not None
    return BankAnswer(
        Prose(_decoded(found["text"]), markup, whole.files),
        FULL if found["full"] else float(read_number(found["fraction"] or "0")),
        Prose(_decoded(found["feedback"]), "html", whole.files),
    )


def _with_tolerance(answer: BankAnswer) -> BankAnswer:
    value, _, tolerance = plain_text(answer.text.text).partition(":")
    return answer._replace(text=Prose(value), tolerance=tolerance)


def _sharing_the_marks(answers: Sequence[BankAnswer]) -> list[BankAnswer]:
    """The keys add up to the whole. Unless fractions are named, a wrong pick cancels a key."""
    total = sum(answer.fraction for answer in answers if answer.fraction > 0) or FULL
    are_named = any(answer.fraction not in (0, FULL) for answer in answers)

    def share(fraction: float) -> float:
        if fraction > 0:
            return FULL * fraction / total
        return fraction if are_named else -FULL * FULL / total

    return [answer._replace(fraction=share(answer.fraction)) for answer in answers]
