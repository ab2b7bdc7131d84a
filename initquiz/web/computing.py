"""Charts and masked pictures are made in other processes, where they hold up nobody's answer."""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import anyio
from anyio import to_process
from starlette.responses import Response

from initquiz.cards.figures import Figure
from initquiz.cards.question import Field
from initquiz.cards.shapes import Reveal
from initquiz.cards.verdict import Mark
from initquiz.charts.svg.inline import to_inline
from initquiz.deck.media import picture_type
from initquiz.errors import UserError
from initquiz.language import current_language, own_language, tr
from initquiz.pictures.picture import Picture
from initquiz.study.experiments import evidence_for, warm_up
from initquiz.study.phrases import measurement
from initquiz.web.rendering import render

_NICENESS = 10


class Job(NamedTuple):
    work: Callable[[], str | bytes]  # It gives HTML or a picture, and must pickle.
    language: str

    async def run(self) -> Response:
        # Python would put the current folder on a worker's path, and that may be a stranger's deck.
        os.environ["PYTHONSAFEPATH"] = "1"
        try:
            made = await to_process.run_sync(_in_a_worker, self)
        except anyio.BrokenWorkerProcess:  # It was killed. The next job starts another.
            return Response(status_code=503)
        kind = "text/html" if isinstance(made, str) else picture_type(made)
        return Response(made, media_type=kind)


def job(work: Callable[[], str | bytes]) -> Job:
    return Job(work, current_language())


def figure_job(figure: Figure, *, explains: bool) -> Job:
    """Unless it `explains`, a failure names no cause, which may quote a hidden value."""
    return job(partial(_figure, figure, explains))


def evidence_job(field: Field, mark: Mark | None) -> Job:
    return job(partial(_evidence, portable(field), mark))


def masked_job(folder: Path, written: str) -> Job:
    return job(partial(_masked, Picture(folder, written)))


def portable(field: Field) -> Field:
    """Without its shape, which no experiment needs and not every answer type can pickle."""
    return field._replace(shape=Reveal(""))


async def start_a_worker() -> None:
    await job(_warm).run()


def _in_a_worker(job: Job) -> str | bytes:
    _give_way()
    with own_language(job.language):
        try:
            return job.work()
        except UserError as error:
            return render("result.html", failure=str(error))


@cache
def _give_way() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)


def _warm() -> str:
    warm_up()
    return ""


def _figure(figure: Figure, explains: bool) -> str:
    try:
        return to_inline(figure.chart())
    except UserError as error:
        raise (error if explains else UserError(tr("This figure draws nothing."))) from None


def _evidence(field: Field, mark: Mark | None) -> str:
    measured, chart, failure = evidence_for(field, mark)
    return render(
        "result.html",
        measurement="" if measured is None else measurement(field, measured),
        chart=chart and to_inline(chart),
        failure=failure,
    )


def _masked(picture: Picture) -> bytes:
    from initquiz.pictures.loading import masked_copy

    return masked_copy(picture)[1]
