"""A `#` block to a topic."""

import re

from initquiz.deck import lists
from initquiz.deck.blocks import Block
from initquiz.deck.lines import heading_and_lines, joined
from initquiz.deck.model import Topic
from initquiz.deck.settings import TOPIC_KEYS, read_settings
from initquiz.errors import Place, Problem
from initquiz.language import tr

_LIKE_A_NOTE = re.compile("##(?!#)")


def parse_topic(block: Block, file: str, problems: list[Problem]) -> Topic:
    title, lines = heading_and_lines(block.source, block.line)
    fields = read_settings(lines, TOPIC_KEYS, file, problems)
    body = [line for line in lines if line.kind != "comment"]
    for line in body:
        if line.kind == "quiz" or (line.kind == "heading" and _LIKE_A_NOTE.match(line.text)):
            message = tr("This looks like part of a note, but it is in a lesson.")
            problems.append(
                Problem(Place(file, line.number), message, tr("Start a note with '## '."))
            )
            break
    traps = []
    if fields.pop("traps", None) is not None:
        found = list(lists.all_lists(body, lists.BULLET))
        for item in (item for _, items, _ in found for item in items):
            if named := lists.NAMED.fullmatch(item.text):
                traps.append(lists.trap_of(named[1], named[2]))
            else:
                remedy = tr("Write '- name: **Title.** Feedback.'")
                problems.append(
                    Problem(Place(file, item.line), tr("This trap has no name."), remedy)
                )
        body = body[: found[0][0]] if found else body
    return Topic(title, joined(body), Place(file, block.line), traps=tuple(traps), **fields)
