"""Steps through LaTeX with pylatexenc's tokenizer."""

import re
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerError
from pylatexenc.macrospec import LatexContextDb

from initquiz.prose.math.tree import MalformedError

# In a deck, a percent sign means percent and never starts a comment.
_PERCENT_OR_ESCAPE = re.compile(r"%|(\\.)")
_BRACE_OR_ESCAPE = re.compile(r"[{}]|\\.")
_NO_SPECIALS = LatexContextDb()

END = ""


class _Token(NamedTuple):
    text: str
    start: int
    end: int


class Reader:
    """A token is one character, or a macro with its backslash, or END."""

    def __init__(self, source: str) -> None:
        source = " ".join(source.split())
        self._source = _PERCENT_OR_ESCAPE.sub(lambda match: match[1] or r"\%", source)
        self._walker = LatexWalker(self._source, _NO_SPECIALS, tolerant_parsing=False)
        self._next = self._token_at(0)

    def peek(self) -> str:
        return self._next.text

    def take(self) -> str:
        token, self._next = self._next, self._token_at(self._next.end)
        return token.text

    def accept(self, token: str) -> bool:
        if self.peek() != token:
            return False
        self.take()
        return True

    def expect(self, token: str) -> None:
        if self.take() != token:
            raise MalformedError

    def take_match(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._source, self._next.start)
        if not match:
            return ""
        self._next = self._token_at(match.end())
        return match[0]

    def take_verbatim(self) -> str:
        """An argument as it was written, with its spaces."""
        if self.peek() == END:
            raise MalformedError
        if self.peek() != "{":
            return self.take()
        start, depth = self._next.start, 0
        for match in _BRACE_OR_ESCAPE.finditer(self._source, start):
            depth += {"{": 1, "}": -1}.get(match[0], 0)
            if depth == 0:
                self._next = self._token_at(match.end())
                return self._source[start + 1 : match.start()]
        raise MalformedError

    def _token_at(self, position: int) -> _Token:
        if position >= len(self._source):
            return _Token(END, position, position)
        try:
            token = self._walker.get_token(position, environments=False)
        except LatexWalkerError:
            raise MalformedError from None
        text = f"\\{token.arg}" if token.tok == "macro" else token.arg
        return _Token(text, token.pos, token.pos + token.len)
