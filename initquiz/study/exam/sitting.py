"""A mock exam in progress, whose clock stops while the learner is away."""

from collections.abc import Sequence
from pathlib import Path

from initquiz.cards.working import Working
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.schedule.events import new_id
from initquiz.store.database import Transaction
from initquiz.study.decks.shelf import Shelved
from initquiz.study.exam import own_words, result_files, unfinished
from initquiz.study.exam.answering import Answering
from initquiz.study.exam.handing_in import sheet_of
from initquiz.study.exam.paper import set_paper
from initquiz.study.exam.recording import Recording
from initquiz.study.exam.request import Request
from initquiz.study.exam.scoring import ExamResult, ScoredItem
from initquiz.study.exam.unfinished import Entry, Unfinished
from initquiz.study.library import Library


class TakenOverError(UserError):
    """Another window has resumed, submitted or discarded this exam."""


class Sitting(Answering):
    """The clock runs from when this is made, for as long as `tick` is called, until `close`."""

    def __init__(self, library: Library, shelf: Sequence[Shelved], exam: Unfinished) -> None:
        super().__init__(library, shelf, exam.paper, exam.entries, exam.place)
        self.id, self.save_to, self.is_closed = exam.id, exam.save_to, exam.is_closed
        self._window = new_id()
        self._recording = Recording(library)
        with library.db.write() as tx:
            self._write(tx)
        self._ticked_at = library.clock()

    @property
    def seconds_left(self) -> float:
        return unfinished.seconds_left_in(self.paper, self.entries)

    @property
    def takes_answers(self) -> bool:
        return bool(self.seconds_left) and not self.is_closed

    @property
    def to_mark(self) -> list[int]:
        """The self-rated questions that were answered."""
        pairs = enumerate(zip(self.items, self.entries, strict=True))
        return [at for at, (item, entry) in pairs if item.question.is_self_rated and entry.is_begun]

    @property
    def unmarked(self) -> list[int]:
        return [place for place in self.to_mark if self.entries[place].own_mark is None]

    def resume(self) -> None:
        """Count none of the time since the last tick, during which the learner was away."""
        self._ticked_at = self.library.clock()

    def close(self) -> None:
        """Stop the clock and take no more answers, so that those `to_mark` can be shown."""
        with self._changing():
            self.is_closed = True

    def to_compare(self, place: int) -> Working:
        """After `close`, one of the questions `to_mark`, with its answer and the learner's."""
        question = own_words.as_marked(self.items[place].question, self.entries[place].response)
        return Working(question, is_revealed=True)

    def mark(self, place: int, *, right: bool) -> None:
        """After `close`, the learner's own word on one of the answers `to_mark`.

        It is logged at once: the answer has been shown, so no later one may be the day's first.
        """
        entry = self.entries[place]
        if entry.own_mark is right:
            return
        entry.own_mark = right
        scored = self._scored(place, topic="")  # The log does not name it.
        with self.library.db.write() as tx:
            self._require_ownership(tx)
            entry.mark_id = self._recording.mark(tx, scored, entry.mark_id)
            self._write(tx)

    def submit(self) -> ExamResult:
        """Grade the exam and log it. If its result file cannot be written, it stays unfinished."""
        assert not self.unmarked
        self.tick()
        result = self.result()
        with self.library.db.write() as tx:
            self._require_ownership(tx)
            self._recording.submit(tx, result, [entry.mark_id for entry in self.entries])
            unfinished.forget(tx, self.id)
            if self.save_to:
                result_files.write(Path(self.save_to), sheet_of(result, self.library.clock()))
        return result

    def near_misses(self, scored: ScoredItem) -> list[int]:
        """The fields that the learner may count as right. In a result to hand in, none."""
        marks = () if self.save_to else scored.verdict.marks
        return [field for field, mark in enumerate(marks) if mark.is_near_miss and not mark.right]

    @property
    def memories_moved(self) -> int:
        return self._recording.memories_moved

    @property
    def has_overruled(self) -> bool:
        return bool(self._overruled)

    def overrule(self, place: int, field: int) -> ExamResult:
        """After `submit`, count one of the `near_misses` as right, in the log too."""
        self._overruled.add((place, field))
        result = self.result()
        self._recording.overrule(result, place)
        return result

    def _save(self) -> None:
        with self.library.db.write() as tx:
            self._require_ownership(tx)
            self._write(tx)

    def _write(self, tx: Transaction) -> None:
        state = self.entries, self.place, self.save_to, self.is_closed
        unfinished.keep(tx, Unfinished(self.id, self.paper, *state), self._window)

    def _require_ownership(self, tx: Transaction) -> None:
        if unfinished.window_of(tx, self.id) != self._window:
            raise TakenOverError(tr("This exam was taken up in another window."))


def new_exam(library: Library, shelf: Sequence[Shelved], request: Request) -> Unfinished:
    """Nothing is saved until someone sits it."""
    paper = set_paper(library, shelf, request)
    return Unfinished(new_id(), paper, [Entry() for _ in paper.slots])


def unfinished_exams(library: Library, shelf: Sequence[Shelved]) -> list[Unfinished]:
    return unfinished.unfinished_among(library, {shelved.id for shelved in shelf})
