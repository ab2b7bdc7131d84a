"""The two themes, and the look of each role that a span can have."""

from functools import cache

from rich.style import Style
from textual.theme import Theme

THEMES = {
    "dark": Theme(
        "initquiz-dark",
        primary="#82aaff",
        accent="#82aaff",
        secondary="#c5b3ff",
        success="#73d393",
        warning="#f0c466",
        error="#ff858d",
        foreground="#e2e5ee",
        background="#15171e",
        surface="#1e212b",
        panel="#2b3040",
        variables={"muted": "#9098ac", "faint": "#464d61"},
    ),
    "light": Theme(
        "initquiz-light",
        primary="#1f5bc4",
        accent="#1f5bc4",
        secondary="#6536b8",
        success="#15753a",
        warning="#8f5c00",
        error="#c02637",
        foreground="#22252e",
        background="#fcfbf8",
        surface="#f0eee8",
        panel="#dde5f5",
        dark=False,
        variables={"muted": "#636a7a", "faint": "#c3c6cf"},
    ),
}


@cache
def style_of(roles: str, *, dark: bool) -> Style:
    looks = _looks(dark=dark)
    return Style.combine([Style.null(), *(looks[role] for role in roles.split() if role in looks)])


@cache
def _looks(*, dark: bool) -> dict[str, Style]:
    theme = THEMES["dark" if dark else "light"]
    return {
        "bold": Style(bold=True),
        "italic": Style(italic=True),
        "underline": Style(underline=True),
        "strike": Style(strike=True),
        "code": Style(color=theme.warning),
        "math": Style(color=theme.secondary),
        "mark": Style(color=theme.primary, bgcolor=theme.panel, bold=True),
        "muted": Style(color=theme.variables["muted"]),
        "faint": Style(color=theme.variables["faint"]),
        "heading": Style(color=theme.primary, bold=True),
        "link": Style(color=theme.primary, underline=True),
        "accent": Style(color=theme.primary),
        "key": Style(color=theme.primary, bold=True),
        "good": Style(color=theme.success),
        "bad": Style(color=theme.error),
        "warning": Style(color=theme.warning),
        "selected": Style(bgcolor=theme.panel),
    }
