"""Shows a link to a sound or a picture by its words, since the file's name is often the answer."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from markdown_it.token import Token

from initquiz.deck.media import SOUND_SIGN, is_media_name, is_sound_name
from initquiz.language import tr
from initquiz.prose.inspection import linked_file


def without_file_names(blocks: list[Token]) -> list[Token]:
    for block in blocks:
        if block.children:
            block.children = list(_labelled(block.children))
    return blocks


def _labelled(tokens: Sequence[Token]) -> Iterator[Token]:
    for token, following in pairwise(tokens):
        yield token
        path = linked_file(token) if token.type == "link_open" else ""
        if is_media_name(path):
            token.attrs["href"] = ""
        if is_sound_name(path):
            following.content = following.content.removeprefix(SOUND_SIGN).lstrip()
            has_words = following.content or following.nesting > 0
            yield Token("text", "", 0, content=f"{SOUND_SIGN} {'' if has_words else tr('Sound')}")
    yield tokens[-1]
