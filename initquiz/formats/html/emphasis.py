"""Emphasis that Markdown is sure to see. HTML may open and close it anywhere, and Markdown not."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from initquiz.formats.stand_ins import RESERVED
from initquiz.prose.syntax import is_east_asian

_LETTER = re.compile("[0-9A-Za-zÀ-ӿ]")
# A bare backtick or dollar sign belongs to code or math.
_PUNCTUATION = rf"(?:\\[`$]|\\?[^\w\s\\`${''.join(RESERVED)}]){{1,8}}"
_FIRST_PUNCTUATION = re.compile(rf"{_PUNCTUATION}(?!\s)")
_LAST_PUNCTUATION = re.compile(rf"(?<![\\\s]){_PUNCTUATION}\Z")
_UNSEEN_PUNCTUATION = "<!---->"


@dataclass(frozen=True, slots=True)
class Opener:
    delimiter: str


@dataclass(frozen=True, slots=True)
class Closer:
    delimiter: str


Token = str | Opener | Closer


def written(tokens: Sequence[Token]) -> str:
    """No text among the tokens may be empty, or follow another."""
    if not _may_be_missed(tokens):
        return _spelled(tokens)
    tokens = _opened_after_punctuation(_closed_before_punctuation(_without_idle_pairs(tokens)))
    return "".join(_set_off(_without_idle_pairs(tokens)))


def _may_be_missed(tokens: Sequence[Token]) -> bool:
    """Not if spaces stand outside all delimiters, or if each stands alone at the edge of a word."""
    are_spaced = are_at_words = True
    for before, token, after in _with_neighbours(tokens):
        if isinstance(token, str):
            continue
        left = before[-1:] if isinstance(before, str) else None
        right = after[:1] if isinstance(after, str) else None
        inside, outside = (right, left) if isinstance(token, Opener) else (left, right)
        are_spaced &= outside is not None and not outside.strip()
        are_at_words &= outside is not None and inside is not None and inside.isalnum()
    # Malformed HTML can leave closers alone, and then there is no emphasis to miss.
    return not (are_spaced or are_at_words) and Opener in map(type, tokens)


def _without_idle_pairs(tokens: Sequence[Token]) -> Sequence[Token]:
    """Emphasis around nothing goes, and `**a****b**` becomes `**ab**`."""
    kept: list[Token] = []
    last: Token = ""
    for token in tokens:
        is_empty = isinstance(last, Opener) and isinstance(token, Closer)
        if is_empty or (isinstance(last, Closer) and token == Opener(last.delimiter)):
            kept.pop()
            last = ""
        else:
            kept.append(last := token)
    return tokens if len(kept) == len(tokens) else _joined(kept)


def _closed_before_punctuation(tokens: Sequence[Token]) -> Sequence[Token]:
    """Markdown sees no emphasis in `**a:**b`, so that becomes `**a**:b`."""
    moved: list[Token] = []
    for before, token, after in _with_neighbours(tokens):
        is_hemmed = isinstance(token, Closer) and _LETTER.match(_text(after))
        if is_hemmed and (found := _LAST_PUNCTUATION.search(_text(before))):
            moved[-1:] = [found.string[: found.start()], token, found[0]]
        else:
            moved.append(token)
    return tokens if len(moved) == len(tokens) else _joined(moved)


def _opened_after_punctuation(tokens: Sequence[Token]) -> Sequence[Token]:
    """Nor in `a**(b)**`, which becomes `a(**b)**`."""
    moved: list[Token] = []
    taken = ""
    for before, token, after in _with_neighbours(tokens):
        is_hemmed = isinstance(token, Opener) and _LETTER.match(_text(before)[-1:])
        if is_hemmed and (found := _FIRST_PUNCTUATION.match(_text(after))):
            moved += [taken := found[0], token]
        else:
            moved.append(_text(token).removeprefix(taken) if taken else token)
            taken = ""
    return tokens if len(moved) == len(tokens) else _joined(moved)


def _set_off(tokens: Sequence[Token]) -> Iterator[str]:
    """Delimiters between punctuation and a word count only with punctuation outside them too."""
    runs = [(kind, _spelled(run)) for kind, run in groupby(["", *tokens], type)] + [(str, "")] * 2
    for index, (kind, run) in enumerate(runs[:-2]):
        next_kind, next_run = runs[index + 1]
        before, after = runs[index - 1][1][-1:], runs[index + 2][1][:1]
        if kind is Closer and next_kind is Opener:
            is_seen = before.isalnum() and after.isalnum()
        elif kind is Closer:
            is_seen = _is_seen(inside=before, outside=next_run[:1])
        else:
            is_seen = next_kind is not Opener or _is_seen(inside=after, outside=run[-1:])
        yield run if is_seen else run + _UNSEEN_PUNCTUATION


def _is_seen(inside: str, outside: str) -> bool:
    return inside.isalnum() or not outside.isalnum() or is_east_asian(outside)


def _with_neighbours(tokens: Sequence[Token]) -> Iterator[tuple[Token, Token, Token]]:
    return zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)


def _joined(tokens: Iterable[Token]) -> list[Token]:
    """With each run of texts as one."""
    runs = groupby(filter(None, tokens), type)
    return [token for kind, run in runs for token in ([_spelled(run)] if kind is str else run)]


def _text(token: Token) -> str:
    return token if isinstance(token, str) else ""


def _spelled(tokens: Iterable[Token]) -> str:
    return "".join([token if isinstance(token, str) else token.delimiter for token in tokens])
