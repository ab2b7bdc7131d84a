"""A review or a drill, as a learner goes through it. Every front end only draws its view."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec

from initquiz.cards.working import Working
from initquiz.language import tr
from initquiz.schedule.model import Rating
from initquiz.study.decks import personal_remarks
from initquiz.study.decks.rows import CardRef
from initquiz.study.review.dealer import Turn
from initquiz.study.review.meanwhile import StaleCardError
from initquiz.study.review.rounds import Round
from initquiz.study.review.stuck import Remedies, basics_of, remedies_for
from initquiz.study.review.view import ShownCard, View

Arguments = ParamSpec("Arguments")


class _State(NamedTuple):
    turn: Turn  # The one that is rated.
    working: Working
    retry: Turn | None = None  # The same card with new numbers, which is shown in its place.

    @property
    def shown(self) -> Turn:
        return self.retry or self.turn


def _command(
    act: Callable[Concatenate["Session", _State, Arguments], _State | None],
) -> Callable[Concatenate["Session", int, Arguments], None]:
    """`act` gives the next state. Its caller passes a view's token in place of the state."""

    @wraps(act)
    def run(
        session: "Session", token: int, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> None:
        if token == session.view.token and (state := session._state):
            session._change(lambda: act(session, state, *args, **kwargs))

    return run


class Session:
    """Each command saves before it returns. One that does not fit the view changes nothing."""

    def __init__(self, round_: Round) -> None:
        self.round = round_
        self.view = View(0, None, *round_.progress, can_undo=False)
        self._state: _State | None = None
        self._previous: tuple[_State, ShownCard] | None = None
        self._notices: list[str] = []
        self._asked_at = self._now()
        self._paused_at: float | None = None

    def start(self) -> None:
        self._change(self._next)

    @property
    def remark(self) -> str:
        """The learner's own, on the card that is shown."""
        state = self._state
        return personal_remarks.remark_of(self.round.library, state.turn.ref.key) if state else ""

    def take_notices(self) -> list[str]:
        """What the learner should know and has not been told, such as why a card was skipped."""
        notices, self._notices = self._notices + self.round.take_notices(), []
        return notices

    def pause(self) -> None:
        """Time on the lesson or the help is not time on the card, which plans are made from."""
        self._paused_at = self._now()

    def resume(self) -> None:
        if self._paused_at is not None:
            self._asked_at += self._now() - max(self._paused_at, self._asked_at)
            self._paused_at = None

    @_command
    def submit(self, state: _State, response: str | None) -> _State:
        """Answer the field that is asked, or reveal a card. None gives up."""
        if state.working.is_finished:
            return state
        working = state.working.answered(response)
        if working.verdict and state.retry:
            self.round.retry(state.retry, working, self._seconds)
        elif working.verdict:
            self.round.answer(state.turn, working, self._seconds)
        return state._replace(working=working)

    @_command
    def hint(self, state: _State) -> _State:
        return state._replace(working=state.working.with_a_hint())

    @_command
    def take_steps(self, state: _State) -> _State:
        return state._replace(working=state.working.with_steps())

    @_command
    def look_up(self, state: _State) -> _State:
        """In the lesson or the editor. For a card that has been studied, that is a hint."""
        is_help = state.turn.memory.strength and not state.working.is_finished
        return state._replace(working=state.working.helped()) if is_help else state

    @_command
    def rate(self, state: _State, rating: Rating | None = None) -> _State | None:
        """Go on to the next card, with this rating or the suggested one."""
        return self._rated(state, rating) if state.working.is_finished else state

    @_command
    def practise_basics(self, state: _State) -> _State | None:
        """Go on to the weakest cards that this one builds on. It comes back after them."""
        if not (self.view.card and self.view.card.remedies):
            return state
        basics = basics_of(self.round.library, self.round.dealer.deck_of(state.turn), state.turn)
        if not basics:
            self._notices.append(tr("The topics that it needs have no card to ask."))
            return state
        return self._rated(state, Rating.AGAIN if state.working.is_revealed else None, basics)

    @_command
    def retry(self, state: _State) -> _State:
        """Ask the card again, with another answer if it has one."""
        if not (self.view.card and self.view.card.can_retry):
            return state
        retry = self.round.deal(state.shown.ref) or state.shown
        return _State(state.turn, self._begin(retry), retry)

    @_command
    def set_remark(self, state: _State, text: str) -> _State | None:
        personal_remarks.set_remark(self.round.library, state.shown.ref.key, text)
        return self._as_it_is_now(state)

    @_command
    def postpone(self, state: _State) -> _State | None:
        if not (self.view.card and self.view.card.can_postpone):
            return state
        self.round.postpone(state.turn)
        return self._next()

    @_command
    def suspend(self, state: _State) -> _State | None:
        self.round.suspend(state.turn)
        return self._next()

    @_command
    def look_back(self, state: _State) -> _State:
        """Return to the feedback before this card, for a front end that does not stop there."""
        if self._previous is None or state.working.is_begun:
            return state
        (previous, _), self._previous = self._previous, None
        return previous

    def note_changed(self, undo: Callable[[], object]) -> None:
        """The learner has edited, moved or deleted the note that is shown."""
        if state := self._state:
            self.round.note_changed(state.turn, undo)
            self._change(lambda: self._as_it_is_now(state))

    def undo(self, token: int) -> None:
        """Take back the last part, or else the last answer or other change."""
        if token == self.view.token and self.view.can_undo:
            self._change(self._undone)

    def refresh(self) -> None:
        """Follow an edit of the card's file, or a change of language."""
        if (state := self._state) is None:
            return
        fresh = self.round.deal(state.shown.ref, state.shown.question.seed)
        if fresh is None:
            self._change(self._next)
        elif (fresh.question.card, fresh.topic) != (state.shown.question.card, state.shown.topic):
            self._change(lambda: _reworded(state, fresh))

    @property
    def _seconds(self) -> float:
        return self._now() - self._asked_at

    def _now(self) -> float:
        return self.round.library.stopwatch()

    def _change(self, following: Callable[[], _State | None]) -> None:
        try:
            state = following()
        except StaleCardError as error:
            self._notices.append(str(error))
            state = self._next()
        if state and _is_helped(state) and not _is_helped(self._state):
            self.round.note_help(state.turn)
        card = state and self._shown(state)
        self._state = state and state._replace(turn=state.turn._replace(opens_topic=False))
        can_undo = self.round.can_undo or _is_half_done(state)
        last = self._previous and self._previous[1]
        self.view = View(self.view.token + 1, card, *self.round.progress, can_undo, last)

    def _rated(
        self, state: _State, rating: Rating | None, ask_next: Sequence[CardRef] = ()
    ) -> _State | None:
        if suggested := self._suggested(state):
            hinted = state.working.had_help
            self.round.rate(state.turn, rating or suggested, self._seconds, hinted=hinted)
        self.round.ask_next(ask_next)
        following = self._next()
        if state.working.verdict and self.view.card:
            self._previous = state, self.view.card
        return following

    def _next(self) -> _State | None:
        return self._asking(self.round.next_turn())

    def _asking(self, turn: Turn | None) -> _State | None:
        self._previous = None
        return turn and _State(turn, self._begin(turn))

    def _begin(self, turn: Turn) -> Working:
        self._asked_at = self._now()
        return Working(turn.question.with_steps() if turn.starts_with_steps else turn.question)

    def _as_it_is_now(self, state: _State) -> _State | None:
        fresh = self.round.deal(state.shown.ref, state.shown.question.seed)
        return _reworded(state, fresh) if fresh else self._next()

    def _undone(self) -> _State | None:
        if (state := self._state) and _is_half_done(state):
            return state._replace(working=state.working.without_the_last_answer())
        if self.round.undo_note_change():
            is_graded = state and state.working.verdict
            return self._as_it_is_now(state) if state and is_graded else self._next()
        answer = self.round.last_answer
        state = self._asking(self.round.undo())
        if not (state and answer and len(answer.working.marks) > 1):
            return state
        asked, question = answer.working.question, state.turn.question
        if (asked.card.key, asked.seed) != (question.card.key, question.seed):
            return state
        self._asked_at -= answer.seconds  # The earlier parts stay, and so does their time.
        return state._replace(working=answer.working.without_the_last_answer().reworded(question))

    def _suggested(self, state: _State) -> Rating | None:
        if not state.working.is_finished:
            return None
        if state.working.is_revealed:
            return Rating.GOOD
        is_scheduled = state.turn.standing.is_scheduled_in(self.round.mode)
        return self.round.rating_of(state.turn) if is_scheduled else None

    def _remedies(self, state: _State) -> Remedies | None:
        """A card that the learner rates is only known to be missed once it is gone."""
        working = state.working
        may_be_missed = working.is_revealed or (working.verdict and not working.verdict.right)
        return remedies_for(state.shown) if may_be_missed else None

    def _shown(self, state: _State) -> ShownCard:
        turn, working, is_review = state.turn, state.working, self.round.mode == "review"
        is_first_sight = not (state.shown.memory.reviews or state.shown.memory.strength)
        suggested = self._suggested(state)
        return ShownCard(
            working,
            place=self.round.progress[0] + (working.verdict is None and state.retry is None),
            memory=turn.memory,
            topic=state.shown.topic,
            names_topic=working.is_finished or (is_review and is_first_sight),
            opens_topic=turn.opens_topic,
            is_retry=state.retry is not None,
            can_postpone=self.round.mode != "test",
            remedies=self._remedies(state),
            suggested=suggested,
            intervals=self.round.intervals(turn, working) if suggested else None,
            help=self.round.help_with(turn, working),
        )


def _is_half_done(state: _State | None) -> bool:
    return state is not None and bool(state.working.marks) and not state.working.is_finished


def _is_helped(state: _State | None) -> bool:
    """Whether it has shown a hint or a missed part's answer, which no attempt has saved yet."""
    if state is None or state.retry or state.working.is_finished:
        return False
    return state.working.had_help or not all(mark.right for mark in state.working.marks)


def _reworded(state: _State, fresh: Turn) -> _State:
    working = state.working.reworded(fresh.question)
    # A graded answer is saved already, and keeps the memory that it was given on.
    kept = state.shown._replace(ref=fresh.ref, question=fresh.question, topic=fresh.topic)
    if state.retry:
        return _State(state.turn, working, kept)
    return _State(kept if working.verdict else fresh._replace(opens_topic=False), working)
