"""A deck as a table, whose cells hold Markdown."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from initquiz.cards.card import Card
from initquiz.cards.question import Question
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.formats.cells import quoted_line
from initquiz.formats.format import Export, Loss
from initquiz.formats.markdown import paragraphs
from initquiz.formats.variants import variants, varies
from initquiz.language import tr

_COLUMNS = ("Front", "Back", "Tags", "Topic", "Hint", "Note type", "Guid")
_FITS_A_ROW = ("basic", "reversed", "cloze")

_Row = tuple[str, ...]


def write(export: Export, path: Path) -> list[Loss]:
    is_csv = path.suffix.lower() == ".csv"
    separator = "," if is_csv else "\t"
    directives = [
        f"#separator:{'Comma' if is_csv else 'Tab'}",
        "#html:false",
        "#markdown:true",
        f"#tags column:{_COLUMNS.index('Tags') + 1}",
        f"#guid column:{_COLUMNS.index('Guid') + 1}",
        f"#columns:{separator.join(_COLUMNS)}",
    ]
    losses: list[Loss] = []
    # Excel needs the byte order mark, and Anki the quotes round a cell that starts with "#".
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("\N{BYTE ORDER MARK}")  # The codec that would add it is slow.
        file.writelines(f"{line}\r\n" for line in directives)
        for cards in export.notes:
            note = cards[0].note
            try:
                rows = _rows(cards, export.variants)
            except ProblemError as error:
                losses.append(Loss(str(note.place), error.problem.message))
                continue
            for row in rows:
                file.write(quoted_line(row, separator))
            for reason in _left_out(note):
                losses.append(Loss(str(note.place), reason))
    return losses


def _rows(cards: Sequence[Card], count: int) -> list[_Row]:
    first, note = cards[0], cards[0].note
    if note.kind in _FITS_A_ROW and not note.fence:
        return [_row(first, note.question, note.quote, note.hints, note.kind, note.id)]
    rows = []
    for card in cards:
        for number, question in enumerate(variants(card, count), 1):
            card_id = f"{card.id}-v{number}" if varies(card) else card.id
            hints = [hint for field in question.fields for hint in field.hints]
            rows.append(_row(card, _front(question), _back(question), hints, "basic", card_id))
    return rows


def _row(card: Card, front: str, back: str, hints: Sequence[str], kind: str, name: str) -> _Row:
    note, guid = card.note, name and f"{card.deck.id}/{name}"
    tags = _tags(note.tags) if note.tags else ""
    return front, back, tags, note.topic, "\n\n".join(hints), kind, guid


def _front(question: Question) -> str:
    texts = [question.stem]
    for field in question.fields:
        lists = filter(None, [field.rows_to_match, field.options])
        texts += [field.labelled(field.prompt), *map(_bullets, "-*", lists)]
    return paragraphs(*texts)


def _bullets(marker: str, texts: Sequence[str]) -> str:
    return "\n".join(f"{marker} " + text.replace("\n", "\n  ") for text in texts)


def _back(question: Question) -> str:
    texts = [t for f in question.fields for t in (f.labelled(f.shape.answer), f.explanation)]
    for step in question.steps:
        texts += [step.labelled(step.prompt), step.shape.answer, step.explanation]
    return paragraphs(*texts, question.explanation)


def _tags(tags: Sequence[str]) -> str:
    return f"{', '.join(tags)}," if any(" " in tag for tag in tags) else " ".join(tags)


def _left_out(note: Note) -> Iterator[str]:
    if note.is_typed:
        yield tr("Its gaps are revealed, and not typed.")
    if note.kind not in _FITS_A_ROW:
        yield tr("A table cannot grade it or name a mistake, so it became a plain card.")
    if "![" in note.question or "![" in note.quote:
        yield tr("A table cannot hold its image, only the image's name.")
    if (note.fence or note.parts) and _has_figure(note):
        yield tr("A table cannot hold its figure.")


def _has_figure(note: Note) -> bool:
    return any(line.keyword == "figure" for each in (note, *note.parts) for line in each.fence)
