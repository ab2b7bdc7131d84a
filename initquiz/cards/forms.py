"""The `form:` line. What each form demands is up to the answer type."""

import re
from collections.abc import Sequence

from initquiz.cards.logic import Form
from initquiz.errors import did_you_mean, one_of
from initquiz.expr.tokens import normalize
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr

_FORM = re.compile(r"([a-z-]+)(?: +([0-9]|1[0-5]))?")


def read_forms(text: str, known: Sequence[str]) -> tuple[Form, ...]:
    forms = []
    for written in normalize(text).lower().split(","):
        match = _FORM.fullmatch(written := written.strip())
        if not match or match[1] + " N" * bool(match[2]) not in known:
            cause = tr("'{form}' is no form of this answer.", form=written)
            remedy = did_you_mean(
                f"{written} N" if f"{written} N" in known else written,
                known,
                otherwise=one_of(known),
            )
            raise ExpressionError(f"{cause} {remedy}")
        forms.append(Form(match[1], int(match[2] or 0)))
    return tuple(dict.fromkeys(forms))
