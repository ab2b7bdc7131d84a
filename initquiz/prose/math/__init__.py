"""LaTeX as terminal text."""


def one_line(source: str) -> str:
    return " ".join(source.split())


def stacked(source: str, width: int) -> tuple[str, ...] | None:
    return None


def unknown_macros(source: str) -> list[str]:
    return []
