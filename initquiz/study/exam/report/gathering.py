"""Reads a class's result files, and sorts them into exams with one result for each student."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.exam import exam_phrases, result_files
from initquiz.study.exam.report.pairing import paired
from initquiz.study.exam.result_files import ResultFile


class Handed(NamedTuple):
    file: Path
    sheet: ResultFile


class Remark(NamedTuple):
    file: Path
    student: str
    text: str


class Exam(NamedTuple):
    counted: list[Handed]  # One for each student.
    left_out: list[Remark]

    @property
    def sheets(self) -> list[ResultFile]:
        return [handed.sheet for handed in self.counted]

    @property
    def usual(self) -> ResultFile:
        """A result from the version of the deck that most students had."""
        forms = Counter(map(form_of, self.sheets))
        versions = Counter(sheet.deck_version for sheet in self.sheets)
        return max(self.sheets, key=lambda s: (forms[form_of(s)], versions[s.deck_version]))

    @property
    def doubts(self) -> Iterator[Remark]:
        """On results that are counted all the same."""
        usual, minutes = self.usual, mode(sheet.minutes for sheet in self.sheets)
        for file, sheet in self.counted:
            if text := _difference(sheet, usual):
                yield Remark(file, sheet.who, text)
            if sheet.minutes != minutes:
                text = tr(
                    "Had {minutes:g} minutes, where most had {usual:g}.",
                    minutes=sheet.minutes,
                    usual=minutes,
                )
                yield Remark(file, sheet.who, text)


class Gathered(NamedTuple):
    exams: list[Exam]  # The earliest first. There is at least one.
    unreadable: list[Remark]

    @property
    def most_sat(self) -> Exam:
        """With every other file among those that are left out."""
        exam = max(self.exams, key=lambda exam: len(exam.counted))
        left_out = [*self.unreadable, *exam.left_out]
        for other in (each for each in self.exams if each is not exam):
            usual = other.usual
            text = tr("From another exam: {exam}.", exam=f"{usual.deck} · {describe(usual)}")
            left_out += [Remark(file, sheet.who, text) for file, sheet in other.counted]
            left_out += other.left_out
        return Exam(exam.counted, left_out)


def gather(paths: Sequence[Path]) -> Gathered:
    readable, unreadable = [], []
    for file in dict.fromkeys(_files(paths)):
        try:
            readable.append(Handed(file, result_files.read(file)))
        except UserError as error:
            unreadable.append(Remark(file, "", str(error)))
    if not readable:
        reasons = [f"{remark.file}: {remark.text}" for remark in unreadable]
        remedy = tr("Name the .json files that 'initquiz exam --save' wrote, or their folder.")
        raise UserError("\n".join([*reasons, f"{tr('There is no exam result here.')} {remedy}"]))
    readable.sort(key=_earliest_first)
    return Gathered(list(map(_first_of_each_student, _by_exam(readable))), unreadable)


def form_of(sheet: ResultFile) -> tuple[object, ...]:
    """Equal for results with the very same notes, whatever their deck's file is called."""
    return sheet.seed, sheet.exam.casefold(), *sorted((q.id, q.version) for q in sheet.questions)


def describe(sheet: ResultFile) -> str:
    parts = [
        sheet.exam,
        exam_phrases.questions(len(sheet.questions)),
        tr("seed {seed}", seed=sheet.seed),
        sheet.tag,
        sheet.topics,
    ]
    return " · ".join(filter(None, parts))


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            found = (file for file in path.rglob("*") if file.suffix.lower() == ".json")
            yield from sorted(file for file in found if not file.name.startswith("."))
        else:
            yield path


def _by_exam(results: Sequence[Handed]) -> list[list[Handed]]:
    by_form = defaultdict(list)
    for handed in results:
        by_form[form_of(handed.sheet)].append(handed)
    exams: list[list[list[Handed]]] = []
    for form in by_form.values():
        alike = (exam for exam in exams if any(_differ_by_edits(form, other) for other in exam))
        if exam := next(alike, None):
            exam.append(form)
        else:
            exams.append([form])
    return [sorted(chain.from_iterable(exam), key=_earliest_first) for exam in exams]


def _differ_by_edits(some: Sequence[Handed], others: Sequence[Handed]) -> bool:
    """Whether one command gave both forms, on two versions of a deck."""
    one, other = some[0].sheet, others[0].sheet
    count = len(one.questions)
    if (one.seed, one.exam.casefold()) != (other.seed, other.exam.casefold()):
        return False
    unchanged = len({q.version for q in one.questions} & {q.version for q in other.questions})
    if count != len(other.questions) or (one.deck != other.deck and 2 * unchanged <= count):
        return False
    # Next week's quiz may be written over this week's, with the same ids.
    if not unchanged and {h.sheet.person for h in some} & {h.sheet.person for h in others}:
        return False
    shared = len(paired(one.questions, other.questions))
    has_same_choice = (one.tag, one.topics, one.cards) == (other.tag, other.topics, other.cards)
    return shared == count or (has_same_choice and shared > 0)


def _earliest_first(handed: Handed) -> tuple[str, int]:
    # Of two identical files, the copy has the longer name: "ann (1).json".
    return handed.sheet.finished, len(handed.file.name)


def _first_of_each_student(results: Iterable[Handed]) -> Exam:
    firsts: dict[str, Handed] = {}
    left_out = []
    for handed in results:
        if (first := firsts.setdefault(handed.sheet.person, handed)) is not handed:
            left_out.append(Remark(handed.file, handed.sheet.who, _repetition(handed.sheet, first)))
    return Exam(list(firsts.values()), left_out)


def _repetition(sheet: ResultFile, first: Handed) -> str:
    if sheet == first.sheet:
        return tr("A duplicate of {path}.", path=first.file)
    score = exam_phrases.fraction(sheet.score)
    if sheet.student:
        return tr(
            "A duplicate id, with {score} points. The earlier result, {path}, is counted.",
            score=score,
            path=first.file,
        )
    repeated = tr(
        "A duplicate name, with {score} points. The earlier result, {path}, is counted.",
        score=score,
        path=first.file,
    )
    return f"{repeated} {tr('To tell two people apart, have them use --student.')}"


def _difference(sheet: ResultFile, usual: ResultFile) -> str:
    if sheet.deck_version == usual.deck_version:
        return ""
    own = {(question.id, question.version) for question in sheet.questions}
    numbers = [n for n, q in enumerate(usual.questions, 1) if (q.id, q.version) not in own]
    if not numbers:
        return tr("From another version of the deck, in which these questions are the same.")
    listed = " ".join(tr("Q{number}", number=number) for number in numbers)
    return tr("From another version of the deck, which differs in {questions}.", questions=listed)
