"""Prints what came of fetching a deck."""

from initquiz.cli.output import say, tell
from initquiz.cli.studying import tell_troubles
from initquiz.study.handout.news import missing_from, news_of
from initquiz.study.handout.receiving import Delivery


def print_delivery(delivery: Delivery) -> None:
    for line in news_of(delivery):
        say(line)
    for line in missing_from(delivery):
        tell(line)
    tell_troubles([delivery.shelved])
