"""Submitted exams, as the log keeps them."""

from collections import Counter
from typing import NamedTuple

from initquiz.schedule.events import ATTEMPT, EXAM, EXAMS, Change
from initquiz.store import log, tallies
from initquiz.study.exam.scoring import ExamResult, Score, ScoredItem, total
from initquiz.study.library import Library
from initquiz.study.review.answers import Answer


class PastExam(NamedTuple):
    day: int
    score: Score
    questions: int
    seconds: float


def past_exams(library: Library, *deck_ids: str) -> list[PastExam]:
    """The oldest first. Of an exam on several decks, only these decks' questions count."""
    with library.db.read() as tx:
        events = [event for event in log.history_of(tx, EXAMS) if event.kind == EXAM]
        id_now = tallies.current_ids(tx)
    exams = []
    for event in events:
        by_deck = event.payload["decks"].items()
        if parts := [part for deck, part in by_deck if id_now(deck, event.day) in deck_ids]:
            score = total([Score(part["earned"], part["points"]) for part in parts])
            questions = sum(part["questions"] for part in parts)
            exams.append(PastExam(event.day, score, questions, event.payload["ms"] / 1000))
    return exams


def changes_of(result: ExamResult) -> list[Change]:
    """An unrated attempt for each question, and one event for the whole."""
    questions = Counter(slot.deck for slot in result.paper.slots)
    decks = {
        deck: {**score._asdict(), "questions": questions[deck]}
        for deck, score in result.score_by(lambda scored: scored.item.slot.deck).items()
    }
    exam = {"seed": result.paper.seed, "ms": round(result.seconds * 1000), "decks": decks}
    return [*map(_attempt, result.items), Change(EXAM, EXAMS, exam)]


def _attempt(scored: ScoredItem) -> Change:
    answer = Answer(scored.working, scored.seconds, scored.verdict.right)
    return Change(ATTEMPT, scored.item.ref.key, answer.as_attempt("exam"))
