"""A `#` block to a topic."""

import re

from initquiz.deck import lessons, lists
from initquiz.deck.blocks import Block
from initquiz.deck.lines import heading_and_lines, joined
from initquiz.deck.model import FenceLine, Topic
from initquiz.deck.notes import read_fence
from initquiz.deck.settings import TOPIC_KEYS, read_settings
from initquiz.errors import Place, Problem
from initquiz.language import tr

_LIKE_A_NOTE = re.compile("##(?!#)")


def parse_topic(block: Block, file: str, problems: list[Problem]) -> Topic:
    title, lines = heading_and_lines(block.source, block.line)
    fields = read_settings(lines, TOPIC_KEYS, file, problems)
    body = [line for line in lines if line.kind != "comment"]
    fences = [(each[0], read_fence(each, file, problems)) for each in lessons.fences_in(body)]
    strays = [
        line.number for line in body if line.kind == "heading" and _LIKE_A_NOTE.match(line.text)
    ]
    strays += [opening.number for opening, fence in fences if not _is_for_figures(fence)]
    if strays:
        message = tr("This looks like part of a note, but it is in a lesson.")
        remedy = tr("Start a note with '## '.")
        if fences:
            remedy += " " + tr("A lesson's fence has a 'figure', and may have 'let' and 'sample'.")
        problems.append(Problem(Place(file, min(strays)), message, remedy))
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
    end = body[-1].number if body else 0
    shown = (fence for opening, fence in fences if opening.number <= end)
    fields["fences"] = tuple(fence if _is_for_figures(fence) else () for fence in shown)
    return Topic(title, joined(body), Place(file, block.line), traps=tuple(traps), **fields)


def _is_for_figures(fence: tuple[FenceLine, ...]) -> bool:
    keywords = {line.keyword for line in fence}
    return "figure" in keywords and keywords.issubset(lessons.KEYWORDS)
