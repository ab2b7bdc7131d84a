"""A round, line by line."""

import time
import unicodedata
from contextlib import suppress

from initquiz.cards.shapes import Reveal
from initquiz.cli.output import say, tell
from initquiz.cli.plain.questions import (
    measured_or_told,
    print_question,
    print_solution,
    print_verdict,
    read_line,
    request_for,
)
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.schedule.model import Rating
from initquiz.study import phrases
from initquiz.study.review.dealer import Turn
from initquiz.study.review.rounds import Round, StaleCardError
from initquiz.study.review.today import overview

_COMMANDS = (":hint", ":giveup", ":lesson", ":undo", ":postpone", ":suspend", ":quit")


class _MovedOnError(Exception):
    """The learner left the card unanswered, for this turn or for the next one in line."""

    def __init__(self, turn: Turn | None = None) -> None:
        self.turn = turn


def run_round(round_: Round) -> None:
    if round_.progress[1]:
        tell(tr("In place of an answer, you can type: {commands}", commands=" ".join(_COMMANDS)))
    with suppress(EOFError, KeyboardInterrupt):
        turn = round_.next_turn()
        while turn:
            _tell_notices(round_)
            turn = _Asking(round_, turn).run() or round_.next_turn()
    _tell_notices(round_)
    _print_summary(round_)


class _Asking:
    def __init__(self, round_: Round, turn: Turn) -> None:
        self._round = round_
        self._turn = turn
        self._question = turn.question
        self._hints_shown = 0
        self._started = time.monotonic()

    def run(self) -> Turn | None:
        """Ask the card. Returns the turn to go back to, after an undo."""
        if self._turn.opens_topic:
            self._print_lesson()
        done, total = self._round.progress
        say(f"\n[{done + 1}/{total}] {self._topic(answered=False)}".rstrip())
        print_question(self._question)
        try:
            if isinstance(self._question.shape, Reveal):
                self._ask_to_rate()
            else:
                self._ask_to_answer()
        except _MovedOnError as moved:
            return moved.turn
        except StaleCardError as error:
            tell(str(error))
        return None

    def _topic(self, *, answered: bool) -> str:
        return plain(phrases.topic_title(self._round, self._turn, answered=answered))

    def _print_solution(self) -> None:
        print_solution(self._question, measured_or_told(self._question))
        if (topic := self._topic(answered=True)) != self._topic(answered=False):
            say(f"{tr('Topic')}: {topic}")

    def _ask_to_rate(self) -> None:
        self._read(request_for(self._question))
        self._print_solution()
        intervals = self._round.intervals(self._turn)
        names = {str(rating.value): phrases.rating_name(rating) for rating in Rating}
        if self._round.mode == "review":
            for rating, days in intervals.items():
                names[str(rating.value)] += f" ({phrases.short_interval(days)})"
        request = ", ".join(f"{digit} {name}" for digit, name in names.items()) + ":"
        while (typed := self._read_rating(request)) not in names:
            say(f"? {tr('Answer with numbers from 1 to {count}.', count=len(names))}")
        self._round.rate(self._turn, Rating(int(typed)), time.monotonic() - self._started)

    def _read_rating(self, request: str) -> str:
        line = self._read(request)
        return str(Rating.AGAIN.value) if line is None else unicodedata.normalize("NFKC", line)

    def _ask_to_answer(self) -> None:
        while True:
            response = self._read(request_for(self._question))
            if response == "":
                say(f"? {tr('No answer yet. Type :giveup if you do not know.')}")
                continue
            seconds = time.monotonic() - self._started
            verdict = self._round.answer(
                self._turn, response, seconds, hinted=self._hints_shown > 0
            )
            print_verdict(self._question, verdict)
            if verdict.result != "again":
                self._print_solution()
                return

    def _read(self, request: str) -> str | None:
        """The next line that is no command, or None if the learner gives up."""
        while (line := read_line(request)) in _COMMANDS and not self._is_right(line):
            match line:
                case ":giveup":
                    return None
                case ":hint":
                    self._print_hint()
                case ":lesson":
                    self._print_lesson()
                case ":quit":
                    raise EOFError
                case ":undo":
                    self._undo()
                case ":postpone":
                    self._round.postpone(self._turn)
                    say(tr("Postponed to tomorrow."))
                    raise _MovedOnError
                case ":suspend":
                    self._round.suspend(self._turn)
                    say(tr("Suspended. You can resume it from Browse."))
                    raise _MovedOnError
        is_escaped = line.startswith("::") and f":{line.lstrip(':')}" in _COMMANDS
        return line[1:] if is_escaped and not self._is_right(line) else line

    def _is_right(self, line: str) -> bool:
        """Whoever is asked how to leave Vim types :quit as an answer."""
        return self._question.grade(line).right

    def _undo(self) -> None:
        if not self._round.can_undo:
            say(tr("There is nothing to undo."))
            return
        turn = self._round.undo()
        say(tr("Undone."))
        raise _MovedOnError(turn)

    def _print_hint(self) -> None:
        if self._hints_shown == len(self._question.hints):
            say(tr("There are no more hints."))
            return
        say(plain(self._question.hints[self._hints_shown]))
        self._hints_shown += 1

    def _print_lesson(self) -> None:
        topic = self._turn.topic
        if topic and topic.lesson:
            say(f"\n# {plain(topic.title)}\n\n{plain(topic.lesson)}")
        else:
            say(tr("This card has no lesson."))


def _tell_notices(round_: Round) -> None:
    for notice in round_.take_notices():
        tell(notice)


def _print_summary(round_: Round) -> None:
    summary = round_.summary()
    if round_.progress[1] == 0:
        say(tr("Nothing to study now."))
    if summary.cards:
        say(f"\n{phrases.round_result(summary)}")
    for trap, count in summary.mistakes:
        say(f"  {count}× {plain(trap.title)}")
    say(phrases.whats_next(overview(round_.library, round_.dealer.shelf)))
