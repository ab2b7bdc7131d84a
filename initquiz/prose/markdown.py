"""The Markdown of decks: CommonMark with tables, math and a few tags, at ease with CJK text."""

import re
from collections.abc import Callable
from functools import cache
from urllib.parse import unquote

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from initquiz.deck.inline import DISPLAY_MATH, INLINE_MATH
from initquiz.prose.sentences import sentence_tokens
from initquiz.prose.spans import printable
from initquiz.prose.syntax import TAG, is_east_asian, soft_break

MAX_LENGTH = 50_000
MAX_NESTING = 40

# A comment that never ends stops at the next one, so that many of them cost no more than one.
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_WIDTH = re.compile(
    r"""\{:? *width *= *["']?([0-9]{1,4}(?:\.[0-9]{1,4})?) *(%|px|cm|mm|in|pt)?["']? *\}""",
    re.IGNORECASE | re.ASCII,
)
_PIXELS = {"px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72}
_INDEXED = re.compile(r"[A-Za-z0-9^]")

_InlineRule = Callable[[StateInline, bool], bool]


def parse(markdown: str) -> list[Token]:
    """markdown-it's tokens, with safe text. What is too long or too deep becomes a code block."""
    source = printable(markdown)
    if len(source) <= MAX_LENGTH:
        tokens = sentence_tokens(source) or _parser().parse(source)
        # Past its limit, markdown-it drops text without a word.
        if all(token.level < MAX_NESTING - 1 for token in tokens):
            for token in tokens:
                _tidy(token.children or [])
            return tokens
    return [Token("code_block", "code", 0, content=source, block=True)]


def write_html(tokens: list[Token]) -> str:
    html: str = _parser().renderer.render(tokens, _parser().options, {})
    return html


def image_description(image: Token) -> str:
    words = (" " if part.type.endswith("break") else part.content for part in image.children or [])
    return printable("".join(words))


def image_path(image: Token) -> str:
    return unquote(str(image.attrs["src"]))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING})
    # With references on, a line such as "[l]: layer" would vanish.
    parser.enable(["table", "strikethrough"]).disable("reference")
    interrupts = ["paragraph", "blockquote", "list"]
    parser.block.ruler.before("table", "enclosed", _enclosed_lines, {"alt": interrupts})
    inline = parser.inline.ruler
    inline.before("escape", "math", _math)
    inline.before("autolink", "comment", _comment)
    inline.before("autolink", "tag", _tag)
    inline.at("link", _link)
    inline.at("image", _image)
    inline.at("emphasis", _beside_cjk(rules_inline.emphasis.tokenize))
    inline.at("strikethrough", _beside_cjk(rules_inline.strikethrough.tokenize))
    return parser


def _enclosed_lines(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Keep display math or a comment in one paragraph, though its lines may look like a list."""
    start = state.bMarks[first] + state.tShift[first]
    end = state.eMarks[limit - 1]
    formula = DISPLAY_MATH.match(state.src, start, end)
    match = formula or _COMMENT.match(state.src, start, end)
    if not match or state.is_code_block(first):
        return False
    last = first + match[0].count("\n")
    rest = state.src[match.end() : state.eMarks[last]]
    if formula and (last == first or "$$" in rest or any(map(state.isEmpty, range(first, last)))):
        return False
    if not formula and rest.strip():
        return False
    if not silent:
        state.line = last + 1
        state.push("paragraph_open", "p", 1)
        inline = state.push("inline", "", 0)
        inline.content = state.getLines(first, state.line, state.blkIndent, False).strip()
        inline.children = []
        state.push("paragraph_close", "p", -1)
    return True


def _math(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "$":
        return False
    display = DISPLAY_MATH.match(state.src, state.pos, state.posMax)
    match = display or INLINE_MATH.match(state.src, state.pos, state.posMax)
    if not match or match[1].isspace():
        return False
    if not silent:
        state.push("display_math" if display else "math", "", 0).content = match[1].strip()
    state.pos = match.end()
    return True


def _comment(state: StateInline, silent: bool) -> bool:
    match = _COMMENT.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    state.pos = match.end()
    if not silent and state.src.startswith(" ", state.pos):
        state.pending = state.pending.rstrip(" ")
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    match = TAG.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent and match[2]:
        state.push("tag", match[2].lower(), 0).markup = match[0]
    elif not silent:
        state.push("hardbreak", "br", 0)
    state.pos = match.end()
    return True


def _link(state: StateInline, silent: bool) -> bool:
    """A bracket that touches a name is an index, as in f[i](x)."""
    is_index = state.pos > 0 and _INDEXED.match(state.src, state.pos - 1)
    return not is_index and rules_inline.link(state, silent)


def _image(state: StateInline, silent: bool) -> bool:
    """A width may follow it, as in Pandoc."""
    if not rules_inline.image(state, silent):
        return False
    if match := _WIDTH.match(state.src, state.pos, state.posMax):
        state.pos = match.end()
        if not silent:
            size, unit = float(match[1]), (match[2] or "px").lower()
            width = f"{size:g}%" if unit == "%" else str(round(size * _PIXELS[unit]))
            state.tokens[-1].attrs["width"] = width
    return True


def _beside_cjk(rule: _InlineRule) -> _InlineRule:
    """CommonMark wants a space outside `**(a)**`, where these languages put a particle."""

    def relaxed(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before = state.src[start - 1 : start] or " "
        after = state.src[state.pos : state.pos + 1] or " "
        if state.src[start] != "_":
            for delimiter in state.delimiters[known:]:
                delimiter.open |= is_east_asian(before) and not after.isspace()
                delimiter.close |= is_east_asian(after) and not before.isspace()
        return True

    return relaxed


def _tidy(tokens: list[Token]) -> None:
    _pair_tags(tokens)
    for index, token in enumerate(tokens):
        if token.type == "softbreak":
            before = _first_text(tokens, range(index - 1, -1, -1))
            after = _first_text(tokens, range(index + 1, len(tokens)))
            token.type = "text"
            token.content = soft_break(before, after) if before and after else ""
        elif token.type == "text":
            # An entity can spell a character that the source was cleared of.
            token.content = printable(token.content)


def _first_text(tokens: list[Token], order: range) -> str:
    """The nearest text, past any tags; a line end counts as none."""
    for index in order:
        token = tokens[index]
        if token.type.endswith("break"):
            break
        if token.content or token.type == "image":
            return token.content or "!"
    return ""


def _pair_tags(tokens: list[Token]) -> None:
    """Obey the tags that come in pairs. Any other is text."""
    unclosed: dict[str, list[Token]] = {}
    for token in tokens:
        if token.type != "tag":
            continue
        openers = unclosed.setdefault(token.tag, [])
        is_closer = token.markup.startswith("</")
        if is_closer and openers:
            opener = openers.pop()
            opener.type, opener.nesting, opener.content = "tag_open", 1, ""
            token.type, token.nesting = "tag_close", -1
        else:
            token.type, token.content = "text", token.markup
            if not is_closer:
                openers.append(token)
