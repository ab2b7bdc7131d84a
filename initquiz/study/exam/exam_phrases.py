"""What the app, plain mode and printed papers all say about an exam."""

import math
from collections import Counter
from collections.abc import Sequence

from initquiz.language import tr, tr_count
from initquiz.study.exam.answering import Answering
from initquiz.study.exam.history import PastExam
from initquiz.study.exam.scoring import ExamResult, Score
from initquiz.study.exam.unfinished import Unfinished
from initquiz.study.phrases import duration

_EXAMS_IN_A_TREND = 8


def clock(seconds: float) -> str:
    minutes, seconds = divmod(math.ceil(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def time_left(seconds: float) -> str:
    return tr("{time} left", time=clock(seconds))


def figure(points: float) -> str:
    return f"{points:.2f}".rstrip("0").removesuffix(".")


def worth(points: float) -> str:
    return tr("1 point") if points == 1 else tr("{points} points", points=figure(points))


def fraction(score: Score) -> str:
    return f"{figure(score.earned)}/{figure(score.points)}"


def questions(count: int) -> str:
    return tr_count(count, "{count} question", "{count} questions")


def trend(exams: Sequence[PastExam]) -> str:
    """Empty until there is an earlier exam to compare with."""
    shares = " → ".join(f"{exam.score.share:.0%}" for exam in exams[-_EXAMS_IN_A_TREND:])
    return tr("Your last exams: {shares}", shares=shares) if len(exams) > 1 else ""


def outcome(result: ExamResult) -> str:
    return tr(
        "{earned} of {points} points ({share:.0%}), in {time}",
        earned=figure(result.score.earned),
        points=figure(result.score.points),
        share=result.score.share,
        time=duration(result.seconds),
    )


def remarks(result: ExamResult, memories_moved: int) -> str:
    """What stands under the outcome. Often nothing."""
    own = tr("You marked {score} points yourself.", score=fraction(result.self_marked))
    moved = tr_count(
        memories_moved,
        "{count} answer counts as a review of its card.",
        "{count} answers count as reviews of their cards.",
    )
    return " ".join([own] * bool(result.self_marked.points) + [moved] * bool(memories_moved))


def marking_begins() -> str:
    return tr("The clock is stopped. Now compare your answers with the right ones, and mark them.")


def about_mock_exams() -> str:
    return tr(
        "Against the clock, with no hints and no feedback until the end. "
        "Your answers to studied cards count as reviews."
    )


def state_of(exam: Unfinished) -> list[str]:
    request, answered = exam.paper.request, sum(entry.is_begun for entry in exam.entries)
    return [
        *filter(None, [request.title, request.student, request.name]),
        tr("{answered} of {total} answered", answered=answered, total=len(exam.entries)),
        tr("only the marking is left") if exam.is_closed else time_left(exam.seconds_left),
    ]


def state_names() -> dict[str, str]:
    return {
        "answered": tr("answered"),
        "open": tr("open"),
        "faulty": tr("to be fixed"),
        "flagged": tr("flagged"),
    }


def tally(sitting: Answering) -> dict[str, int]:
    """How many questions are in each of the `state_names`, if any are."""
    counts = Counter[str](map(sitting.state_of, range(len(sitting.entries))))
    counts["flagged"] = sum(entry.flagged for entry in sitting.entries)
    return {state: counts[state] for state in state_names() if counts[state]}
