"""A mock exam, line by line."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from threading import Event, Thread
from unicodedata import normalize

from initquiz.cli.output import print_table, say, tell
from initquiz.cli.plain.questions import (
    print_field,
    print_solved,
    print_stem,
    read_line,
    request_for,
)
from initquiz.cli.plain.sounds import Speaker
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.study.decks.personal_remarks import with_own_remark
from initquiz.study.decks.shelf import Shelved
from initquiz.study.exam import exam_phrases, own_words
from initquiz.study.exam.history import past_exams
from initquiz.study.exam.scoring import ExamResult, ScoredItem
from initquiz.study.exam.sitting import Sitting
from initquiz.study.exam.unfinished import Unfinished
from initquiz.study.library import Library
from initquiz.study.sounds import cue_of_sheet


def run_exam(library: Library, shelf: Sequence[Shelved], exam: Unfinished) -> None:
    _introduce(exam)
    sitting = Sitting(library, shelf, exam)
    had_terminal = _has_terminal()
    try:
        with _ticking(sitting), suppress(EOFError):
            _ask_all(sitting)
        if had_terminal and not _has_terminal():
            return  # The input ended because the window was closed, and not to submit.
        _mark_all(sitting)
    except (KeyboardInterrupt, EOFError):
        sitting.tick()
        tell("\n" + tr("The exam is paused. Run the same command to resume it."))
        return
    result = sitting.submit()
    for number, scored in enumerate(result.items, 1):
        _print_scored(sitting, scored, f"{number}/{len(result.items)}")
    _print_summary(sitting, _after_overruling(sitting, result) if _has_terminal() else result)
    if sitting.save_to:
        tell(tr("Your result is in {path}.", path=sitting.save_to))


def _has_terminal() -> bool:
    return sys.stdin.isatty()


def _introduce(exam: Unfinished) -> None:
    paper = exam.paper
    if exam.notice:
        tell(exam.notice)
    if exam.is_closed:
        return
    tell(tr("Type one line for each question or part. An empty line skips it, and Ctrl+C pauses."))
    say(f"{exam_phrases.questions(len(paper.slots))} · {tr('seed {seed}', seed=paper.seed)}")


def _ask_all(sitting: Sitting) -> None:
    speaker = Speaker(sitting.library)
    for place, item in enumerate(sitting.items):
        blank = [at for at in sitting.open_fields(place) if not sitting.responses(place)[at]]
        if not (blank and sitting.takes_answers):
            continue
        sitting.go_to(place)
        question = item.question
        worth = exam_phrases.worth(question.card.note.points)
        time_left = exam_phrases.time_left(sitting.seconds_left)
        say(f"\n[{place + 1}/{len(sitting.items)}] {worth} · {time_left}")
        print_stem(question)
        for index in takewhile(lambda _: sitting.seconds_left, blank):
            field = question.fields[index]
            print_field(field, exam_phrases.worth(field.points) if field.label else "")
            cue = cue_of_sheet(question, index)
            if question.is_self_rated:
                sitting.respond(speaker.read_line(own_words.guidance(), cue))
                sitting.answer_in_mind()
            else:
                _take_answer(sitting, index, speaker.read_line(request_for(field, exam=True), cue))


def _take_answer(sitting: Sitting, field: int, typed: str) -> None:
    """Someone at a terminal may correct an unreadable answer. A pipe has one line a field."""
    sitting.respond(typed, field)
    while fault := sitting.faults_at(sitting.place)[field]:
        say(f"? {fault}")
        if not (_has_terminal() and sitting.seconds_left):
            return
        if not (corrected := read_line(tr("Type it again, or press Enter to leave it:"))):
            return
        sitting.respond(corrected, field)


def _mark_all(sitting: Sitting) -> None:
    """Raises EOFError if the marks run out, and then the exam stays unfinished."""
    if not sitting.unmarked:
        return
    sitting.close()
    say(f"\n{exam_phrases.marking_begins()}")
    for place in sitting.unmarked:
        say(f"\n[{place + 1}/{len(sitting.items)}]")
        print_solved(sitting.to_compare(place).question, None)
        sitting.mark(place, right=_was_right())


def _was_right() -> bool:
    request = tr("Type 1 if you were wrong, or 2 if you were right:")
    while (typed := normalize("NFKC", read_line(request))) not in ("1", "2"):
        if not _has_terminal():  # The later lines would mark the wrong questions.
            raise UserError(
                tr("'{typed}' is no mark. Run the same command to go on marking.", typed=typed)
            )
    return typed == "2"


@contextmanager
def _ticking(sitting: Sitting) -> Iterator[None]:
    """Keep the clock saved while the main thread waits for a line."""
    done = Event()

    def tick() -> None:
        # The next answer meets the same trouble, and tells it.
        with suppress(UserError):
            while sitting.takes_answers and not done.wait(1):
                sitting.tick()
            if not (done.is_set() or sitting.is_closed) and _has_terminal():
                tell("\n" + tr("Time is up. Press Enter for your results."))

    thread = Thread(target=tick)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _print_scored(sitting: Sitting, scored: ScoredItem, number: str) -> None:
    say(f"\n[{number}] {plain(scored.topic)} · {exam_phrases.fraction(scored.score)}")
    print_solved(with_own_remark(sitting.library, scored.question), scored.verdict.marks)


def _after_overruling(sitting: Sitting, result: ExamResult) -> ExamResult:
    with suppress(EOFError, KeyboardInterrupt):
        for place, item in enumerate(sitting.items):
            for field in sitting.near_misses(result.items[place]):
                request = tr(
                    "You typed '{typed}' for '{answer}'. Type 1 to count it as right:",
                    typed=sitting.responses(place)[field],
                    answer=plain(item.question.fields[field].shape.answer),
                )
                if read_line(request) in ("1", "１"):
                    result = sitting.overrule(place, field)
    return result


def _print_summary(sitting: Sitting, result: ExamResult) -> None:
    say()
    if result.timed_out:
        say(tr("Time is up."))
    say(exam_phrases.outcome(result))
    if remarks := exam_phrases.remarks(result, sitting.memories_moved):
        say(remarks)
    say()
    topics = ((plain(t), exam_phrases.fraction(s), f"{s.share:.0%}") for t, s in result.by_topic)
    print_table([(tr("Topic"), tr("Points"), ""), *topics])
    if result.mistakes:
        say()
        made = ((trap.name, f"{count}×", plain(trap.title)) for trap, count in result.mistakes)
        print_table([(tr("Mistake"), tr("Made"), ""), *made])
    if trend := exam_phrases.trend(past_exams(sitting.library, *result.paper.deck_ids)):
        say(f"\n{trend}")
