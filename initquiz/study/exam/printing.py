"""Prints versions of an exam, each with its key, and one page with the answers of all."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from initquiz.cards.card import Card
from initquiz.cards.making import translate_card
from initquiz.cards.pose import pose
from initquiz.cards.question import Question
from initquiz.cards.seeds import fresh_seed
from initquiz.errors import UserError
from initquiz.formats.figures import with_pictures
from initquiz.formats.printed.checksum import is_unchanged, with_checksum
from initquiz.formats.printed.papers import Cover, PaperVersion, answers_page, key_page, paper_page
from initquiz.formats.printed.tasks import Task
from initquiz.language import current_language, tr, tr_count
from initquiz.study.decks.indexing import location_of
from initquiz.study.decks.shelf import Shelved
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.paper import cards_for
from initquiz.study.exam.printed_pictures import PrintedPictures
from initquiz.study.exam.request import Request
from initquiz.study.exam.selection import DEFAULT_QUESTIONS, Chosen, shortfall, shuffled, variant
from initquiz.study.library import Library
from initquiz.study.output_files import require_replaceable, write_whole
from initquiz.study.progress_bar import Progress


class Order(NamedTuple):
    folder: Path
    request: Request
    versions: int = 1
    instructions: str | None = None  # As Markdown, in place of the usual ones.
    force: bool = False


class Printed(NamedTuple):
    files: list[Path]
    questions: int
    seed: int
    notices: list[str]


def print_papers(
    library: Library, shelved: Shelved, order: Order, progress: Progress | None = None
) -> Printed:
    """Every version has the same cards, with its own numbers."""
    request = order.request
    seed = fresh_seed() if request.seed is None else request.seed
    count = request.questions or (None if request.cards else DEFAULT_QUESTIONS)
    chosen = cards_for(library, [shelved], replace(request, questions=count, self_rated=True), seed)
    if not chosen:
        raise UserError(tr("'{deck}' has no card to print.", deck=shelved.id))
    # Not its id, which the notes.md of two courses may share.
    deck = location_of(library, shelved.deck.path)
    *pages, answers = files = _reserved(order, deck)
    cards, pictures, versions = [each.card for each in chosen], PrintedPictures(), []
    cover = _cover(shelved, order, seed, cards)
    for number, (paper, key) in enumerate(zip(pages[::2], pages[1::2], strict=True), 1):
        questions = _questions(cards, seed, number, in_order=request.in_order)
        questions = [with_pictures(question, pictures.figures) for question in questions]
        tasks = [Task(question, partial(pictures.source, question.card)) for question in questions]
        versions.append(PaperVersion(number, tasks))
        write_whole(paper, with_checksum(paper_page(cover, versions[-1]), deck))
        write_whole(key, with_checksum(key_page(cover, versions[-1]), deck))
        if progress:
            progress(number, order.versions)
    write_whole(answers, with_checksum(answers_page(cover, versions), deck))
    notices = [shortfall(len(chosen), request.questions), _about_siblings(chosen, request)]
    return Printed(files, len(chosen), seed, [*filter(None, notices), *pictures.troubles])


def _cover(shelved: Shelved, order: Order, seed: int, cards: Sequence[Card]) -> Cover:
    about = [
        exam_phrases.questions(len(cards)),
        exam_phrases.worth(sum(card.note.points for card in cards)),
    ]
    if minutes := order.request.minutes:
        about.append(tr("{minutes:g} minutes", minutes=minutes))
    usual = tr(
        "Answer every question. Show your working in the space under it, "
        "and write each result in its box."
    )
    return Cover(
        shelved.deck.title,
        order.request.title or tr("Exam"),
        " · ".join(about),
        usual if order.instructions is None else order.instructions,
        seed,
        exam_phrases.worth,
    )


def _about_siblings(chosen: Sequence[Chosen], request: Request) -> str:
    families = len({each.row.family for each in chosen})
    if families == len(chosen):
        return ""
    if request.cards:
        first = {each.row.family: each.card.id for each in reversed(chosen)}
        later = next(each for each in chosen if first[each.row.family] != each.card.id)
        return tr(
            "'{one}' and '{other}' are siblings, so one may give the other away.",
            one=first[later.row.family],
            other=later.card.id,
        )
    return tr_count(
        len(chosen) - families,
        "{count} question has a sibling here, which may give it away. "
        "--questions {rest} leaves it out.",
        "{count} questions have siblings here, which may give them away. "
        "--questions {rest} leaves them out.",
        rest=families,
    )


def _reserved(order: Order, deck: str) -> list[Path]:
    """Each version's paper and key, and then the answers. All are checked before any is written."""
    if order.folder.exists() and not order.folder.is_dir():
        raise UserError(tr("{path} is a file. Name a folder.", path=order.folder))
    order.folder.mkdir(parents=True, exist_ok=True)
    numbers = range(1, order.versions + 1)
    names = [f"{page}-{number}" for number in numbers for page in ("paper", "key")]
    files = [order.folder / f"{name}.html" for name in [*names, "answers"]]
    for path in files:
        require_replaceable(path, partial(is_unchanged, subject=deck), force=order.force)
    return files


def _questions(cards: Sequence[Card], seed: int, version: int, *, in_order: bool) -> list[Question]:
    if version > 1 and not in_order:
        cards = [cards[place] for place in shuffled(len(cards), seed, "version", version)]
    drawn = (variant(card, seed, f"version {version}") for card in cards)
    language = current_language()
    return [pose(translate_card(q.card, q.card.deck, language), q.seed) for q in drawn]
