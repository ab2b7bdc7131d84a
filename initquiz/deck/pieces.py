"""A deck file cut into pieces that join up again, so that one note can change and no other."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from initquiz.deck.blocks import Block, split_blocks
from initquiz.deck.files import front_matter_key, front_matter_line, normalized, split_front_matter

RULE = "---"


class Piece(NamedTuple):
    block: Block
    text: str  # With the blank lines after it.

    @property
    def heading(self) -> str:
        return next(filter(None, (x.strip("#\t ") for x in self.block.source.split("\n"))), "")


class Pieces(NamedTuple):
    front_matter: list[str]  # Its lines, with the rules above and below.
    preamble: str  # All else before the first heading.
    pieces: list[Piece]

    def joined(self) -> str:
        head = "".join(f"{line}\n" for line in self.front_matter) + self.preamble
        return _one_under_another([head, *(piece.text for piece in self.pieces)])


def pieces_of(text: str) -> Pieces:
    _, body, first_line, *_ = split_front_matter(text)
    whole = normalized(text)
    blocks = split_blocks(body, first_line)
    lines = [f"{line}\n" for line in body.removesuffix("\n").split("\n")] if body else []
    starts = [*(block.line - first_line for block in blocks), len(lines)]
    texts = ("".join(lines[start:end]) for start, end in pairwise(starts))
    front_matter = whole[: len(whole) - len(body)].strip()
    return Pieces(
        front_matter.split("\n") if front_matter else [],
        "".join(lines[: starts[0]]),
        list(map(Piece, blocks, texts)),
    )


def piece_of(source: str) -> Piece:
    """A new note or topic."""
    return Piece(Block(not source.startswith("##"), 0, source), f"{source}\n")


def with_deck_id(header: str, deck_id: str) -> str:
    """The text of a deck's first file, with this id in its front matter."""
    file = pieces_of(header)
    others = [line for line in file.front_matter[1:-1] if front_matter_key(line) != "deck"]
    lines = [RULE, front_matter_line("deck", deck_id), *others, RULE]
    return file._replace(front_matter=lines).joined()


def _one_under_another(texts: Iterable[str]) -> str:
    *others, last = [text for text in texts if text.strip()] or [""]
    spaced = (text if text.endswith("\n\n") else text.rstrip("\n") + "\n\n" for text in others)
    return "".join(spaced) + (last.rstrip("\n") + "\n" if last else "")
