"""What is said of a class's exams."""

from initquiz.language import tr
from initquiz.study.classroom.exams import ClassExam, Stage
from initquiz.study.classroom.sittings import Sittings, Standing


def stage_name(stage: Stage) -> str:
    return {
        "waiting": tr("Not open yet"),
        "open": tr("Open now"),
        "closed": tr("Closed"),
        "released": tr("Marks released"),
    }[stage]


def standing_names() -> dict[Standing, str]:
    return {"absent": tr("Not begun"), "sitting": tr("Writing"), "handed in": tr("Handed in")}


def attendance(sittings: Sittings, exam: ClassExam) -> list[tuple[str, int]]:
    return [(name, len(sittings.students(exam, each))) for each, name in standing_names().items()]
