"""What a class's answers say about each question."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import correlation, fmean

from initquiz.formats.printed.reports import Cell, ReportTable, Share
from initquiz.language import tr
from initquiz.prose.inspection import images
from initquiz.prose.spans import Span, as_text, fit
from initquiz.study.exam.report.pairing import Asked
from initquiz.study.exam.result_files import Offered, Response, ResultFile

_FEWEST_TO_CORRELATE = 5

Answers = Sequence[tuple[ResultFile, Response]]


def difficulty(asked: Sequence[Asked], longest: int | None) -> ReportTable:
    """A problem's parts stand under it."""

    def row(number: Cell, card: str, answers: Answers) -> list[Cell]:
        text = answers[0][1].question
        return [
            number,
            Share(_mean(answers)),
            discrimination(answers),
            sum(not answer.response for _, answer in answers),
            card,
            as_text(fit([Span(text)], longest)) if longest else text,
        ]

    rows = []
    for each in sorted(asked, key=lambda each: _mean(each.answers)):
        rows.append(row(each.number, each.answers[0][1].id, each.answers))
        parts = _by_field(each).items()
        rows += [row(f"{each.number}{label}", "", answers) for label, answers in parts if label]
    header = ["#", tr("Mean score"), tr("Discrimination"), tr("Blank"), tr("Card"), tr("Question")]
    return ReportTable(tr("Questions, the hardest first"), header, rows)


def discrimination(answers: Answers) -> Cell:
    """The correlation of its score with that on the rest of the exam, where there is one."""
    if len(answers) < _FEWEST_TO_CORRELATE:
        return None
    # Rounded, or the last bits of equal sums would be correlated.
    own = [round(answer.credit, 6) for _, answer in answers]
    rest = [round(sheet.score.earned - a.credit * a.points, 6) for sheet, a in answers]
    return correlation(own, rest) if len(set(own)) > 1 and len(set(rest)) > 1 else None


def wrong_options(asked: Sequence[Asked]) -> ReportTable:
    """Those that nobody picked are listed too: they need replacing."""
    rows: list[list[Cell]] = []
    for each in asked:
        for label, answers in _by_field(each).items():
            offers: defaultdict[str, list[Offered]] = defaultdict(list)
            picks: Counter[str] = Counter()
            for _, answer in answers:
                options = answer.options if answer.type in ("one", "many") else []
                for index, option in enumerate(options):
                    if not option.right:
                        offers[option.written].append(option)
                        picks[option.written] += index in answer.chosen
            number = tr("Q{number}", number=each.number) + label
            rows += [
                [number, count, Share(count / len(offers[text])), _text(offers[text])]
                for text, count in picks.most_common()
            ]
    header = ["#", tr("Times"), tr("Of those who saw it"), tr("Option")]
    return ReportTable(tr("Wrong options"), header, rows)


def mistakes(asked: Sequence[Asked], class_size: int) -> ReportTable:
    titles: dict[str, str] = {}
    students: defaultdict[str, Counter[str]] = defaultdict(Counter)
    numbers: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for each in asked:
        for label, answers in _by_field(each).items():
            for sheet, answer in answers:
                if answer.trap:
                    titles.setdefault(answer.trap, answer.mistake)
                    students[answer.trap][sheet.person] += 1
                    numbers[answer.trap][tr("Q{number}", number=each.number) + label] = None
    order = sorted(titles, key=lambda trap: (-students[trap].total(), -len(students[trap]), trap))
    rows: list[list[Cell]] = [
        [
            students[trap].total(),
            Share(len(students[trap]) / class_size),
            trap,
            " ".join(numbers[trap]),
            titles[trap],
        ]
        for trap in order
    ]
    header = [tr("Times"), tr("Of the class"), tr("Trap"), tr("Questions"), tr("Mistake")]
    return ReportTable(tr("Most frequent mistakes"), header, rows)


def _mean(answers: Answers) -> float:
    return fmean(answer.credit for _, answer in answers)


def _by_field(asked: Asked) -> dict[str, Answers]:
    fields = defaultdict(list)
    for sheet, question in asked.answers:
        for label, answer in question.labelled:
            fields[label].append((sheet, answer))
    return dict(fields)


def _text(offers: Sequence[Offered]) -> str:
    """Where each student saw other numbers, the expression that gave them."""
    varies = "@{" in offers[0].written and len({offer.text for offer in offers}) > 1
    return offers[0].written if varies else with_picture_names(offers[0].text, offers[0].written)


def with_picture_names(text: str, written: str) -> str:
    """Options that are pictures with no description would all read the same."""
    return " ".join([text, *(image.path for image in images(written) if not image.description)])
