"""What numpy finds for the fields that have been answered, worked out in a thread."""

from collections.abc import Callable
from functools import partial

from textual.widget import Widget

from initquiz.cards.question import Field
from initquiz.cards.verdict import Mark
from initquiz.cards.working import Working
from initquiz.study.experiments import Evidence, evidence_for

_Solved = tuple[Field, Mark | None]


class EvidenceInView:
    def __init__(self, owner: Widget, on_arrival: Callable[[], object]) -> None:
        self.found: dict[int, Evidence] = {}  # By the field's place.
        self._owner = owner
        self._on_arrival = on_arrival
        self._solved: dict[int, _Solved] = {}

    def want(self, working: Working) -> None:
        """Keep that of the fields that are as they were, and ask for the rest."""
        marks = [None] * len(working.question.fields) if working.is_revealed else working.marks
        before = self._solved
        self._solved = dict(enumerate(zip(working.question.fields, marks, strict=False)))
        kept = {place for place, solved in self._solved.items() if before.get(place) == solved}
        self.found = {place: self.found[place] for place in kept & self.found.keys()}
        for place, (field, mark) in self._solved.items():
            if field.has_experiment and place not in kept:
                work = partial(self._work, place, (field, mark))
                self._owner.call_after_refresh(self._owner.run_worker, work, thread=True)

    def _work(self, place: int, solved: _Solved) -> None:
        """Runs in a thread. The learner may have gone on."""
        if self._solved.get(place) == solved:
            self._owner.call_later(self._arrive, place, solved, evidence_for(*solved))

    def _arrive(self, place: int, solved: _Solved, evidence: Evidence) -> None:
        if self._solved.get(place) == solved:
            self.found[place] = evidence
            self._on_arrival()
