"""Sharp pictures, which are drawn over Textual's frame where it has left their room."""

from collections.abc import Mapping
from itertools import count
from typing import NamedTuple, Protocol

from PIL.Image import Image
from textual.geometry import Offset, Region

from initquiz.pictures import kitty


class Patch(NamedTuple):
    """The part of an image that is in view. Both are in pixels."""

    image: Image
    part: Region

    @property
    def key(self) -> tuple[int, Region]:
        """Images cannot be hashed. Whoever keeps this must keep the patch too."""
        return id(self.image), self.part

    def cropped(self) -> Image:
        return self.image.crop(self.part.corners)


class Overlay(Protocol):
    def frame(self, patches: Mapping[Offset, Patch], overwritten: set[Offset]) -> str:
        """What to send so that just these are shown, each at its cell."""


class KittyOverlay:
    """Its images are apart from the text, and stay until they are deleted."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._shown: dict[Offset, tuple[Patch, int]] = {}

    def frame(self, patches: Mapping[Offset, Patch], overwritten: set[Offset]) -> str:
        before, self._shown, commands = self._shown, {}, []
        for cell, patch in patches.items():
            if cell in before and before[cell][0].key == patch.key:
                _, number = before.pop(cell)
                if cell in overwritten:  # A resize may have moved it.
                    commands.append(_at(cell, kitty.place(number)))
            else:
                number = next(self._numbers)
                commands += [
                    kitty.transmit(patch.cropped(), number),
                    _at(cell, kitty.place(number)),
                ]
            self._shown[cell] = patch, number
        return "".join([*commands, *(kitty.delete(number) for _, number in before.values())])


class SixelOverlay:
    """Text that is written over its images erases them."""

    def __init__(self) -> None:
        self._shown: dict[Offset, tuple[Patch, str]] = {}

    def frame(self, patches: Mapping[Offset, Patch], overwritten: set[Offset]) -> str:
        before, self._shown, commands = self._shown, {}, []
        for cell, patch in patches.items():
            is_same = cell in before and before[cell][0].key == patch.key
            sequence = before[cell][1] if is_same else _at(cell, _sixels(patch))
            self._shown[cell] = patch, sequence
            if cell in overwritten or not is_same:
                commands.append(sequence)
        return "".join(commands)


def _sixels(patch: Patch) -> str:
    from initquiz.pictures.sixel import sixels  # It loads numpy.

    return sixels(patch.cropped())


def _at(cell: Offset, command: str) -> str:
    """The cursor goes back to where it was, since an input method writes there."""
    return f"\x1b7\x1b[{cell.y + 1};{cell.x + 1}H{command}\x1b8"
