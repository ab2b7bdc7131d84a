"""A row for each student, and a column for each exam."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from initquiz.formats.printed.reports import Cell, ReportTable, table_csv
from initquiz.language import tr
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.report.gathering import Exam, Remark
from initquiz.study.exam.request import person_key
from initquiz.study.output_files import require_replaceable, write_whole

_NAMING_COLUMNS = 2


class Student(NamedTuple):
    id: str
    name: str


class Gradebook(NamedTuple):
    table: ReportTable
    doubts: list[Remark]


def gradebook_of(exams: Sequence[Exam], enrolled: Iterable[Student] = ()) -> Gradebook:
    """An exam that a student did not sit leaves a blank. `enrolled` get a row in any case."""
    students = {person_key(*student): student for student in enrolled}
    for sheet in (sheet for exam in exams for sheet in exam.sheets):
        if not students.get(sheet.person, Student("", "")).name:
            students[sheet.person] = Student(sheet.student, sheet.name)
    owners = _owners_of_names(students, exams)
    points: defaultdict[str, dict[int, float]] = defaultdict(dict)
    doubts = []
    for column, exam in enumerate(exams):
        out_of = exam.usual.score.points
        for file, sheet in exam.counted:
            owner = owners.get(sheet.person, sheet.person)
            points[owner][column] = sheet.score.share * out_of
            if owner != sheet.person:
                text = tr("Has no id, and is counted for {id}.", id=students[owner].id)
                doubts.append(Remark(file, sheet.who, text))
            if exam_phrases.figure(sheet.score.points) != exam_phrases.figure(out_of):
                text = tr(
                    "Earned {score}, which is scaled.", score=exam_phrases.fraction(sheet.score)
                )
                doubts.append(Remark(file, sheet.who, text))
    rows: list[list[Cell]] = [
        [*student, *map(points[person].get, range(len(exams)))]
        for person, student in sorted(students.items(), key=lambda pair: _rank(pair[1]))
        if person not in owners
    ]
    header = [tr("Student ID"), tr("Name"), *_headings(exams)]
    return Gradebook(ReportTable(tr("Gradebook"), header, rows), doubts)


def write_gradebook(gradebook: Gradebook, path: Path, *, force: bool = False) -> None:
    """A file is replaced only if the new one holds all that it did."""
    text = table_csv(gradebook.table)

    def is_outgrown(existing: Path) -> bool:
        try:
            old = _cells(existing.read_text(encoding="utf-8"))
        except (UnicodeDecodeError, csv.Error):
            return False
        return bool(old) and old <= _cells(text)

    require_replaceable(path, is_outgrown, force=force)
    write_whole(path, text.encode(errors="replace"))


def _cells(text: str) -> set[tuple[str, ...]]:
    """Each that is not empty, with its student and its heading."""
    header, *rows = csv.reader(text.splitlines())
    return {
        (*row[:_NAMING_COLUMNS], *header[column : column + 1], cell)
        for row in [header, *rows]
        for column, cell in enumerate(row)
        if cell
    }


def _owners_of_names(students: dict[str, Student], exams: Sequence[Exam]) -> dict[str, str]:
    """For results with a name alone, the one student with an id whom they can belong to."""
    namesakes = defaultdict(list)
    for person, student in students.items():
        if student.id:
            namesakes[person_key("", student.name)].append(person)
    sitters = [{sheet.person for sheet in exam.sheets} for exam in exams]
    return {
        name: owners[0]
        for name, owners in namesakes.items()
        if name in students
        and len(owners) == 1
        and not any({name, owners[0]} <= each for each in sitters)
    }


def _rank(student: Student) -> tuple[bool, int, str, str]:
    """By id, with 9 before 10."""
    return not student.id, len(student.id), student.id.casefold(), student.name.casefold()


def _headings(exams: Sequence[Exam]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for exam in exams:
        usual, day = exam.usual, exam.sheets[0].finished.partition("T")[0]
        title = usual.exam or f"{usual.title} {day}"
        seen[title] += 1
        number = f" #{seen[title]}" if seen[title] > 1 else ""
        yield f"{title}{number} ({exam_phrases.figure(usual.score.points)})"
