"""HTML that Moodle's default filters show as it is. They match the source, and miss an entity."""

import re

from initquiz.deck.inline import masked
from initquiz.formats.stand_ins import MATH_CUT

_EMOTICONS = (
    "-)",  # The end of five of them, and of the ;-) that it makes after an entity.
    *(":)", ":-D", ":-/", ":-P", ":-p", ":o)", ":-(", ":(", ":-I", ":-X", "V-.", "8-.", "8-o"),
    *("8-[", "P-|", "|-.", "xx-P", "}-]", "(grr)", "(h)", "(heart)", "(y)", "(n)", "(martin)"),
    "( )",
)
# Each matches its last character, since the first may belong to the \( that opens math.
_EMOTICON = re.compile("|".join(f"{re.escape(e[-1])}(?<={re.escape(e)})" for e in _EMOTICONS))
# A bare address would become a link, and then a picture or a player.
_ADDRESS = re.compile(r":(?=//)|\.(?<=www\.)", re.IGNORECASE)
_TAG = re.compile(r"(<[^<>]*>)")
_ESCAPED_BACKSLASH = re.compile(r"\\\\(?=(\\?[(\[$\\])?)")
# MathJax reads entities, but sees no delimiter that an element cuts in two.
_CUT = "<span></span>"


def with_backslashes_cut_off(markdown: str) -> str:
    """For `unfiltered`, which could not tell a `\\(` of the text from one that opens math."""
    if "\\\\" not in markdown:
        return markdown
    visible = masked(markdown.replace("\\\\", "  "))
    return _ESCAPED_BACKSLASH.sub(
        lambda m: m[0] + MATH_CUT if m[1] and visible[m.start()] == " " else m[0], markdown
    )


def unfiltered(html: str) -> str:
    pieces = _TAG.split(html)
    pieces[::2] = map(_text, pieces[::2])
    pieces[1::2] = map(_tag, pieces[1::2])
    return _EMOTICON.sub(_entity, "}".join(map(_up_to_a_brace, "".join(pieces).split("}"))))


def has_emoticon(text: str) -> bool:
    return _EMOTICON.search(text) is not None


def unfiltered_name(name: str) -> str:
    """A file's name without what Moodle drops from one, or takes for an emoticon in a link."""
    return _EMOTICON.sub(r"_\g<0>", re.sub(r"[^\w. -]", "_", name))


def _up_to_a_brace(html: str) -> str:
    """The MathJax filter turns any tag between an opening brace and a closing one into text."""
    before, tag, after = html.rpartition("<")
    return before.replace("{", "&#123;") + tag + after


def _text(text: str) -> str:
    text = re.sub(r"\$(?=\$)", f"${_CUT}", _ADDRESS.sub(_entity, text))
    # Math has its brackets by now, so a dollar sign is text.
    return text.replace("$", "&#36;").replace(MATH_CUT, _CUT)


def _tag(tag: str) -> str:
    # Or a player would take the place of the link's words.
    tag = tag.replace('<a href="http', '<a class="nomediaplugin" href="http')
    return tag.replace(MATH_CUT, "").replace("$", "&#36;")


def _entity(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"
