"""The answers to a paper as they are given, whoever keeps the clock."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Literal

from initquiz.cards.verdict import Verdict
from initquiz.language import current_language, own_language
from initquiz.prose.escaping import escape
from initquiz.study.decks.shelf import Shelved
from initquiz.study.decks.topics import topics_of
from initquiz.study.exam.paper import ExamItem, Paper, items_of
from initquiz.study.exam.scoring import ExamResult, ScoredItem, judge, self_mark
from initquiz.study.exam.unfinished import Entry
from initquiz.study.library import Library
from initquiz.study.review.answers import as_lines

State = Literal["answered", "open", "faulty"]


class Answering(ABC):
    """The answers and the time spent on each are on the disk after every change."""

    def __init__(
        self,
        library: Library,
        shelf: Sequence[Shelved],
        paper: Paper,
        entries: list[Entry],
        place: int,
    ) -> None:
        self.library = library
        self.shelf = shelf
        self.paper, self.entries, self.place = paper, entries, place
        self._overruled: set[tuple[int, int]] = set()  # The places of questions and their fields.
        self._lock = RLock()  # Another thread may keep the clock.
        self.translate()
        self._ticked_at = library.clock()

    @property
    @abstractmethod
    def seconds_left(self) -> float: ...

    @property
    @abstractmethod
    def takes_answers(self) -> bool: ...

    @abstractmethod
    def _save(self) -> None: ...

    @property
    def open_places(self) -> list[int]:
        """The questions that lack an answer, or have one that cannot be read."""
        return [place for place in range(len(self.entries)) if self.state_of(place) != "answered"]

    @property
    def loose_ends(self) -> list[int]:
        """The open questions, and then the flagged ones."""
        return self.open_places + [i for i, entry in enumerate(self.entries) if entry.flagged]

    def state_of(self, place: int) -> State:
        """A problem is open until every part has an answer."""
        entry = self.entries[place]
        if not (entry.response or entry.is_in_mind):
            return "open"  # Known without posing the question.
        if any(self.faults_at(place)):
            return "faulty"
        return "open" if self.open_fields(place) else "answered"

    def translate(self) -> None:
        self.language = current_language()
        self.items: list[ExamItem] = items_of(self.library, self.shelf, self.paper)
        self._faults: dict[int, list[str]] = {}

    def faults_at(self, place: int) -> list[str]:
        """For each field of the question, why its response is unreadable or incomplete."""
        with self._lock, own_language(self.language):
            if place not in self._faults:
                self._faults[place] = self._judge(place)[1]
            return self._faults[place]

    def responses(self, place: int) -> list[str]:
        """One for each field of the question, empty if there is none yet."""
        count = len(self.items[place].question.fields)
        return [*self.entries[place].response.split("\n"), *[""] * count][:count]

    def open_fields(self, place: int) -> list[int]:
        if self.entries[place].is_in_mind:
            return []
        pairs = enumerate(zip(self.responses(place), self.faults_at(place), strict=True))
        return [field for field, (response, fault) in pairs if fault or not response]

    def tick(self) -> None:
        with self._changing():
            pass

    def respond(self, response: str, field: int = 0) -> None:
        """Answer a field of the question at `place`, unless the time is up."""
        with self._changing():
            responses = self.responses(self.place)
            responses[field] = response
            self._take(responses)

    def fill_in(self, place: int, responses: Sequence[str], *, flagged: bool) -> None:
        """Go to a question, and answer all its fields at once."""
        with self._changing():
            self.place, self.entries[place].flagged = place, flagged
            if responses != self.responses(place):
                self._take(responses)

    def answer_in_mind(self) -> None:
        """Count the question at `place` as answered, if it is self-rated."""
        with self._changing():
            if self.takes_answers and self.items[self.place].question.is_self_rated:
                entry = self.entries[self.place]
                entry.is_in_mind, entry.answered_on = True, self.library.today

    def go_to(self, place: int) -> None:
        with self._changing():
            self.place = place

    def toggle_flag(self) -> None:
        with self._changing():
            entry = self.entries[self.place]
            entry.flagged = not entry.flagged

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

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            now = self.library.clock()
            passed = max((now - self._ticked_at).total_seconds(), 0)  # A clock may be set back.
            if self.takes_answers:
                self.entries[self.place].seconds += min(passed, self.seconds_left)
            self._ticked_at = now
            yield
            self._save()

    def _take(self, responses: Sequence[str]) -> None:
        if self.takes_answers:
            entry = self.entries[self.place]
            entry.response, entry.answered_on = as_lines(responses), self.library.today
            self._faults[self.place] = self._judge(self.place)[1]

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
