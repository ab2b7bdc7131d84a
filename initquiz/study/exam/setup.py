"""What a learner chooses before a mock exam, and how many cards and minutes that comes to."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from initquiz.cards.seeds import fresh_seed
from initquiz.store.cards import Scope
from initquiz.study.decks.shelf import Shelved, deck_paths, open_path
from initquiz.study.decks.topics import topics_of
from initquiz.study.exam import selection
from initquiz.study.exam.paper import set_paper, usual_minutes
from initquiz.study.exam.request import Request
from initquiz.study.exam.selection import Supply
from initquiz.study.exam.sitting import new_exam
from initquiz.study.exam.unfinished import Unfinished, unfinished_among
from initquiz.study.library import Library


class Setup:
    """It holds a seed from the start, so the minutes that it gives are those of the very exam."""

    def __init__(self, library: Library, shelf: Sequence[Shelved]) -> None:
        self._library = library
        self.shelf = list(shelf)
        self._unlisted = {s.id: s.deck.path for s in shelf if not s.listed}
        self.wanted = Request(selection.DEFAULT_QUESTIONS, seed=fresh_seed())
        self.supply = Supply(0, 0, has_problems=False)
        self.tags: list[str] = []
        self.topic_titles: dict[str, str] = {}  # As they are shown, by their source.
        self._usual_minutes: dict[Request, int] = {}

    @property
    def cards(self) -> int:
        return self.supply.graded + self.supply.self_rated * self.asks_self_rated

    @property
    def asks_self_rated(self) -> bool:
        return self.wanted.self_rated or not self.supply.graded

    @property
    def questions(self) -> int:
        return min(self.wanted.questions or selection.DEFAULT_QUESTIONS, self.cards)

    @property
    def minutes(self) -> int:
        """Until they are chosen, they follow the questions."""
        if self.wanted.minutes:
            return round(self.wanted.minutes)
        if not self.supply.has_problems:
            return usual_minutes(self.questions)
        if (request := self._request) not in self._usual_minutes:
            paper = set_paper(self._library, self.shelf, request)
            self._usual_minutes[request] = round(paper.minutes)
        return self._usual_minutes[request]

    @property
    def deck_ids(self) -> list[str]:
        """Those that can be chosen."""
        return list(deck_paths(self._library) | self._unlisted)

    def decks(self, ids: Collection[str] | None = None) -> list[Shelved]:
        """With no ids, all that can be chosen."""
        paths = deck_paths(self._library) | self._unlisted
        return [open_path(self._library, paths[id_]) for id_ in paths if ids is None or id_ in ids]

    def refresh(self) -> None:
        """Follow the decks as they are now. A topic or a tag that has gone is no longer chosen."""
        self.shelf = [open_path(self._library, shelved.deck.path) for shelved in self.shelf]
        self._usual_minutes.clear()
        topics = (topic for shelved in self.shelf for topic in topics_of(self._library, shelved))
        self.topic_titles = {topic.source: topic.shown for topic in topics}
        kept = tuple(topic for topic in self.wanted.topics or () if topic in self.topic_titles)
        wanted = replace(self.wanted, topics=kept or None)
        self.tags = selection.exam_tags(self._library, self.shelf, Scope(topics=wanted.topics))
        self.wanted = wanted if wanted.tag in self.tags else replace(wanted, tag=None)
        self.supply = selection.supply_of(self._library, self.shelf, self.wanted.scope)

    def choose(self, wanted: Request) -> None:
        before, self.wanted = self.wanted, wanted
        if wanted.scope != before.scope:
            self.supply = selection.supply_of(self._library, self.shelf, wanted.scope)

    def choose_decks(self, ids: Collection[str] | None) -> None:
        self.shelf = self.decks(ids)

    def unfinished(self) -> Unfinished | None:
        """The latest one that asks a card of the chosen decks, and perhaps of others too."""
        chosen = {shelved.id for shelved in self.shelf}
        found = unfinished_among(self._library, {*self.deck_ids, *chosen})
        return next((exam for exam in found if chosen.intersection(exam.paper.deck_ids)), None)

    def new_exam(self) -> Unfinished:
        exam = new_exam(self._library, self.shelf, self._request)
        self.wanted = replace(self.wanted, seed=fresh_seed())
        return exam

    @property
    def _request(self) -> Request:
        return replace(self.wanted, questions=self.questions)
