"""What an import tells when it is done, line by line."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from initquiz.language import tr, tr_count
from initquiz.prose.terminal import glimpse
from initquiz.study.transfer.importing import Report
from initquiz.study.transfer.losses import loss_lines

_GLIMPSE_CHARACTERS = 30


def outcome(report: Report) -> Iterator[str]:
    """The headline comes first."""
    yield _headline(report)
    if report.is_new:
        sides = (glimpse(side, _GLIMPSE_CHARACTERS) for side in report.first_card)
        yield tr("It starts with: {note}", note=" → ".join(sides))
    yield from report.remarks
    if report.kept:
        yield tr_count(
            report.kept,
            "{count} note that is not in this file stays in the deck.",
            "{count} notes that are not in this file stay in the deck.",
        )
    if report.reviews:
        yield tr_count(
            report.reviews,
            "Its history of {count} review is in your log.",
            "Its history of {count} reviews is in your log.",
        )


def losses(report: Report, for_the_rest: str) -> Iterator[str]:
    skipped = tr("Skipped ({count:,}):", count=len(report.skipped))
    yield from loss_lines(skipped, report.skipped, for_the_rest)
    yield from loss_lines(tr("Not carried over in full:"), report.losses, for_the_rest)


def whereabouts(report: Report, file: Path) -> Iterator[str]:
    if report.deck and report.lookalike:
        yield tr(
            "It is a new deck, since its notes differ from those of '{deck}'. "
            "To update that deck instead, run:",
            deck=report.lookalike,
        )
        for words in (["remove", report.deck], ["import", str(file), "--update", report.lookalike]):
            yield f"  initquiz {shlex.join(words)}"
    if report.deck:
        yield tr("Its files are in {path}", path=report.path)


def _headline(report: Report) -> str:
    if report.deck is None:
        return tr("Nothing in this file could be imported.")
    if report.is_new:
        return tr_count(
            report.cards,
            "Imported '{deck}': {count} card.",
            "Imported '{deck}': {count} cards.",
            deck=report.deck,
        )
    if not (report.added or report.updated or report.removed):
        return tr("No note of '{deck}' was changed.", deck=report.deck)
    return tr(
        "Updated the notes of '{deck}': {added:,} added, {updated:,} changed, {removed:,} removed.",
        deck=report.deck,
        added=report.added,
        updated=report.updated,
        removed=report.removed,
    )
