"""A class exam's results, for the instructor and, once they are released, for each student."""

from contextlib import suppress
from typing import NamedTuple

from initquiz.cards.working import Working
from initquiz.errors import UserError
from initquiz.formats.printed.reports import ReportTable
from initquiz.language import tr
from initquiz.study.classroom.classroom import Student
from initquiz.study.classroom.exams import ClassExam, Exams
from initquiz.study.classroom.sittings import Sittings
from initquiz.study.exam import result_files
from initquiz.study.exam.handing_in import version_of
from initquiz.study.exam.report import gradebook
from initquiz.study.exam.report.gathering import Exam, Handed
from initquiz.study.exam.report.regrading import CorrectedDeck, regraded
from initquiz.study.exam.report.remarking import worked_again
from initquiz.study.exam.result_files import ResultFile
from initquiz.study.exam.scoring import Score
from initquiz.study.output_files import write_whole


class Solution(NamedTuple):
    working: Working
    score: Score


def results_of(exams: Exams, exam: ClassExam) -> Exam | None:
    """None until someone has handed in. No result is left out: a damaged one is an error."""
    handed = []
    for student in exams.classroom.students:
        if (file := exams.result_file(exam, student)).exists():
            try:
                handed.append(Handed(file, result_files.read(file)))
            except UserError as error:
                raise UserError(f"{file}: {error}") from None
    return Exam(handed, []) if handed else None


def gradebook_of(exams: Exams) -> ReportTable:
    results = filter(None, (results_of(exams, exam) for exam in exams.all))
    enrolled = (gradebook.Student(each.id, each.name) for each in exams.classroom.students)
    return gradebook.gradebook_of(list(results), enrolled).table


def regrade(exams: Exams, exam: ClassExam) -> list[str]:
    """By the deck as it is now, and says what changed. It can be done again after another edit."""
    if (before := results_of(exams, exam)) is None:
        raise UserError(tr("No one has handed it in yet."))
    (after,), changes = regraded(exams.classroom.library, [exams.classroom.deck()], [before])
    for old, new in zip(before.counted, after.counted, strict=True):
        if new != old:
            write_whole(new.file, result_files.as_json(new.sheet))
    lines = [
        f"{tr('{card}: {gained} gained, {lost} lost.', card=card, gained=gained, lost=lost)} "
        + (f"{tr('Not regraded')} {obstacles}" if obstacles else "")
        for card, gained, lost, _, obstacles in changes.rows
    ]
    return lines or [tr("None of these questions has changed, so every mark stands.")]


def released_result(exams: Exams, exam: ClassExam, student: Student) -> ResultFile | None:
    file = exams.result_file(exam, student)
    return result_files.read(file) if exam.is_released and file.exists() else None


def solutions(sittings: Sittings, exam: ClassExam, student: Student) -> list[Solution]:
    """In the order that the student had. Empty until they are released."""
    if (sheet := released_result(sittings.exams, exam, student)) is None:
        return []
    sitting, classroom = sittings.of(exam.number, student), sittings.exams.classroom
    corrected, found = None, []
    for scored in sitting.result().items:
        slot, working = scored.item.slot, scored.working
        answered = sheet.questions[slot.place]
        if answered.version != version_of(slot.source, slot.tolerance):
            corrected = corrected or CorrectedDeck(classroom.library, classroom.deck())
            with suppress(UserError):  # It has been edited again since it was regraded.
                working = worked_again(answered, corrected.current(answered).card, sheet.lang)
        found.append(Solution(working, Score(answered.earned, answered.points)))
    return found
