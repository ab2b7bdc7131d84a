"""The end of a round, line by line."""

from initquiz.cli.output import say
from initquiz.language import tr
from initquiz.prose.terminal import plain
from initquiz.study import phrases
from initquiz.study.review.rounds import Round
from initquiz.study.review.testing_out import Placed, PlacementRound
from initquiz.study.review.today import further, overview


def print_summary(round_: Round) -> None:
    summary, shelf = round_.summary(), round_.dealer.shelf
    if round_.progress[1] == 0:
        say(tr("Nothing to study now."))
    if summary.cards:
        say(f"\n{phrases.round_result(summary)}")
    for trap, count in summary.mistakes:
        say(f"  {count}× {plain(trap.title)}")
    if isinstance(round_, PlacementRound):
        _print_placed(round_.result())
    elif summary.missed:
        say(f"{tr('Missed at the first try')}:")
        for asked, answer in map(phrases.asked_and_answer, summary.missed.values()):
            say(f"  {asked} → {answer}")
    if topic := further(round_.library, shelf, round_.choice).next_topic:
        say(plain(phrases.next_topic(topic)))
    say(phrases.whats_next(overview(round_.library, shelf)))


def _print_placed(result: Placed) -> None:
    for label, topics in ((tr("Passed"), result.passed), (tr("Not passed"), result.failed)):
        for topic in (topic for topic in topics if topic.source):
            say(f"{label}: {plain(topic.shown)}")
    say(" ".join(phrases.placed(result)))
