"""What each answer earns, and what they come to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from initquiz.cards.card import Question
from initquiz.cards.shapes import Arrange, Verdict
from initquiz.deck.model import Trap
from initquiz.language import tr
from initquiz.prose.escaping import escape
from initquiz.study.decks.rows import CardRef
from initquiz.study.exam.paper import ExamItem, Paper

BLANK = "?"  # In a response, a row that is not matched.


class Score(NamedTuple):
    earned: float
    points: float

    @property
    def share(self) -> float:
        return self.earned / self.points if self.points else 0.0


class ScoredItem(NamedTuple):
    item: ExamItem
    topic: str  # As Markdown, in the current language.
    response: str
    seconds: float
    verdict: Verdict  # Right or wrong, and never "again".
    fault: str  # Why the response is unreadable or incomplete, if it is.

    @property
    def question(self) -> Question:
        return self.item.question

    @property
    def score(self) -> Score:
        points = self.question.card.note.points
        return Score(self.verdict.credit * points, points)


class ExamResult(NamedTuple):
    paper: Paper
    items: Sequence[ScoredItem]
    timed_out: bool

    @property
    def score(self) -> Score:
        return total([scored.score for scored in self.items])

    @property
    def seconds(self) -> float:
        return sum(scored.seconds for scored in self.items)

    @property
    def missed(self) -> list[CardRef]:
        return [scored.item.ref for scored in self.items if not scored.verdict.right]

    @property
    def by_topic(self) -> list[tuple[str, Score]]:
        """The weakest first."""
        scores = self.score_by(lambda scored: scored.topic)
        return sorted(scores.items(), key=lambda pair: pair[1].share)

    @property
    def mistakes(self) -> list[tuple[Trap, int]]:
        """The most frequent first."""
        made = [
            scored.question.traps[scored.verdict.trap]
            for scored in self.items
            if scored.verdict.trap
        ]
        by_name = {trap.name: trap for trap in made}
        counts = Counter(trap.name for trap in made)
        return [(by_name[name], count) for name, count in counts.most_common()]

    def score_by(self, group_of: Callable[[ScoredItem], str]) -> dict[str, Score]:
        groups = defaultdict(list)
        for scored in self.items:
            groups[group_of(scored)].append(scored.score)
        return {name: total(scores) for name, scores in groups.items()}


def total(scores: Sequence[Score]) -> Score:
    return Score(sum(score.earned for score in scores), sum(score.points for score in scores))


def judge(question: Question, response: str) -> tuple[Verdict, str]:
    """The verdict, and what is amiss with the response's form, which says nothing of the key."""
    verdict = question.grade(response, exam=True) if response else Verdict("wrong")
    if verdict.result != "again":
        return verdict, ""
    if isinstance(shape := question.shape, Arrange) and shape.prompts:
        words, keys = response.split(), shape.right_response.split()
        if BLANK in words and len(words) == len(keys):
            return _partly_matched(words, keys), tr("Some rows are not matched, and earn nothing.")
    remark = tr("Your entry, '{response}', could not be read.", response=response)
    fault = f"{verdict.feedback} {tr('It counts as wrong.')}"
    return Verdict("wrong", feedback=escape(f"{remark} {verdict.feedback}")), fault


def _partly_matched(words: Sequence[str], keys: Sequence[str]) -> Verdict:
    right = sum(word == key for word, key in zip(words, keys, strict=True))
    remark = tr(
        "Rows left blank: {blank}. Rows matched rightly: {right}.",
        blank=words.count(BLANK),
        right=right,
    )
    return Verdict("wrong", feedback=remark, partial_credit=right / len(keys))
