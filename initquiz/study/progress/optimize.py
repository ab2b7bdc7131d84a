"""Fits the memory model to the learner, and keeps the fit only if it proves better."""

import json
import shlex
import sys
from bisect import bisect_left
from importlib import metadata, util
from typing import NamedTuple
from urllib.parse import urlparse
from urllib.request import url2pathname

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.schedule import fitting
from initquiz.schedule.events import setting
from initquiz.schedule.model import MemoryModel
from initquiz.store import log
from initquiz.study.library import Library
from initquiz.study.progress_bar import Progress

# With fewer, a win on the fifth that is held out would be luck.
FEWEST_TESTS = 400

_STAGES = 4
_SHOWN_DIGITS = 4


class FitReport(NamedTuple):
    fitted_on: int
    held_out: int
    loss_before: float
    loss_fitted: float

    @property
    def is_win(self) -> bool:
        return round(self.loss_fitted, _SHOWN_DIGITS) < round(self.loss_before, _SHOWN_DIGITS)


class Outcome(NamedTuple):
    tests: int  # Reviews that came a day or more after the card's last one.
    trial: FitReport | None  # None if there are too few of them, or if the fit failed.
    has_cards_left_out: bool = False  # Their first reviews are not in the log.

    @property
    def adopted(self) -> bool:
        return self.trial is not None and self.trial.is_win


def optimize(library: Library, progress: Progress = lambda _done, _total: None) -> Outcome:
    if util.find_spec("fsrs_rs_python") is None:
        raise UserError(
            tr("This needs the extra 'optimize'. To get it, run: {command}", command=_installing())
        )
    runs: list[fitting.Run] = []
    left_out = False
    with library.db.read() as tx:
        keys = log.all_subjects(tx)
        whole = _STAGES * len(keys)
        for done, (key, history) in enumerate(log.histories(tx, keys)):
            runs += fitting.runs_of(key, history)
            left_out = left_out or fitting.starts_midway(history)
            progress(done, whole)
    times = fitting.times_of_tests(runs)
    if len(times) < FEWEST_TESTS:
        return Outcome(len(times), None, left_out)
    split_ms = fitting.start_of_held_out(times)
    try:
        parameters = fitting.fit(runs, split_ms)
    except fitting.FittingError:
        return Outcome(len(times), None)
    losses = []
    for stage, model in enumerate((library.settings.model, MemoryModel(parameters)), 2):
        progress(stage * len(keys), whole)
        losses.append(fitting.log_loss(runs, model, split_ms))
    fitted_on = bisect_left(times, split_ms)
    trial = FitReport(fitted_on, len(times) - fitted_on, *losses)
    if trial.is_win:
        library.commit([setting("parameters", parameters)])
    return Outcome(len(times), trial)


def reset(library: Library) -> bool:
    """Return to the default parameters. Tell whether others were in use."""
    was_fitted = bool(library.settings.parameters)
    if was_fitted:
        library.commit([setting("parameters", None)])
    return was_fitted


def account_of(outcome: Outcome) -> list[str]:
    if outcome.tests < FEWEST_TESTS:
        too_few = tr(
            "Nothing changed: there is too little history to fit. It takes {needed} reviews "
            "of cards last seen on an earlier day, and you have {count}.",
            needed=FEWEST_TESTS,
            count=outcome.tests,
        )
        why = tr(
            "Cards that were imported without their first reviews, or tested out of, do not count."
        )
        return [too_few, why] if outcome.has_cards_left_out else [too_few]
    if outcome.trial is None:
        return [tr("Nothing changed: no fit to your reviews was found. Try again in a month.")]
    scores = tr(
        "Fitted to your earlier {fitted_on:,} reviews, and tried on the latest {held_out:,}.\n"
        "Log loss, where lower is better: {loss_before:.4f} before, {loss_fitted:.4f} fitted.",
        **outcome.trial._asdict(),
    )
    if not outcome.adopted:
        return [scores, tr("Nothing changed: the fit predicts your memory no better.")]
    adopted = tr(
        "The fit predicts your memory better, so it is now in use. Due dates stay; "
        "each card follows it from its next review. 'initquiz optimize --reset' goes back."
    )
    return [scores, adopted]


def _installing() -> str:
    """The command that adds the extra to this installation, from where that came."""
    distribution = metadata.distribution("initquiz")
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    url = urlparse(origin.get("url", ""))
    source = url2pathname(url.path) if url.scheme == "file" else "PATH-TO-INITQUIZ"
    editable = ["-e"] if origin.get("dir_info", {}).get("editable") else []
    # An environment that uv made has no pip.
    by_uv = (distribution.read_text("INSTALLER") or "").strip() == "uv"
    uv = ["uv", "pip", "install", "--python", sys.executable]
    installer = uv if by_uv else [sys.executable, "-m", "pip", "install"]
    return shlex.join([*installer, *editable, f"{source}[optimize]"])
