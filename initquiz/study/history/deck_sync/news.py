"""What the learner is told of a sync of the decks. It must fit in a corner of a small screen."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from initquiz.errors import UserError
from initquiz.language import tr

_GLIMPSE_CHARACTERS = 24


@dataclass
class News:
    new: list[str] = field(default_factory=list)  # The ids of decks.
    changed: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    sent: int = 0

    def tell_waiting(self, deck_id: str) -> None:
        notice = tr(
            "Some files of '{deck}' have not reached the shared folder yet. "
            "A later sync brings them.",
            deck=deck_id,
        )
        if notice not in self.notices:
            self.notices.append(notice)

    def tell_clashes(self, deck_id: str, names: Sequence[str], *, are_tagged: bool) -> None:
        from initquiz.prose.terminal import glimpse

        name = glimpse(names[0], _GLIMPSE_CHARACTERS)
        notice = tr(
            "Two machines changed '{name}' in '{deck}'. Both versions are kept.",
            name=name.removesuffix("…") + "…" if len(names) > 1 else name,
            deck=deck_id,
        )
        self.notices.append(f"{notice} {tr('Search for tag:clash.')}" if are_tagged else notice)

    def tell_renamed(self, old: str, new: str) -> None:
        self.notices.append(
            tr(
                "A different deck in your sync is named '{old}', so this one is now '{new}'.",
                old=old,
                new=new,
            )
        )

    def tell_removed(self, deck_id: str, path: Path) -> None:
        self.notices.append(
            tr(
                "The deck '{deck}' was removed on another machine. To study it, run: {command}",
                deck=deck_id,
                command=f"initquiz add {shlex.quote(str(path))}",
            )
        )

    def tell_unlisted(self, path: Path, cause: UserError) -> None:
        notice = tr("{path} has come from another machine, but is not in the library.", path=path)
        self.notices.append(f"{notice} {cause}")

    def tell_joined(self, spare: Path, kept: Path) -> None:
        self.notices.append(
            tr(
                "You can delete {path}, since all its notes are now in {other}.",
                path=spare,
                other=kept,
            )
        )

    def tell_outgrown(self, path: Path) -> None:
        self.notices.append(
            tr(
                "On another machine, {path} has grown into a folder. To get those edits, "
                "delete the file and run 'initquiz sync FOLDER'.",
                path=path,
            )
        )
