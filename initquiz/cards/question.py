"""A card as it is asked with one seed: a stem, and a list of fields to answer."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, assert_never

from initquiz.cards.card import Card
from initquiz.cards.figures import Figure
from initquiz.cards.shapes import Arrange, Pick, PickOption, Reveal, Shape, as_list
from initquiz.cards.typed import Typed
from initquiz.cards.verdict import NO_ANSWER, Mark, UnreadableError, Verdict
from initquiz.deck.lines import opens_a_block
from initquiz.deck.model import Trap
from initquiz.expr.tree import ExpressionError
from initquiz.expr.values import Value
from initquiz.lab.chart import letter_for
from initquiz.language import tr

ResponseType = Literal["typed", "one", "many", "match", "order", "open"]


class Field(NamedTuple):
    """One thing to answer."""

    card: Card  # For a part or a step, that alone.
    seed: int
    values: Mapping[str, Value]  # Drawn and derived, with the answer if it has a value.
    prompt: str
    shape: Shape
    explanation: str
    hints: tuple[str, ...]
    traps: Mapping[str, Trap]  # The named mistakes that can be made here.
    label: str = ""  # Such as "(a)", if there are other fields.
    points: float = 1.0
    figures: tuple[Figure, ...] = ()  # They go with the prompt.

    @property
    def drawn(self) -> dict[str, Value]:
        return self.card.logic.drawn_among(self.values)

    @property
    def options(self) -> Sequence[str]:
        """What a response names by number."""
        match self.shape:
            case Pick(options):
                return [option.text for option in options]
            case Arrange(items):
                return items
            case Typed() | Reveal():
                return ()
            case _:
                assert_never(self.shape)

    @property
    def written_options(self) -> list[str]:
        """The same as the source has them, and so alike in each variant and each language."""
        places = self.shape.places if isinstance(self.shape, Pick | Arrange) else ()
        return list(map(self.card.written.option_texts.__getitem__, places))

    @property
    def written_rows(self) -> list[str]:
        return [pair.left for pair in self.card.written.pairs if pair.left]

    @property
    def response_type(self) -> ResponseType:
        match self.shape:
            case Typed():
                return "typed"
            case Pick(many=many):
                return "many" if many else "one"
            case Arrange(prompts=prompts):
                return "match" if prompts else "order"
            case Reveal():
                return "open"
            case _:
                assert_never(self.shape)

    @property
    def rows_to_match(self) -> Sequence[str]:
        return self.shape.prompts if isinstance(self.shape, Arrange) else ()

    @property
    def typed(self) -> Typed | None:
        return self.shape if isinstance(self.shape, Typed) else None

    @property
    def unit(self) -> str:
        return self.typed.unit if self.typed else ""

    @property
    def has_experiment(self) -> bool:
        return bool(self.card.logic.demo or self.card.logic.measure)

    @property
    def needs_numpy(self) -> bool:
        """Once it is answered."""
        return self.has_experiment or self.card.logic.code is not None

    @property
    def asked_markdown(self) -> str:
        return "\n\n".join([self.prompt, *self.rows_to_match, *self.options])

    @property
    def known_wrong_answers(self) -> list[tuple[str | int, str]]:
        """Each as Markdown or as its option's index, with what there is to say about it."""
        match self.shape:
            case Typed(trap_answers=answers):
                return [(given, self.traps[name].markdown) for name, given in answers.items()]
            case Pick(options):
                wrong = ((i, option) for i, option in enumerate(options) if not option.right)
                said = ((i, self.said_of(option)) for i, option in wrong)
                return [(index, remark) for index, remark in said if remark]
            case Arrange() | Reveal():
                return []
            case _:
                assert_never(self.shape)

    def said_of(self, option: PickOption) -> str:
        """Its trap or its own feedback, as Markdown."""
        return self.traps[option.trap].markdown if option.trap else option.feedback

    def labelled(self, markdown: str) -> str:
        """With the label before it, on a line of its own if a block such as a list comes first."""
        if not self.label:
            return markdown
        return self.label + ("\n\n" if opens_a_block(markdown) else " ") + markdown

    def guidance(self, *, exam: bool = False) -> str:
        if self.typed is None:
            return ""
        return self.typed.exam_guidance if exam else self.typed.guidance

    def grade(self, response: str | None, *, exam: bool = False) -> Mark:
        """None gives up. In an exam, being asked again never gives the answer away."""
        if isinstance(self.shape, Reveal):
            return Mark("again", response or "", feedback=tr("You rate this card yourself."))
        if response is None:
            return NO_ANSWER
        try:
            mark = self.shape.grade(response, exam=exam)
        except (UnreadableError, ExpressionError) as error:
            return Mark("again", response.strip(), feedback=str(error))
        if not mark.trap:
            return mark
        feedback = filter(None, [self.traps[mark.trap].feedback, mark.feedback])
        return mark._replace(feedback="\n\n".join(feedback))

    def feedback_on(self, mark: Mark) -> str:
        """The mistake's name, if it has one, and the feedback, as Markdown."""
        title = f"**{self.traps[mark.trap].title}** " if mark.trap else ""
        return f"{title}{mark.feedback}".strip()

    def remark_on(self, mark: Mark) -> str:
        """What stands beside a mark, as Markdown."""
        return self.feedback_on(mark) or mark.how_far_off


class Question(NamedTuple):
    card: Card
    seed: int
    values: Mapping[str, Value]  # Those that the fields share.
    fields: tuple[Field, ...]
    stem: str = ""  # What stays in view above the fields. A lone field has it all in its prompt.
    explanation: str = ""  # Of the whole, after those of the fields.
    steps: tuple[Field, ...] = ()  # They lead up to the one field, and are asked on request.
    figures: tuple[Figure, ...] = ()  # They go with the stem.

    @property
    def drawn(self) -> dict[str, Value]:
        return self.card.logic.drawn_among(self.values)

    @property
    def text(self) -> str:
        """What it opens with, and is listed by."""
        return self.stem or self.fields[0].prompt

    @property
    def steps_and_fields(self) -> tuple[Field, ...]:
        return self.steps + self.fields

    @property
    def is_self_rated(self) -> bool:
        return isinstance(self.fields[0].shape, Reveal)

    @property
    def answer(self) -> str:
        """As Markdown."""
        if not self.stem:
            return self.fields[0].shape.answer
        return as_list([field.labelled(field.shape.answer) for field in self.fields], "- ")

    @property
    def asked_markdown(self) -> str:
        """All that is shown before answering."""
        return "\n\n".join([self.stem, *(field.asked_markdown for field in self.fields)]).strip()

    @property
    def solution_markdown(self) -> str:
        solved = (text for field in self.fields for text in (field.shape.answer, field.explanation))
        return "\n\n".join([*solved, self.explanation])

    def figures_up_to(self, place: int) -> list[Figure]:
        """The stem's, and those of the fields as far as the one at `place`."""
        return [*self.figures, *(each for f in self.fields[: place + 1] for each in f.figures)]

    def with_steps(self) -> "Question":
        """The steps first, and the question itself last."""
        if not self.steps:
            return self
        (own,) = self.fields
        prompt = tr("Now answer the question itself.")
        last = own._replace(prompt=prompt, label=label_of(len(self.steps)), figures=())
        fields = (*self.steps, last)
        return self._replace(fields=fields, stem=own.prompt, steps=(), figures=own.figures)

    def verdict(self, marks: Sequence[Mark]) -> Verdict:
        return Verdict(tuple(marks), tuple(field.points for field in self.fields))

    def mistakes_in(self, verdict: Verdict) -> list[Trap]:
        """Each once, though it was made in several fields."""
        pairs = zip(self.fields, verdict.marks, strict=True)
        return list({m.trap: field.traps[m.trap] for field, m in pairs if m.trap}.values())


def label_of(place: int) -> str:
    """(a) to (z), and then (aa), (bb) and so on."""
    return f"({letter_for(place).lower()})"
