"""Finds embedded answers by Moodle's rules, a character at a time, apart from our own reader."""

import re
from html import unescape
from typing import NamedTuple

_START = re.compile(r"\{([0-9]*):([A-Z_]+):")
_FRACTION = re.compile(r"=|%(-?[0-9]+)%|")


class Alternative(NamedTuple):
    right: bool
    text: str
    feedback: str = ""


class Gap(NamedTuple):
    weight: int
    type: str
    answers: list[Alternative]


def gaps_in(html):
    assert not re.search(r"\{#[0-9]+\}", html)  # That is what Moodle puts in a gap's place.
    gaps, position = [], 0
    while start := _START.search(html, position):
        answers, position = [], start.end()
        while not answers or html[position - 1] != "}":
            fraction = _FRACTION.match(html, position)
            end = _end(html, fraction.end() + 1, "~#}", ("\\", "&", "&amp;"))
            last = _end(html, end + 1, "~}", ("\\",)) if html[end] == "#" else end
            texts = map(_decoded, (html[fraction.end() : end], html[end + 1 : last]))
            answers.append(Alternative(fraction[0] == "=", *texts))
            position = last + 1
        gaps.append(Gap(int(start[1] or 1), start[2], answers))
    return gaps


def _end(html, start, ends, unless_after):
    places = range(start, len(html))
    return next(at for at in places if html[at] in ends and not html.endswith(unless_after, 0, at))


def _decoded(text):
    text = re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), text)
    return text.replace("\\}", "}").replace("\\#", "#")
