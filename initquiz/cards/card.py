"""A card, and the question that it becomes with a seed."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from initquiz.cards.logic import Logic
from initquiz.cards.placeholders import fill
from initquiz.cards.seeds import random_below
from initquiz.cards.shapes import Arrange, Pick, Reveal, Shape, UnreadableError, Verdict
from initquiz.deck.model import Deck, Note, Trap
from initquiz.errors import ProblemError
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr


class Card(NamedTuple):
    deck: Deck
    note: Note
    logic: Logic
    label: str  # Which gap or direction of the note this is.
    id: str  # Unique in its deck.
    key: str  # What its history is kept under.
    family: str  # Siblings share it.

    def trap(self, name: str) -> Trap | None:
        """The deck's trap, with whatever this note says in its place."""
        shared = self.deck.traps.get(name)
        own = next((trap for trap in self.note.traps if trap.name == name), None)
        return shared.reworded(own) if shared else own


class Question(NamedTuple):
    card: Card
    seed: int
    values: Mapping[str, float]  # Drawn and derived, with the answer if it is a number.
    prompt: str
    shape: Shape
    explanation: str
    hints: tuple[str, ...]
    traps: Mapping[str, Trap]  # The named mistakes that can be made here.

    @property
    def drawn(self) -> dict[str, float]:
        return {name: self.values[name] for name in self.card.logic.parameter_names}

    @property
    def asked_markdown(self) -> str:
        """All that is shown before answering."""
        match self.shape:
            case Pick(options):
                return "\n\n".join([self.prompt, *(option.text for option in options)])
            case Arrange(items, _, prompts):
                return "\n\n".join([self.prompt, *prompts, *items])
        return self.prompt

    def grade(self, response: str, *, exam: bool = False) -> Verdict:
        """Judge a response. In an exam, being asked again never gives the key away."""
        if isinstance(self.shape, Reveal):
            return Verdict("again", response, feedback=tr("You rate this card yourself."))
        try:
            verdict = self.shape.grade(response, exam=exam)
        except (UnreadableError, ExpressionError) as error:
            return Verdict("again", response.strip(), feedback=str(error))
        if not verdict.trap:
            return verdict
        feedback = filter(None, [self.traps[verdict.trap].feedback, verdict.feedback])
        return verdict._replace(feedback="\n\n".join(feedback))

    def remark(self, verdict: Verdict) -> str:
        """The mistake's name, if it has one, and the feedback, as Markdown."""
        title = f"**{self.traps[verdict.trap].title}** " if verdict.trap else ""
        return f"{title}{verdict.feedback}".strip()


class Variant(NamedTuple):
    """A card with its values drawn: what a kind builds its question from."""

    card: Card
    seed: int
    values: Mapping[str, float]
    in_digits: bool = False  # Whether even a listed expression, such as 1/3, is shown by its value.

    def fill(self, text: str, *, is_markdown: bool = True) -> str:
        if not self.card.note.fence or "@{" not in text:
            return text
        logic = self.card.logic
        expressions = {} if self.in_digits else logic.expressions_for(self.values)
        return fill(text, self.values, logic.parameter_names, expressions, is_markdown=is_markdown)

    def shuffled(self, count: int) -> list[int]:
        # Without the id, all the cards of one seed would have their key in the same place.
        return sorted(range(count), key=lambda i: random_below(1 << 64, self.seed, self.card.id, i))

    def question(
        self,
        shape: Shape,
        *,
        prompt: str | None = None,
        explanation: str | None = None,
        traps: Sequence[str] = (),
    ) -> Question:
        note = self.card.note
        return Question(
            self.card,
            self.seed,
            self.values,
            self.fill(note.question if prompt is None else prompt),
            shape,
            self.fill(note.quote if explanation is None else explanation),
            tuple(map(self.fill, note.hints)),
            {name: self._trap(name) for name in traps},
        )

    def _trap(self, name: str) -> Trap:
        trap = self.card.trap(name) or Trap(name)
        return Trap(name, self.fill(trap.title) or name, self.fill(trap.feedback))


class Kind(NamedTuple):
    """One sort of card. Each module in kinds/ has one, as KIND."""

    # Raises ProblemError if the note lacks what this kind needs.
    validate: Callable[[Note, Logic], None]
    ask: Callable[[Variant], Question]
    # A card's question and answer as they are written, which identify it.
    wording: Callable[[Note, Logic, str], tuple[str, str]]
    # A label for each of the note's cards.
    labels: Callable[[Note], Sequence[str]] = lambda _: ("",)
    # False if it asks as a Reveal, which keeps it out of mock exams.
    grades_itself: bool = True
    # Whether it grades by the fence's `trap` lines. For any other kind they are an error.
    takes_trap_lines: bool = False


def no_answer_line(note: Note, keyword: str) -> ProblemError:
    remedy = tr("Add a quiz fence with '{key}: …'.", key=keyword)
    return ProblemError(note.place, tr("This note has no answer."), remedy)
