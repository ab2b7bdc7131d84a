"""A learner's answer, as the log keeps it."""

from typing import NamedTuple

from initquiz.cards.card import Question
from initquiz.cards.shapes import Verdict
from initquiz.schedule.attempts import MAX_SECONDS, Attempt, Mode

_LONGEST_RESPONSE = 500


class Answer(NamedTuple):
    question: Question
    seconds: float
    right: bool
    response: str = ""
    verdict: Verdict | None = None  # None for a card that the learner rates.
    hinted: bool = False

    def as_attempt(self, mode: Mode) -> Attempt:
        question = self.question
        seconds = min(max(self.seconds, 0), MAX_SECONDS)
        attempt = Attempt(deck=question.card.deck.id, ms=round(seconds * 1000), right=self.right)
        if mode != "review":
            attempt["mode"] = mode
        if self.verdict or question.drawn:
            attempt["seed"] = question.seed
        if question.drawn:
            attempt["values"] = question.drawn
        if self.verdict:
            attempt["response"] = self.response[:_LONGEST_RESPONSE]
        if self.hinted:
            attempt["hinted"] = True
        # Neither giving up nor a wild guess is evidence that a mistake has been overcome.
        if question.traps and self.verdict and (self.right or self.verdict.trap):
            attempt["chances"] = list(question.traps)
        if self.verdict and self.verdict.trap:
            attempt["trap"] = self.verdict.trap
        return attempt
