from collections.abc import Sequence
from pathlib import Path

import click

from initquiz.cli import composing, options
from initquiz.cli.output import tell
from initquiz.cli.session import all_chosen_decks, has_screen
from initquiz.cli.studying import run_app, study_session, tell_troubles
from initquiz.language import tr
from initquiz.study.decks.shelf import Shelved
from initquiz.study.exam import result_files
from initquiz.study.exam.request import Request
from initquiz.study.exam.sitting import new_exam, unfinished_exams
from initquiz.study.exam.unfinished import Unfinished, discard
from initquiz.study.library import Library


@click.command("exam", epilog="Example: initquiz exam weight-init --questions 10 --minutes 15")
@options.decks_argument
@composing.choice_of_questions
@click.option(
    "--minutes",
    type=float,
    metavar="M",
    callback=composing.within_a_day,
    help="1.5 a question or part by default.",
)
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same exam.")
@click.option("--studied", is_flag=True, help="Only the cards that you have studied.")
@click.option(
    "--self-rated", is_flag=True, help="Also the cards that you mark yourself, at the end."
)
@click.option(
    "--save", type=click.Path(path_type=Path), metavar="FILE", help="Write the result, to hand in."
)
@click.option(
    "--student",
    callback=composing.one_line,
    metavar="ID",
    help="Your student id. Each gets its own numbers and order.",
)
@click.option("--name", callback=composing.one_line, metavar="NAME", help="Your name.")
@click.option("--new", "afresh", is_flag=True, help="Discard the exam that would be resumed.")
@options.plain_option
@options.lang_option
def command(
    decks: tuple[str, ...],
    cards: tuple[str, ...] | None,
    topics: tuple[str, ...],
    tag: str | None,
    questions: int | None,
    in_order: bool,
    title: str | None,
    minutes: float | None,
    seed: int | None,
    studied: bool,
    self_rated: bool,
    save: Path | None,
    student: str | None,
    name: str | None,
    afresh: bool,
    plain: bool,
) -> None:
    """Sit a timed mock exam, or resume an unfinished one."""
    if save and not (student or name):
        raise click.UsageError("--save needs --student or --name, to say whose the result is.")
    if save and self_rated:
        raise click.UsageError(
            "--save cannot go with --self-rated: only graded answers are handed in."
        )
    with study_session() as library:
        shelf = all_chosen_decks(library, decks)
        request = Request(
            questions,
            minutes,
            seed,
            tag,
            name,
            topics=composing.topic_titles(library, shelf, topics),
            only_studied=studied,
            self_rated=self_rated,
            cards=cards,
            in_order=in_order,
            student=student,
            title=title,
        )
        begun = _begun(library, shelf, request, is_exact=len(decks) > 1)
        if plain or not has_screen():
            from initquiz.cli.plain.exam import run_exam

            tell_troubles(shelf)
            run_exam(library, shelf, _exam(library, shelf, request, begun, save, afresh=afresh))
            return
        from initquiz.tui.screens.exam.start import ExamStartScreen

        is_decided = afresh or request != Request()
        exam = _exam(library, shelf, request, begun, save, afresh=afresh) if is_decided else None
        run_app(library, lambda: ExamStartScreen(*shelf, begin=exam))
        if exam and save:
            _tell_if_unfinished(library, shelf, exam)


def _begun(
    library: Library, shelf: Sequence[Shelved], request: Request, *, is_exact: bool
) -> Unfinished | None:
    """With `is_exact`, an exam on only some of the decks is another exam."""
    ids = tuple(sorted(shelved.id for shelved in shelf))
    fitting = (e for e in unfinished_exams(library, shelf) if e.paper.answers_to(request))
    return next((e for e in fitting if not is_exact or e.paper.drawn_from == ids), None)


def _exam(
    library: Library,
    shelf: Sequence[Shelved],
    request: Request,
    begun: Unfinished | None,
    save: Path | None,
    *,
    afresh: bool,
) -> Unfinished:
    exam = new_exam(library, shelf, request) if afresh or not begun else begun
    if save:
        exam = exam.saved_to(save)
    if exam.save_to:
        result_files.require_room(Path(exam.save_to))
    if begun and afresh:
        discard(library, begun)
    return exam


def _tell_if_unfinished(library: Library, shelf: Sequence[Shelved], exam: Unfinished) -> None:
    if any(other.id == exam.id for other in unfinished_exams(library, shelf)):
        tell(tr("The exam is paused. Run the same command to resume it."))
