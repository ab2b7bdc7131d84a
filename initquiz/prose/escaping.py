"""Plain text as Markdown that shows just that text, and is still pleasant to read."""

import re

# As one pattern, these would be tried at every character, and take three times as long.
_SUSPECT = re.compile(r"[\\`*_$<&~\[\]@\n]")
_SUSPECT_START = re.compile(r"[-+#>=|: ]|\d+[.)]")
_INLINE = re.compile(
    r"""
      (?P<harmless> (?<=[ ]) (?:\*++|_++) (?=[ ]) | (?<=[^\W_]) _++ (?=[^\W_]) )  # 2 * 3, a_b
    | [`*_$]
    | \\ (?= [!-/:-@\[-`{-~] | \s*$ )         # An escape or a hard break.
    | < (?= [A-Za-z/!] | [^\s<>@]{1,64}@ )    # A tag or an address.
    | & (?= \#?\w+; )                         # An entity.
    | ~ (?=~) | (?<=\]) \(                    # A strike or a link.
    | \[ (?=\[) | \] (?=\]) | @ (?=\{)        # A gap or a placeholder.
    """,
    re.VERBOSE,
)
# Matches up to the character that would start a heading, quote, list, rule or table.
_BLOCK_START = re.compile(r"(?=[#>]|[-+](?: |$)|[-=|:][-=|: ]*$)|\d{1,9}(?=[.)](?: |$))")
_BLANK_LINES = re.compile(r"\n(?: *\n)+")


def escape(text: str) -> str:
    """A line end becomes a hard break, and a blank line starts a paragraph."""
    if not (_SUSPECT.search(text) or _SUSPECT_START.match(text) or text.endswith(" ")):
        return text
    paragraphs = _BLANK_LINES.split(text.replace("\r\n", "\n").rstrip(" \n").lstrip("\n"))
    return "\n\n".join("\\\n".join(map(_line, part.split("\n"))) for part in paragraphs)


def _line(text: str) -> str:
    line = _INLINE.sub(lambda match: match["harmless"] or "\\" + match[0], text.rstrip(" "))
    if start := _BLOCK_START.match(line):
        line = f"{start[0]}\\{line[start.end() :]}"
    # Markdown trims a line, or takes its indent for code, and a space has no backslash form.
    return f"&#32;{line[1:]}" if line.startswith(" ") else line
