"""An exam in progress. Its answers and its clock are on the disk after every change."""

from collections.abc import Sequence
from pathlib import Path
from threading import RLock

from initquiz.cards.verdict import Verdict
from initquiz.cards.working import Working
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.prose.escaping import escape
from initquiz.schedule.events import new_id
from initquiz.store.database import Transaction
from initquiz.study.decks.shelf import Shelved
from initquiz.study.decks.topics import topics_of
from initquiz.study.exam import own_words, result_files, unfinished
from initquiz.study.exam.handing_in import sheet_of
from initquiz.study.exam.paper import ExamItem, items_of, set_paper
from initquiz.study.exam.recording import Recording
from initquiz.study.exam.request import Request
from initquiz.study.exam.scoring import ExamResult, ScoredItem, judge, self_mark
from initquiz.study.exam.unfinished import Entry, Unfinished
from initquiz.study.library import Library
from initquiz.study.review.answers import as_lines


class TakenOverError(UserError):
    """Another window has resumed, submitted or discarded this exam."""


class Sitting:
    """The clock runs from when this is made, for as long as `tick` is called, until `close`."""

    def __init__(self, library: Library, shelf: Sequence[Shelved], exam: Unfinished) -> None:
        self.library = library
        self.shelf = shelf
        self._id, self.paper, self.entries, self.place, self.save_to, self.is_closed = exam
        self._window = new_id()
        self._overruled: set[tuple[int, int]] = set()  # The places of questions and their fields.
        self._recording = Recording(library)
        self._lock = RLock()  # Plain mode ticks from a thread, while it waits for a line.
        self.translate()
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
    def open_places(self) -> list[int]:
        """The questions that lack an answer, or have one that cannot be read."""
        return [place for place in range(len(self.entries)) if self.open_fields(place)]

    @property
    def loose_ends(self) -> list[int]:
        """The open questions, and then the flagged ones."""
        return self.open_places + [i for i, entry in enumerate(self.entries) if entry.flagged]

    @property
    def to_mark(self) -> list[int]:
        """The self-rated questions that were answered."""
        pairs = enumerate(zip(self.items, self.entries, strict=True))
        return [at for at, (item, entry) in pairs if item.question.is_self_rated and entry.is_begun]

    @property
    def unmarked(self) -> list[int]:
        return [place for place in self.to_mark if self.entries[place].own_mark is None]

    def translate(self) -> None:
        self.items: list[ExamItem] = items_of(self.library, self.shelf, self.paper)
        # For each field of each question, why its response is unreadable or incomplete.
        self.faults = [self._judge(place)[1] for place in range(len(self.items))]

    def responses(self, place: int) -> list[str]:
        """One for each field of the question, empty if there is none yet."""
        count = len(self.items[place].question.fields)
        return [*self.entries[place].response.split("\n"), *[""] * count][:count]

    def open_fields(self, place: int) -> list[int]:
        if self.entries[place].is_in_mind:
            return []
        pairs = enumerate(zip(self.responses(place), self.faults[place], strict=True))
        return [field for field, (response, fault) in pairs if fault or not response]

    def tick(self) -> None:
        with self._lock:
            self._count_time()
            self._save()

    def respond(self, response: str, field: int = 0) -> None:
        """Answer a field of the question at `place`, unless the time is up."""
        with self._lock:
            self._count_time()
            if self.takes_answers:
                responses = self.responses(self.place)
                responses[field] = response
                entry = self.entries[self.place]
                entry.response, entry.answered_on = as_lines(responses), self.library.today
                self.faults[self.place] = self._judge(self.place)[1]
            self._save()

    def answer_in_mind(self) -> None:
        """Count the question at `place` as answered, if it is self-rated."""
        with self._lock:
            self._count_time()
            if self.takes_answers and self.items[self.place].question.is_self_rated:
                entry = self.entries[self.place]
                entry.is_in_mind, entry.answered_on = True, self.library.today
            self._save()

    def go_to(self, place: int) -> None:
        with self._lock:
            self._count_time()
            self.place = place
            self._save()

    def toggle_flag(self) -> None:
        entry = self.entries[self.place]
        entry.flagged = not entry.flagged
        self.tick()

    def close(self) -> None:
        """Stop the clock and take no more answers, so that those `to_mark` can be shown."""
        with self._lock:
            self._count_time()
            self.is_closed = True
            self._save()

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
            unfinished.forget(tx, self._id)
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

    def result(self) -> ExamResult:
        used = [shelved for shelved in self.shelf if shelved.id in self.paper.deck_ids]
        shown = {
            (s.id, topic.source): topic.shown for s in used for topic in topics_of(self.library, s)
        }
        items = []
        for place, item in enumerate(self.items):
            topic = shown.get((item.slot.deck, item.slot.topic), item.slot.topic)
            items.append(self._scored(place, topic or escape(item.question.card.deck.title)))
        return ExamResult(self.paper, items, timed_out=not self.seconds_left)

    def _scored(self, place: int, topic: str) -> ScoredItem:
        item, entry = self.items[place], self.entries[place]
        given = self.responses(place), entry.seconds, *self._judge(place)
        return ScoredItem(item, topic, *given, self.open_fields(place), entry.answered_on)

    def _judge(self, place: int) -> tuple[Verdict, list[str]]:
        question, entry = self.items[place].question, self.entries[place]
        if question.is_self_rated:
            return question.verdict([self_mark(entry.response, entry.own_mark)]), [""]
        overruled = [field for at, field in self._overruled if at == place]
        return judge(question, self.responses(place), overruled)

    def _count_time(self) -> None:
        if self.is_closed:
            return
        now = self.library.clock()
        passed = max((now - self._ticked_at).total_seconds(), 0)  # A clock may be set back.
        self.entries[self.place].seconds += min(passed, self.seconds_left)
        self._ticked_at = now

    def _save(self) -> None:
        with self.library.db.write() as tx:
            self._require_ownership(tx)
            self._write(tx)

    def _write(self, tx: Transaction) -> None:
        state = self.entries, self.place, self.save_to, self.is_closed
        unfinished.keep(tx, Unfinished(self._id, self.paper, *state), self._window)

    def _require_ownership(self, tx: Transaction) -> None:
        if unfinished.window_of(tx, self._id) != self._window:
            raise TakenOverError(tr("This exam was taken up in another window."))


def new_exam(library: Library, shelf: Sequence[Shelved], request: Request) -> Unfinished:
    """Nothing is saved until someone sits it."""
    paper = set_paper(library, shelf, request)
    return Unfinished(new_id(), paper, [Entry() for _ in paper.slots])


def unfinished_exams(library: Library, shelf: Sequence[Shelved]) -> list[Unfinished]:
    return unfinished.unfinished_among(library, {shelved.id for shelved in shelf})
