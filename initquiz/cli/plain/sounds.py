"""Plays a question's sounds while its answer is being typed."""

import sys
from functools import cache

from initquiz.cli.output import say, tell
from initquiz.cli.plain.questions import read_line
from initquiz.language import tr
from initquiz.study.library import Library
from initquiz.study.sounds import Cue


class Speaker:
    def __init__(self, library: Library) -> None:
        self._setting = library.settings.sound if sys.stdin.isatty() else "off"
        self._played: Cue | None = None
        self._tell_once = cache(lambda _cause, message: tell(message))

    def read_line(self, request: str, cue: Cue) -> str:
        """The first line that is not :replay. A view's sounds play unasked only once."""
        if self._setting == "off" or not cue.on_request:
            return read_line(request)
        from initquiz.tui.sound.playback import Playback

        is_new, self._played = cue != self._played, cue
        if is_new:
            say(tr("Type :replay to hear the sound."))
        paths = cue.at_first if is_new and self._setting == "on" else ()
        while True:
            playback = Playback(cue.folder, paths, self._tell_once)
            try:
                if (line := read_line(request)) != ":replay":
                    return line
            finally:
                playback.stop()
            paths = cue.on_request
