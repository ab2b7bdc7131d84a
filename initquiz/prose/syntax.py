"""What can be told about deck Markdown without loading its parser."""

import re

TAG = re.compile(r"<br ?/?>|<(/?)(sub|sup|u|mark)>", re.IGNORECASE | re.ASCII)

# It is found several times as fast as the markup itself.
_SIGN_OF_MARKUP = re.compile(r"[\\`*$~_<&\]]")
_INLINE_MARKUP = re.compile(
    r"""[\\`*$] | ~~
      | _(?<![^\W_]_) | _(?![^\W_])  # An underscore, unless it is inside a word.
      | <\S | &\#?\w+; | \]\(        # A tag, an entity or a link.
    """,
    re.VERBOSE,
)
_BLOCK_MARKUP = re.compile(r" {4}| *(?:[-#>+=|:]|\d+[.)](?: |$))")


def has_markup(text: str) -> bool:
    """False only if a parser would find nothing but paragraphs of words."""
    if _SIGN_OF_MARKUP.search(text) and _INLINE_MARKUP.search(text):
        return True
    if "\n" not in text:
        return may_open_a_block(text)
    return any(may_open_a_block(line) or line != line.strip() for line in text.split("\n"))


def may_open_a_block(line: str) -> bool:
    """Asterisks, backticks and the other signs of inline markup are not looked for."""
    return _BLOCK_MARKUP.match(line) is not None


def is_unspaced(character: str) -> bool:
    """Whether it is Japanese or Chinese, which put no spaces between words."""
    return character >= "\u2e80" and (
        character <= "\u312f"
        or "\u31f0" <= character <= "\u9fff"
        or "\uf900" <= character <= "\ufaff"
        or "\uff01" <= character <= "\uff9f"
        or "\U00020000" <= character <= "\U0003ffff"
    )


def is_east_asian(character: str) -> bool:
    is_hangul = "\uac00" <= character <= "\ud7a3" or "\u3131" <= character <= "\u318e"
    return is_hangul or is_unspaced(character)


def soft_break(before: str, after: str) -> str:
    """What a line end in the source stands for, between these two texts."""
    return "" if is_unspaced(before[-1:]) and is_unspaced(after[:1]) else " "
