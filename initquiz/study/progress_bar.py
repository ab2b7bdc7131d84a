"""How a long job tells its progress."""

from collections.abc import Callable, Iterable, Iterator

# Is told how many steps are done, and how many there are.
Progress = Callable[[int, int], object]

_STEPS = 1000


class Meter:
    """One bar for several stages, whose sizes are known only as each begins."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._done = self._step = self._end = 0.0
        self._shown = 0

    def begin(self, units: int, *, until: float) -> None:
        """The stage has so many units, and ends at this share of the bar."""
        self._done, self._end = self._end, until * _STEPS
        self._step = (self._end - self._done) / max(units, 1)

    def advance(self, units: int) -> None:
        self._done = min(self._done + units * self._step, self._end)
        if self._progress and int(self._done) > self._shown:
            self._shown = int(self._done)
            self._progress(self._shown, _STEPS)

    def counted(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            self.advance(len(piece))
            yield piece
