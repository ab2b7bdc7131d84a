"""A learner's answer, as the log keeps it."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from initquiz.cards.question import Question
from initquiz.cards.shapes import Pick
from initquiz.cards.verdict import Verdict
from initquiz.cards.working import Working
from initquiz.deck.model import Trap
from initquiz.expr.values import shape_of
from initquiz.schedule.attempts import MAX_SECONDS, Attempt, Mode

_LONGEST_RESPONSE = 500
_MOST_ENTRIES = 20


class Answer(NamedTuple):
    working: Working
    seconds: float
    right: bool

    @property
    def mistakes(self) -> list[Trap]:
        verdict = self.working.verdict
        return self.working.question.mistakes_in(verdict) if verdict else []

    @property
    def counted_seconds(self) -> float:
        return min(max(self.seconds, 0), MAX_SECONDS * len(self.working.question.fields))

    def as_attempt(self, mode: Mode) -> Attempt:
        question, verdict = self.working.question, self.working.verdict
        ms = round(self.counted_seconds * 1000)
        attempt = Attempt(deck=question.card.deck.id, ms=ms, right=self.right)
        if mode != "review":
            attempt["mode"] = mode
        if verdict or question.drawn:
            attempt["seed"] = question.seed
        if question.drawn:
            attempt["values"] = {
                name: value
                for name, value in question.drawn.items()
                if math.prod(shape_of(value)) <= _MOST_ENTRIES
            }
        if self.working.had_help:
            attempt["hinted"] = True
        if verdict is None:
            return attempt
        attempt["response"] = as_lines(self.working.responses)
        if picked := _wrong_picks(question, verdict):
            attempt["picked"] = picked
        if chances := _chances(question, verdict):
            attempt["chances"] = chances
        if traps := [trap.name for trap in self.mistakes]:
            attempt["trap"] = traps[0]
        if len(traps) > 1:
            attempt["traps"] = traps
        return attempt


def as_lines(responses: Iterable[str | None]) -> str:
    """How responses are stored: a line for each field."""
    lines = ((response or "")[:_LONGEST_RESPONSE].replace("\n", " ") for response in responses)
    return "\n".join(lines).rstrip("\n")


def most_frequent(mistakes: Iterable[Trap]) -> list[tuple[Trap, int]]:
    """Each with how often it was made."""
    made = list(mistakes)
    by_name = {trap.name: trap for trap in made}
    counts = Counter(trap.name for trap in made)
    return [(by_name[name], count) for name, count in counts.most_common()]


def _wrong_picks(question: Question, verdict: Verdict) -> list[str]:
    return [
        field.written_options[row.given][:_LONGEST_RESPONSE]
        for field, mark in zip(question.fields, verdict.marks, strict=True)
        for row in (mark.rows if isinstance(field.shape, Pick) else ())
        if row.given is not None and not row.right
    ]


def _chances(question: Question, verdict: Verdict) -> list[str]:
    # Neither giving up nor a wild guess is evidence that a mistake has been overcome.
    pairs = zip(question.fields, verdict.marks, strict=True)
    tried = (field for field, mark in pairs if mark.right or mark.trap)
    return list(dict.fromkeys(name for field in tried for name in field.traps))
