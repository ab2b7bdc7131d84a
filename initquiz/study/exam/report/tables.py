"""What a class's results come to. The terminal, the page and the CSV show the same tables."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median, mode

from initquiz.errors import UserError
from initquiz.formats.printed import reports
from initquiz.formats.printed.checksum import is_unchanged, with_checksum
from initquiz.formats.printed.reports import Cell, Document, ReportTable, Share
from initquiz.language import current_language, tr
from initquiz.prose.spans import Span, as_text, fit
from initquiz.study.exam.report.gathering import Gathered, Remark, describe, exam_of
from initquiz.study.exam.result_files import Answered, AnsweredPart, ResultFile
from initquiz.study.output_files import require_replaceable, write_whole


def document_of(
    gathered: Gathered, *, with_marks: bool = False, longest_question: int | None = None
) -> Document:
    """`with_marks` adds each student's points for each question, for a spreadsheet."""
    if not gathered.counted:
        reasons = [f"{remark.file}: {remark.text}" for remark in gathered.left_out]
        remedy = tr("Name the .json files that 'initquiz exam --save' wrote, or their folder.")
        raise UserError("\n".join([*reasons, f"{tr('There is no exam result here.')} {remedy}"]))
    # Questions and mistakes are named as the first student saw them, so one's own language leads.
    sheets = [handed.sheet for handed in gathered.counted]
    sheets.sort(key=lambda sheet: sheet.lang != current_language())
    shares = [sheet.score.share for sheet in sheets]
    figures: list[tuple[str, Cell]] = [
        (tr("Students"), len(sheets)),
        (tr("Mean"), Share(fmean(shares))),
        (tr("Median"), Share(median(shares))),
        (tr("Lowest"), Share(min(shares))),
        (tr("Highest"), Share(max(shares))),
    ]
    tables = [
        _scores(sheets, with_marks=with_marks),
        _questions(sheets, longest_question),
        _mistakes(sheets),
        _remarks(tr("Left out"), gathered.left_out),
        _remarks(tr("Counted, with a remark"), [*gathered.doubtful, *_other_times(gathered)]),
    ]
    return Document(sheets[0].title, describe(sheets[0]), figures, [t for t in tables if t.rows])


def write_report(gathered: Gathered, path: Path, *, force: bool = False) -> None:
    if path.suffix.lower() == ".csv":
        text = reports.report_csv(document_of(gathered, with_marks=True))
    else:
        text = reports.report_page(document_of(gathered), tr("Class report"))
    exam = repr(exam_of(gathered.counted[0].sheet))
    require_replaceable(path, lambda existing: is_unchanged(existing, exam), force=force)
    write_whole(path, with_checksum(text, exam))


def _scores(sheets: Sequence[ResultFile], *, with_marks: bool) -> ReportTable:
    header = [tr("Student"), tr("Points"), tr("Out of"), tr("Score"), tr("Minutes")]
    if with_marks:
        header += [tr("Q{number}", number=i + 1) for i in range(len(sheets[0].questions))]
    rows = []
    for sheet in sorted(sheets, key=lambda sheet: (-sheet.score.earned, sheet.name.casefold())):
        row: list[Cell] = [sheet.name, *sheet.score, Share(sheet.score.share)]
        marks = [question.credit * question.points for question in sheet.questions]
        rows.append([*row, round(sheet.seconds / 60, 1), *(marks if with_marks else [])])
    return ReportTable(tr("Scores"), header, rows)


def _questions(sheets: Sequence[ResultFile], longest: int | None) -> ReportTable:
    """A problem's parts stand under it."""

    def row(number: Cell, card: str, answers: Sequence[Answered | AnsweredPart]) -> list[Cell]:
        share = Share(fmean(answer.credit for answer in answers))
        blank = sum(not answer.response for answer in answers)
        text = answers[0].question
        return [
            number,
            share,
            blank,
            card,
            as_text(fit([Span(text)], longest)) if longest else text,
        ]

    ranked = []
    for number, answers in enumerate(zip(*(sheet.questions for sheet in sheets), strict=True), 1):
        by_part = zip(*(answer.parts for answer in answers), strict=True)
        parts = [row(f"{number}{each[0].label}", "", each) for each in by_part]
        mean = fmean(answer.credit for answer in answers)
        ranked.append((mean, [row(number, answers[0].id, answers), *parts]))
    header = ["#", tr("Mean score"), tr("Blank"), tr("Card"), tr("Question")]
    hardest_first = [line for _, rows in sorted(ranked, key=lambda pair: pair[0]) for line in rows]
    return ReportTable(tr("Questions, the hardest first"), header, hardest_first)


def _mistakes(sheets: Sequence[ResultFile]) -> ReportTable:
    titles: dict[str, str] = {}
    students: defaultdict[str, Counter[str]] = defaultdict(Counter)
    numbers: defaultdict[str, set[tuple[int, str]]] = defaultdict(set)
    for sheet in sheets:
        for number, question in enumerate(sheet.questions, 1):
            labelled: list[tuple[str, Answered | AnsweredPart]] = [
                (p.label, p) for p in question.parts
            ]
            for label, answer in labelled or [("", question)]:
                if answer.trap:
                    titles.setdefault(answer.trap, answer.mistake)
                    students[answer.trap][sheet.name] += 1
                    numbers[answer.trap].add((number, label))
    order = sorted(titles, key=lambda trap: (-students[trap].total(), -len(students[trap]), trap))
    rows: list[list[Cell]] = [
        [
            students[trap].total(),
            Share(len(students[trap]) / len(sheets)),
            trap,
            " ".join(tr("Q{number}", number=n) + label for n, label in sorted(numbers[trap])),
            titles[trap],
        ]
        for trap in order
    ]
    header = [tr("Times"), tr("Of the class"), tr("Trap"), tr("Questions"), tr("Mistake")]
    return ReportTable(tr("Most frequent mistakes"), header, rows)


def _other_times(gathered: Gathered) -> list[Remark]:
    usual = mode(sheet.minutes for _, sheet in gathered.counted)
    remarks = []
    for file, sheet in gathered.counted:
        if sheet.minutes != usual:
            text = tr(
                "Had {minutes:g} minutes, where most had {usual:g}.",
                minutes=sheet.minutes,
                usual=usual,
            )
            remarks.append(Remark(file, sheet.name, text))
    return remarks


def _remarks(title: str, remarks: Sequence[Remark]) -> ReportTable:
    rows = [[str(remark.file), remark.student, remark.text] for remark in remarks]
    return ReportTable(title, [tr("File"), tr("Student"), tr("Why")], rows)
