"""Makes the README's pictures from the real app. Run it with `make screenshots`."""

import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from initquiz.study.decks.rows import CardRef
from initquiz.study.decks.shelf import listed_decks
from initquiz.study.library import Library
from initquiz.study.review.rounds import Round
from initquiz.tui.screens.lab import LabScreen
from initquiz.tui.screens.study import StudyScreen
from tests.tui.driver import Driver, running

PICTURES = Path(__file__).with_name("pictures")


def save(app: Driver, name: str) -> None:
    picture = app.app.export_screenshot(simplify=True)
    # The web font is left out, so that the picture loads nothing.
    picture = re.sub(r"(?s)@font-face \{.*?\}", "", picture)
    picture = picture.replace(
        "Fira Code, monospace", "DejaVu Sans Mono, Menlo, Consolas, monospace"
    )
    (PICTURES / f"{name}.svg").write_text(picture, encoding="utf-8")


async def main(library: Library) -> None:
    (course,) = listed_decks(library)
    round_ = Round(library, [course], [CardRef(course.number, "weight-init/he-std")])
    async with running(library, lambda: StudyScreen(round_)) as app:
        await app.press("enter")
        fan_in = re.search(r"(\d+) inputs", app.text)[1]
        await app.type(f"2/{fan_in}\r")
        save(app, "feedback")
    async with running(library, lambda: LabScreen("ten-layers")) as app:
        save(app, "lab")


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with TemporaryDirectory() as home, Library(Path(home)) as library:
        asyncio.run(main(library))
