"""Before 3.11.5, Python misreads a possessive repeat of a group unless the group is atomic.

Debian 12 has such a Python, so write (?>a|b)++ and never (?:a|b)++.
"""

import pkgutil
import re
from importlib import import_module

import initquiz

TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?>|\(|\)(?:(?:[*+?]|\{[\d,]+\})\+)?", re.S)


def is_misread(pattern):
    openings = []
    for token in TOKEN.findall(pattern):
        if token.startswith("("):
            openings.append(token)
        elif token.startswith(")") and openings.pop() == "(" and token != ")":
            return True
    return False


def test_every_group_that_is_repeated_possessively_is_atomic():
    names = [module.name for module in pkgutil.walk_packages(initquiz.__path__, "initquiz.")]
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    values = [value for module in modules for value in vars(module).values()]
    patterns = [value.pattern for value in values if isinstance(value, re.Pattern)]
    texts = [p.decode("latin-1") if isinstance(p, bytes) else p for p in patterns]

    assert is_misread(r"\$((?:[^$)]|\$(?!\$))++)\$")
    assert len(texts) > 100
    assert [text for text in texts if is_misread(text)] == []
