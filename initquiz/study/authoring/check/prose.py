"""What would not show as its author meant: macros, media, and syntax in the wrong place."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from initquiz.cards.answers import answer_types
from initquiz.cards.kinds import find_kind
from initquiz.cards.placeholders import all_texts, written_placeholders
from initquiz.deck.blocks import Block
from initquiz.deck.files import file_inside
from initquiz.deck.inline import find_gaps, masked, math_spans
from initquiz.deck.masks import split_address
from initquiz.deck.media import is_web_address, picture_inside, sound_inside
from initquiz.deck.model import Deck, Note, Topic
from initquiz.deck.settings import NOTE_KEYS
from initquiz.errors import Place, Problem
from initquiz.language import tr
from initquiz.prose.inspection import images, sounds_in, unknown_macros, unreadable_math
from initquiz.study.authoring.check.variants import FieldVariants

# A note with none of these can have no such fault, which spares most notes the search.
# Each starts with a single character, which lets the search skip ahead.
_WORTH_A_LOOK = re.compile(r"\\|@|\{|\}|\$|\]\(|!\[|\[\[|```|~~~|'''|vary |trap |symbol ")
_SETTINGS = re.compile(rf"<!--\s*(?:{'|'.join(NOTE_KEYS)})\s*:")
_LIKE_A_QUIZ_FENCE = re.compile(r"^[ \t]*(?:```|~~~|''')[ {.]*q[uiz]{2,5}\b", re.MULTILINE | re.I)
_FENCE_ONLY_LINE = re.compile(r"^[ \t]*(?:vary|trap|symbol) [^:\n]{1,80}:", re.MULTILINE)
_MATH_IN_BRACKETS = re.compile(r"(?<!\\)\\\(.{1,200}?\\\)")
# With a comma, it is more likely a matrix.
_GAP_IN_MATH = re.compile(r"\[\[[^\[\],]+\]\]")
_IMAGE_WITH_A_VALUE = re.compile(r"\]\([^\s()]{0,200}@\{")
_MOST_IMAGES = 10
_LIKE_A_PLACEHOLDER = re.compile(r"@\{[^\W\d]\w*(?::[^{}]*)?\}")


def note_prose_problems(
    deck: Deck, note: Note, block: Block, *, fills_values: bool
) -> Iterator[Problem]:
    if not (_WORTH_A_LOOK.search(block.source) or "<!--" in note.question):
        return
    texts = list(all_texts(note))
    yield from _rendering_problems(deck, texts, note.place.file, block)
    found = list(_false_gaps(note))
    if not fills_values:
        remedy = tr("Values need a quiz fence in their note. To mean the characters, write \\@{{.")
        found += [(written, remedy) for written in _placeholders(texts)[:1]]
    units = (line.value for line in note.fence if line.keyword == "unit")
    found += [
        (unit, tr("Write a unit as plain text, as in m/s².")) for unit in units if _is_tex(unit)
    ]
    for written, remedy in found:
        message = tr("'{text}' is shown as it is written.", text=" ".join(written.split()))
        yield Problem(Place(note.place.file, block.line_of(written)), message, remedy, "warning")
    yield from _unread_logic(note, block)


def topic_prose_problems(deck: Deck, topic: Topic, block: Block) -> Iterator[Problem]:
    texts = [topic.title, topic.lesson]
    texts += [text for trap in topic.traps for text in (trap.title, trap.feedback)]
    yield from _rendering_problems(deck, texts, topic.place.file, block)
    for written in _placeholders([topic.lesson])[:1]:
        message = tr("'{text}' is shown as it is written.", text=written)
        place = topic.place._replace(line=block.line_of(written))
        yield Problem(place, message, tr("A lesson has no values to put in."), "warning")


def _rendering_problems(
    deck: Deck, texts: Iterable[str], file: str, block: Block
) -> Iterator[Problem]:
    for text in texts:
        for macro in unknown_macros(text):
            message = tr("The macro {macro} is unknown, and is shown as written.", macro=macro)
            remedy = tr("Check its spelling, or write it another way.")
            yield Problem(Place(file, block.line_of(macro)), message, remedy, "warning")
        for source in unreadable_math(text):
            message = tr("This math cannot be read, and is shown as written.")
            remedy = tr("Check that its braces pair up, and that each macro has its arguments.")
            line = block.line_of(source.partition("\n")[0])
            yield Problem(Place(file, line), message, remedy, "warning")
        for written in _math_in_brackets(text)[:1]:
            message = tr("'{text}' is not shown as math.", text=written)
            remedy = tr("Write {usage}.", usage=f"${written[2:-2].strip()}$")
            yield Problem(Place(file, block.line_of(written)), message, remedy, "warning")
        for _, path in images(text):
            if "@{" not in path and _is_missing(deck, path):
                yield _image_problem(deck, path, _place_of(path, file, block))
        for path in sounds_in(text):
            if "@{" not in path and not sound_inside(deck.folder, path):
                message = tr("'{path}' is not a sound in the deck's folder.", path=path)
                remedy = tr("Put it there, or correct its path.")
                yield Problem(_place_of(path, file, block), message, remedy, "warning")


def _place_of(path: str, file: str, block: Block) -> Place:
    return Place(file, max(block.line_of(written) for written in (path, quote(path))))


def drawn_image_problems(variants: FieldVariants, block: Block) -> Iterator[Problem]:
    """For the images whose path has a placeholder in it."""
    if not (drawn := _IMAGE_WITH_A_VALUE.search(block.source)):
        return
    deck, place = (
        variants.whole.deck,
        variants.whole.note.place._replace(line=block.line_of(drawn[0])),
    )
    texts = {f"{q.asked_markdown}\n\n{q.solution_markdown}" for q in variants.questions}
    paths = {split_address(address)[0] for text in texts for _, address in images(text)}
    missing = {path for path in paths if _is_missing(deck, path)}
    yield from (_image_problem(deck, path, place) for path in sorted(missing)[:_MOST_IMAGES])


def _is_missing(deck: Deck, path: str) -> bool:
    return not (
        is_web_address(path) or path.startswith("data:") or picture_inside(deck.folder, path)
    )


def _image_problem(deck: Deck, path: str, place: Place) -> Problem:
    if file_inside(deck.folder, path):
        message = tr("'{path}' is not a picture, so it is never shown or exported.", path=path)
        return Problem(place, message, tr("Use a PNG, JPEG or SVG file."), "warning")
    message = tr("The image '{path}' is not in the deck's folder.", path=path)
    return Problem(place, message, tr("Put it there, or correct its path."))


def _math_in_brackets(text: str) -> list[str]:
    """LaTeX's other way to write math, outside code. Markdown takes it for escaped brackets."""
    marked = list(_MATH_IN_BRACKETS.finditer(text))
    prose = masked(text.replace("\\(", " (")) if marked else ""
    return [match[0] for match in marked if prose[match.start() + 1] == "("]


def _is_tex(text: str) -> bool:
    return "\\" in text or any(math_spans(text))


def _placeholders(texts: Iterable[str]) -> list[str]:
    """Those in prose or math. In code, @{…} is more likely PowerShell or Git."""
    written = (w for text in texts for w in written_placeholders(masked(text, keep_math=True)))
    return list(filter(_LIKE_A_PLACEHOLDER.fullmatch, written))


def _false_gaps(note: Note) -> Iterator[tuple[str, str]]:
    """Each text that looks like a gap and is none, with a remedy."""
    # Without an answer or with an unknown kind, the note's error already points to the gaps.
    if note.kind != "cloze" and find_kind(note.kind) and (note.quote or note.kind != "basic"):
        for gap in list(find_gaps(note.question))[:1]:
            remedy = tr("For a gap, set 'kind: cloze'. To mean the brackets, write \\[[.")
            yield note.question[gap.start : gap.end], remedy
    if note.kind == "cloze":
        for gap in list(find_gaps(note.quote))[:1]:
            yield note.quote[gap.start : gap.end], tr("Gaps count only in the question.")
        for start, end in math_spans(note.question):
            for gap_in_math in _GAP_IN_MATH.finditer(note.question, start, end):
                if all(gap.start != gap_in_math.start() for gap in note.gaps):
                    remedy = tr(
                        "In math, a gap needs a number, and a note with no gap outside math."
                    )
                    yield gap_in_math[0], remedy
                    break


def _unread_logic(note: Note, block: Block) -> Iterator[Problem]:
    """Settings and answers that stand in the question, where they have no effect."""
    if settings := _SETTINGS.search(masked(note.question)):
        place = note.place._replace(line=block.line_of(settings[0]))
        remedy = tr("Put them on a line of their own under the heading, and end it with '-->'.")
        yield Problem(place, tr("These settings are not read."), remedy)
    if not any(sign.search(note.question) for sign in (_LIKE_A_QUIZ_FENCE, _FENCE_ONLY_LINE)):
        return
    if answer := re.search(rf"(?m)^[ \t]*(?:{'|'.join(answer_types())}): .*", note.question):
        place = note.place._replace(line=block.line_of(answer[0].strip()))
        remedy = tr("Put it between the unindented lines ```quiz and ```.")
        yield Problem(place, tr("This answer is shown with the question."), remedy)
