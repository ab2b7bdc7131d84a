"""A round of cards: which comes next, and what each answer writes to the log."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from initquiz.cards.working import Working
from initquiz.errors import ProblemError
from initquiz.language import tr
from initquiz.schedule import events
from initquiz.schedule.attempts import stage_of, suggest_rating
from initquiz.schedule.events import Change, Event
from initquiz.schedule.memory import LEECH_LAPSES
from initquiz.schedule.model import Rating
from initquiz.store.cards import Scope
from initquiz.study.decks.rows import CardRef
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library
from initquiz.study.planning.agenda import timekeeper_for
from initquiz.study.planning.plans import solve_plans
from initquiz.study.review.answers import Answer
from initquiz.study.review.dealer import Dealer, MissingDeckError, Turn
from initquiz.study.review.meanwhile import believable_due, key_for, require_unchanged, row_of_turn
from initquiz.study.review.scheduler import Scheduler
from initquiz.study.review.summary import Summary, summary_of
from initquiz.study.review.today import THE_DAY, Choice, todays_cards
from initquiz.study.review.view import Help

# Enough cards in between that a missed answer has to be recalled, not just repeated.
CARDS_BEFORE_A_MISS_RETURNS = 5

# Is given the cards that wait, before each turn, and answers with those that should.
Revise = Callable[[Sequence[CardRef]], Sequence[CardRef]]


class _Action(NamedTuple):
    """Something that the learner did to a card, with what it takes to undo it."""

    turn: Turn
    waiting_before: tuple[CardRef, ...]
    events: list[Event]
    answer: Answer | None = None
    rating: Rating | None = None
    intervals: Mapping[Rating, int] | None = None  # Those that were offered with the answer.


class _NoteChange(NamedTuple):
    after_actions: int
    unanswered: list[CardRef]  # Its card, which is asked once the change is undone.
    undo: Callable[[], object]


class Round:
    """Call `next_turn`, then `answer` or `rate`, and again. Each call saves before it returns."""

    def __init__(
        self,
        library: Library,
        shelf: Sequence[Shelved],
        refs: Sequence[CardRef],
        mode: Literal["review", "drill", "test"] = "review",
        *,
        choice: Choice = THE_DAY,
        revise: Revise = tuple,
    ) -> None:
        self.library = library
        self.mode = mode
        self.choice = choice
        self.dealer = Dealer(library, shelf)
        self._scheduler = Scheduler(library)
        self._revise = revise
        self._waiting = tuple(refs)
        self._actions: list[_Action] = []
        self._note_changes: list[_NoteChange] = []
        self._notices: list[str] = []
        self._asked_for: set[CardRef] = set()  # Even if they are done for today.
        self._lessons_shown: set[tuple[int, object]] = set()

    @property
    def progress(self) -> tuple[int, int]:
        """The turns that are done, and all of them. A miss adds one, since its card returns."""
        return len(self._actions), len(self._actions) + len(self._waiting)

    @property
    def waiting(self) -> Sequence[CardRef]:
        return self._waiting

    @property
    def can_undo(self) -> bool:
        return bool(self._actions or self._note_changes)

    @property
    def last_answer(self) -> Answer | None:
        """What `undo` would take back, if that is an answer."""
        return self._actions[-1].answer if self._actions else None

    def take_notices(self) -> list[str]:
        """What the learner should know and has not been told, such as why a card was skipped."""
        notices, self._notices = self._notices, []
        return notices

    def next_turn(self) -> Turn | None:
        self._waiting = tuple(self._revise(self._waiting))
        while self._waiting:
            ref = self._waiting[0]
            if (turn := self.deal(ref)) and self._is_wanted(turn):
                if turn.has_new_answer:
                    self._notices.append(tr("This card's answer has changed since you learned it."))
                return self._with_lesson_once(turn)
            self._drop({turn.ref if turn else ref})
        return None

    def deal(self, ref: CardRef, seed: int | None = None) -> Turn | None:
        try:
            turn = self.dealer.deal(ref, seed)
        except MissingDeckError as error:
            self._notices.append(str(error))
            self._drop({other for other in self._waiting if other.deck == ref.deck})
        except ProblemError as error:
            self._notices.append(tr("A card was skipped. {problem}", problem=error))
        else:
            if turn and turn.ref != ref:
                self._follow(ref, turn.ref)
            return turn
        return None

    def intervals(self, turn: Turn, working: Working) -> Mapping[Rating, int] | None:
        """The days that each rating would give, unless the answer leaves the schedule alone."""
        if not turn.standing.is_scheduled_in(self.mode):
            return None
        action = self._action_of(turn)
        offered = action and action.intervals
        hinted = self.help_with(turn, working) in ("miss", "hint")
        return offered or self._scheduler.intervals(turn.standing, hinted=hinted)

    def help_with(self, turn: Turn, working: Working) -> Help | None:
        # To overrule a miss is to pass with the answer in view.
        if not all(mark.right for mark in working.marks):
            return "miss"
        if working.had_help:
            return "hint"
        is_repeat = stage_of(turn.standing.memory.last_day, self.library.today) == "repeat"
        return "earlier" if is_repeat or turn.standing.had_help_today else None

    def rating_of(self, turn: Turn) -> Rating | None:
        action = self._action_of(turn)
        return action and action.rating

    def answer(self, turn: Turn, working: Working, seconds: float) -> None:
        """Save a graded answer, with the rating that it suggests."""
        answer = _graded(working, seconds)
        self._save(turn, answer, suggest_rating(right=answer.right, hinted=working.had_help))

    def rate(self, turn: Turn, rating: Rating, seconds: float = 0, *, hinted: bool = False) -> None:
        """Rate a revealed card, or change the rating of the one that was just answered."""
        action = self._action_of(turn)
        if action is None or action.answer is None:
            answer = Answer(
                Working(turn.question, asked_for_help=hinted), seconds, rating != Rating.AGAIN
            )
            self._save(turn, answer, rating)
        elif action.rating != rating:
            self._save(turn, action.answer, rating, replacing=action)

    def retry(self, turn: Turn, working: Working, seconds: float) -> None:
        """Save one more try with new numbers. It counts for the mistakes, and is not rated."""
        saved = self._commit(turn, events.ATTEMPT, _graded(working, seconds).as_attempt("retry"))
        if self._actions:
            self._actions[-1].events.extend(saved)

    def note_help(self, turn: Turn) -> None:
        """Save that an unfinished card has given help, since the learner may leave it so."""
        if not turn.standing.had_help_today:
            self._commit(turn, events.HELP, {})

    def ask_next(self, refs: Sequence[CardRef]) -> None:
        self._asked_for.update(refs)
        self._waiting = tuple(dict.fromkeys([*refs, *self._waiting]))

    def suspend(self, turn: Turn) -> None:
        self._set_aside(turn, events.SUSPEND, {})

    def postpone(self, turn: Turn) -> None:
        """Put a card off until tomorrow. One that is not due before then stays as it is."""
        tomorrow = self.library.today + 1
        with self.library.db.read() as tx:
            row = row_of_turn(tx, turn)
            due = max(tomorrow, believable_due(tx, row, self.library.today) if row else 0)
        self._set_aside(turn, events.RESCHEDULE, {"due": due})

    def note_changed(self, turn: Turn, undo: Callable[[], object]) -> None:
        """The learner has edited, moved or deleted this card's note."""
        unanswered = [] if self._action_of(turn) else [turn.ref]
        self._note_changes.append(_NoteChange(len(self._actions), unanswered, undo))

    def undo_note_change(self) -> bool:
        """Take back a change to a note, if that is what the learner did last."""
        if not self._note_changes or self._note_changes[-1].after_actions < len(self._actions):
            return False
        _, unanswered, undo = self._note_changes.pop()
        undo()
        self._waiting = tuple(dict.fromkeys([*unanswered, *self._waiting]))
        return True

    def undo(self) -> Turn | None:
        """Take back the last answer, suspension or postponement, and return to its card."""
        if not self._actions:
            return None
        action = self._actions[-1]
        self.library.commit(events.voiding(action.events))
        self._actions.pop()
        self._waiting = (
            action.turn.ref,
            *(r for r in action.waiting_before if r != action.turn.ref),
        )
        turn = self.deal(action.turn.ref, action.turn.question.seed)
        if turn and self._is_wanted(turn):
            return turn._replace(opens_topic=False)
        self._waiting = action.waiting_before
        return self.next_turn()

    def summary(self) -> Summary:
        return summary_of([(a.turn, a.answer) for a in self._actions if a.answer])

    def _follow(self, old: CardRef, new: CardRef) -> None:
        """An edit has given a card another key."""

        def renamed(refs: Sequence[CardRef]) -> tuple[CardRef, ...]:
            return tuple(new if ref == old else ref for ref in refs)

        self._waiting = tuple(dict.fromkeys(renamed(self._waiting)))
        for change in self._note_changes:
            change.unanswered[:] = renamed(change.unanswered)
        if self._actions and (action := self._actions[-1]).turn.ref == old:
            turn, before = action.turn._replace(ref=new), renamed(action.waiting_before)
            self._actions[-1] = action._replace(turn=turn, waiting_before=before)

    def _is_wanted(self, turn: Turn) -> bool:
        """Whether the card is still to be asked, whatever another window has done to it."""
        memory, today = turn.memory, self.library.today
        # Not being due is no reason to skip it, since an exam plan asks for cards early.
        is_done_today = (memory.last_day or 0) >= today and (memory.due or 0) > today
        is_practice = self.mode != "review" or turn.ref in self._asked_for
        return not memory.suspended and (is_practice or not is_done_today)

    def _with_lesson_once(self, turn: Turn) -> Turn:
        lesson = (turn.ref.deck, turn.topic and turn.topic.place)
        first = turn.opens_topic and lesson not in self._lessons_shown
        self._lessons_shown.add(lesson)
        return turn._replace(opens_topic=first)

    def _action_of(self, turn: Turn) -> _Action | None:
        if not self._actions:
            return None
        action = self._actions[-1]
        same = (action.turn.ref, action.turn.question.seed) == (turn.ref, turn.question.seed)
        return action if same else None

    def _save(
        self, turn: Turn, answer: Answer, rating: Rating, replacing: _Action | None = None
    ) -> None:
        attempt = answer.as_attempt(self.mode)
        if intervals := self.intervals(turn, answer.working):
            attempt = self._scheduler.scheduled(attempt, turn.standing, rating, intervals)
        replaced, retries = (replacing.events[:1], replacing.events[1:]) if replacing else ([], [])
        with self.library.db.write() as tx:
            row = row_of_turn(tx, turn)
            if intervals and row:
                require_unchanged(tx, row, replaced[0].id if replaced else turn.memory.head)
            change = Change(events.ATTEMPT, key_for(tx, turn, row), attempt)
            saved = self.library.record(tx, [change, *events.voiding(replaced)])[0]
        before = self._actions.pop().waiting_before if replacing else self._waiting
        self._actions.append(_Action(turn, before, [saved, *retries], answer, rating, intervals))
        rest = [ref for ref in before if ref != turn.ref]
        if rating == Rating.AGAIN:
            rest.insert(CARDS_BEFORE_A_MISS_RETURNS, turn.ref)
            if attempt.get("stage") == "review" and turn.memory.lapses + 1 >= LEECH_LAPSES:
                self._notices.append(
                    tr("This card is a leech: you keep forgetting it. Reword it, or suspend it.")
                )
        self._waiting = tuple(rest)

    def _commit(self, turn: Turn, kind: str, payload: Mapping[str, Any]) -> list[Event]:
        with self.library.db.write() as tx:
            key = key_for(tx, turn, row_of_turn(tx, turn))
            return self.library.record(tx, [Change(kind, key, payload)])

    def _set_aside(self, turn: Turn, kind: str, payload: Mapping[str, Any]) -> None:
        self._actions.append(_Action(turn, self._waiting, self._commit(turn, kind, payload)))
        self._drop({turn.ref})

    def _drop(self, refs: set[CardRef]) -> None:
        self._waiting = tuple(ref for ref in self._waiting if ref not in refs)


def _graded(working: Working, seconds: float) -> Answer:
    assert working.verdict is not None
    return Answer(working, seconds, working.verdict.right)


def review_round(library: Library, shelf: Sequence[Shelved], choice: Choice = THE_DAY) -> Round:
    solve_plans(library, shelf)
    refs = todays_cards(library, shelf, choice)
    # A topic that is named, or more cards, are asked whatever a plan's minutes say.
    timed = shelf if choice.topic is None and not choice.more else []
    revise = timekeeper_for(library, timed, Scope(choice.tag)).revise
    return Round(library, shelf, refs, choice=choice, revise=revise)
