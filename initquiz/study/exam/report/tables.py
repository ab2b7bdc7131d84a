"""What a class's results come to. The terminal, the page and the CSV show the same tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, median

from initquiz.formats.printed import reports
from initquiz.formats.printed.checksum import is_unchanged, with_checksum
from initquiz.formats.printed.reports import Cell, Document, ReportTable, Share
from initquiz.language import current_language, tr
from initquiz.study.exam.report import questions
from initquiz.study.exam.report.gathering import Exam, Remark, describe, form_of
from initquiz.study.exam.report.pairing import Asked, by_question
from initquiz.study.exam.result_files import ResultFile
from initquiz.study.output_files import require_replaceable, write_whole


def document_of(
    exam: Exam, *, with_marks: bool = False, longest_question: int | None = None
) -> Document:
    """`with_marks` adds each student's points for each question, for a spreadsheet."""
    usual = exam.usual
    form, language = form_of(usual), current_language()
    # Questions and mistakes are named as the first student saw them, so one's own language leads.
    sheets = sorted(exam.sheets, key=lambda sheet: (sheet.lang != language, form_of(sheet) != form))
    asked = by_question(usual, sheets)
    shares = [sheet.score.share for sheet in sheets]
    figures: list[tuple[str, Cell]] = [
        (tr("Students"), len(sheets)),
        (tr("Mean"), Share(fmean(shares))),
        (tr("Median"), Share(median(shares))),
        (tr("Lowest"), Share(min(shares))),
        (tr("Highest"), Share(max(shares))),
    ]
    tables = [
        _scores(sheets, asked if with_marks else []),
        questions.difficulty(asked, longest_question),
        questions.wrong_options(asked),
        questions.mistakes(asked, len(sheets)),
        *remark_tables(exam.left_out, exam.doubts),
    ]
    return Document(usual.title, describe(usual), figures, [t for t in tables if t.rows])


def write_report(exam: Exam, path: Path, *, force: bool = False) -> None:
    if path.suffix.lower() == ".csv":
        text = reports.report_csv(document_of(exam, with_marks=True))
    else:
        text = reports.report_page(document_of(exam), tr("Class report"))
    first = exam.sheets[0]
    subject = repr((first.seed, first.exam, first.title, len(first.questions), first.cards))
    require_replaceable(path, lambda existing: is_unchanged(existing, subject), force=force)
    write_whole(path, with_checksum(text, subject))


def remark_tables(left_out: Iterable[Remark], doubts: Iterable[Remark]) -> list[ReportTable]:
    header = [tr("File"), tr("Student"), tr("Why")]
    return [
        ReportTable(title, header, [[str(file), student, text] for file, student, text in remarks])
        for title, remarks in ((tr("Left out"), left_out), (tr("Counted, with a remark"), doubts))
    ]


def _scores(sheets: Sequence[ResultFile], asked: Sequence[Asked]) -> ReportTable:
    """With a column for each of `asked`."""
    marks: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for each in asked:
        for sheet, question in each.answers:
            marks[sheet.person][each.number] = question.earned
    has_ids = any(sheet.student for sheet in sheets)
    header = [tr("Student ID")] * has_ids
    header += [tr("Student"), tr("Points"), tr("Out of"), tr("Score"), tr("Minutes")]
    header += [tr("Q{number}", number=each.number) for each in asked]
    rows: list[list[Cell]] = [
        [
            *[sheet.student] * has_ids,
            sheet.name,
            *sheet.score,
            Share(sheet.score.share),
            round(sheet.seconds / 60, 1),
            *(marks[sheet.person].get(each.number) for each in asked),
        ]
        for sheet in sorted(sheets, key=lambda sheet: (-sheet.score.earned, sheet.who.casefold()))
    ]
    return ReportTable(tr("Scores"), header, rows)
