"""A round, line by line."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress

from initquiz.cards.figures import Figure
from initquiz.cards.lessons import lesson_pieces
from initquiz.cards.working import Working
from initquiz.cli.output import say, tell
from initquiz.cli.plain.figures import print_figures
from initquiz.cli.plain.questions import (
    as_asked,
    print_explanation,
    print_field,
    print_mark,
    print_solution,
    print_stem,
    request_for,
)
from initquiz.cli.plain.sounds import Speaker
from initquiz.cli.plain.summary import print_summary
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.schedule.model import Rating
from initquiz.study import phrases
from initquiz.study.review.rounds import Round
from initquiz.study.review.session import Session
from initquiz.study.review.stuck import Remedies
from initquiz.study.review.view import ShownCard
from initquiz.study.sounds import cue_of

_RATINGS = {f":{rating.name.lower()}": rating for rating in Rating}
_FOR_THIS_CARD = (
    ":hint",
    ":steps",
    ":giveup",
    ":lesson",
    ":undo",
    ":postpone",
    ":suspend",
    ":quit",
)
_FOR_THE_LAST_CARD = (":retry", *_RATINGS)
_AFTER_A_SECOND_MISS = (":reread", ":basics")
_COMMANDS = (*_FOR_THIS_CARD, *_FOR_THE_LAST_CARD, *_AFTER_A_SECOND_MISS)


def run_round(round_: Round) -> None:
    if round_.mode == "test":
        tell(tr("In place of an answer, you can type: {commands}", commands=":giveup :quit"))
    elif round_.progress[1]:
        commands = " ".join(_FOR_THIS_CARD)
        tell(tr("In place of an answer, you can type: {commands}", commands=commands))
        tell(tr("For the card before: {commands}", commands=" ".join(_FOR_THE_LAST_CARD)))
    dialogue = _Dialogue(Session(round_))
    with suppress(EOFError, KeyboardInterrupt):
        dialogue.run()
    dialogue.tell_notices()
    print_summary(round_)


class _Dialogue:
    """Prints each view, and turns a line into a command. It does not stop after feedback."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._speaker = Speaker(session.round.library)
        self._has_introduced_the_card = False
        self._has_asked_the_field = False

    def run(self) -> None:
        self._session.start()
        while card := self._session.view.card:
            self.tell_notices()
            if card.working.is_revealed:
                self._ask_to_rate(card)
            elif card.working.is_finished:
                self._move(self._session.rate)
            else:
                self._ask(card)

    def tell_notices(self) -> None:
        for notice in self._session.take_notices():
            tell(notice)

    @property
    def _token(self) -> int:
        return self._session.view.token

    def _move(self, command: Callable[[int], None]) -> None:
        """After this command, another question is asked, or this one in another way."""
        command(self._token)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._has_introduced_the_card = self._has_asked_the_field = False

    def _ask(self, card: ShownCard) -> None:
        if not self._has_introduced_the_card:
            self._introduce(card)
        field = card.working.field
        if not self._has_asked_the_field:
            print_field(field)
        self._has_introduced_the_card = self._has_asked_the_field = True
        line = self._read(card, request_for(field))
        if line == "" and not card.working.question.is_self_rated:
            say(f"? {tr('No answer yet. Type :giveup if you do not know.')}")
        elif line is not None:
            self._submit(card, line)

    def _introduce(self, card: ShownCard) -> None:
        if card.opens_topic:
            _print_lesson(card)
        say(f"\n[{card.place}/{self._session.view.total}] {plain(card.topic_title)}".rstrip())
        print_stem(card.working.question)
        if card.working.offers_steps:
            say(tr("Type :steps to be led through it, which counts as a hint."))

    def _submit(self, before: ShownCard, response: str | None) -> None:
        self._session.submit(self._token, response)
        card, field = self._session.view.card, before.working.field
        if card is None or card.working.question is not before.working.question:
            self._start_afresh()  # Another window got there first.
        elif card.working.objection:
            say(f"? {card.working.objection}")
        else:
            self._has_asked_the_field = False
            if card.working.marks:
                print_mark(field, card.working.marks[-1])
            print_solution(field)
            if card.working.is_finished:
                print_explanation(card.working.question)
            if card.topic_title != before.topic_title:
                say(f"{tr('Topic')}: {plain(card.topic_title)}")
            if card.remedies:
                _print_remedies(card.remedies, is_graded=not card.working.is_revealed)

    def _ask_to_rate(self, card: ShownCard) -> None:
        names = {str(rating.value): phrases.rating_name(rating) for rating in Rating}
        for rating, days in (card.intervals or {}).items():
            names[str(rating.value)] += f" ({phrases.short_interval(days)})"
        line = self._read(card, ", ".join(f"{digit} {name}" for digit, name in names.items()) + ":")
        if line is None:
            return
        if (digit := unicodedata.normalize("NFKC", line)) in names:
            self._rate(Rating(int(digit)))
        else:
            say(f"? {tr('Answer with numbers from 1 to {count}.', count=len(names))}")

    def _rate(self, rating: Rating) -> None:
        self._move(lambda token: self._session.rate(token, rating))

    def _read(self, card: ShownCard, request: str) -> str | None:
        """The next line, or None if that was a command."""
        line = self._speaker.read_line(request, cue_of(card.working))
        is_escaped = line.startswith("::") and f":{line.lstrip(':')}" in _COMMANDS
        # Whoever is asked how to leave Vim types :quit as an answer.
        if not (is_escaped or line in _COMMANDS) or card.working.field.grade(line).right:
            return line
        if is_escaped:
            return line[1:]
        if line in _FOR_THIS_CARD:
            self._obey(card, ":giveup" if line == ":postpone" and not card.can_postpone else line)
        elif card.working.is_revealed and line in _RATINGS:
            self._rate(_RATINGS[line])
        elif line in _AFTER_A_SECOND_MISS:
            self._take_a_remedy(card, line)
        else:
            self._return_to_the_last_card(line)
        return None

    def _obey(self, card: ShownCard, command: str) -> None:
        session = self._session
        match command:
            case ":giveup" if card.working.is_revealed:
                self._rate(Rating.AGAIN)
            case ":giveup":
                self._submit(card, None)
            case ":hint" | ":steps":
                self._help(card.working, wants_steps=command == ":steps")
            case ":lesson":
                session.look_up(self._token)
                _print_lesson(card)
            case ":quit":
                raise EOFError
            case ":undo":
                say(tr("Undone.") if session.view.can_undo else tr("There is nothing to undo."))
                self._move(session.undo)
            case ":postpone":
                self._move(session.postpone)
                say(tr("Postponed to tomorrow."))
            case ":suspend":
                self._move(session.suspend)
                say(tr("Suspended. You can resume it from Browse."))

    def _help(self, working: Working, *, wants_steps: bool) -> None:
        if working.has_another_hint and not wants_steps:
            self._session.hint(self._token)
            say(as_asked(working.with_a_hint().hints[-1]))
        elif working.offers_steps:
            self._session.take_steps(self._token)
            self._has_asked_the_field = False
        else:
            say(
                tr("There are no steps to take.") if wants_steps else tr("There are no more hints.")
            )

    def _take_a_remedy(self, card: ShownCard, command: str) -> None:
        """It is for the card before, unless this one waits for its rating."""
        missed = card if card.working.is_revealed else self._session.view.last_card
        if not (missed and missed.remedies) or (missed is not card and card.working.is_begun):
            say(tr("That is for a card that you have just missed again."))
        elif command == ":reread":
            _print_lesson(missed)
        else:
            if missed is not card:
                self._move(self._session.look_back)
            self._move(self._session.practise_basics)

    def _return_to_the_last_card(self, command: str) -> None:
        session, last = self._session, self._session.view.last_card
        if last and (card := session.view.card) and card.working.is_begun:
            say(tr("You have begun this card, so the one before stays as it is."))
        elif command == ":retry" and last and last.can_retry:
            self._move(session.look_back)
            self._move(session.retry)
        elif command == ":retry":
            say(tr("The card before has no other numbers to try."))
        elif last and last.suggested:
            self._move(session.look_back)
            self._rate(_RATINGS[command])
            say(tr("Rated {rating}.", rating=phrases.rating_name(_RATINGS[command])))
        else:
            say(tr("There is no rating to change."))


def _print_lesson(card: ShownCard) -> None:
    if not (card.topic and card.topic.lesson):
        say(tr("This card has no lesson."))
        return
    say(f"\n# {plain(card.topic.title)}")
    for piece in lesson_pieces(card.working.question.card.deck, card.topic):
        if isinstance(piece, str):
            say(f"\n{plain(piece)}")
        elif isinstance(piece, Figure):
            print_figures([piece])
        else:
            tell(str(piece))


def _print_remedies(remedies: Remedies, *, is_graded: bool) -> None:
    offers = (
        (remedies.has_steps, ":retry", tr("Step by step")),
        (remedies.has_lesson, ":reread", tr("Lesson")),
        (remedies.has_basics, ":basics", tr("What it builds on")),
    )
    commands = ", ".join(f"{command} ({label})" for is_there, command, label in offers if is_there)
    say(f"{phrases.missed_again(is_graded=is_graded)} {commands}")
