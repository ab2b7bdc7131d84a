"""Runs a real program in a pseudo-terminal, and times what it paints. POSIX only."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median, quantiles
from typing import Self

INITQUIZ = str(Path(sys.executable).with_name("initquiz"))

_ESCAPES = re.compile(r"\x1b\[[0-9;?<>$ ]*[A-Za-z]")
_PATIENCE_SECONDS = 120


class Terminal:
    """Times are in milliseconds since the start, or since the last `press`."""

    def __init__(self, command: Sequence[object], environment: Mapping[str, object]) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        variables = {**os.environ, "TERM": "xterm-256color", "LANGUAGE": "en", **environment}
        self.restart_clock()
        self._process = subprocess.Popen(
            list(map(str, command)),
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env={name: str(value) for name, value in variables.items()},
            start_new_session=True,
        )
        os.close(slave)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    @property
    def painted(self) -> str:
        return _ESCAPES.sub("", self._output.decode(errors="replace"))

    @property
    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status")
        peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
        return int(peak[1]) / 1024 if peak else float("nan")

    def restart_clock(self) -> None:
        self._output = b""
        self._since = self._last_output = time.perf_counter()

    def press(self, keys: str) -> Self:
        self.until_quiet()
        self.restart_clock()
        os.write(self._master, keys.encode())
        return self

    def until(self, pattern: str) -> float:
        while not re.search(pattern, self.painted):
            if not self._read(_PATIENCE_SECONDS):
                raise TimeoutError(f"{pattern!r} never came: {self.painted[-2000:]}")
        return (self._last_output - self._since) * 1000

    def until_quiet(self, seconds: float = 0.15) -> float:
        """The time of the last thing that was painted."""
        while self._read(seconds):
            pass
        return (self._last_output - self._since) * 1000

    def _read(self, seconds: float) -> bool:
        if not select.select([self._master], [], [], seconds)[0]:
            return False
        self._output += os.read(self._master, 1 << 20)
        self._last_output = time.perf_counter()
        return True


def spread(times: Sequence[float]) -> str:
    high = quantiles(times, n=20, method="inclusive")[-1]
    return f"median {median(times):6.1f} ms, 95% {high:6.1f} ms, most {max(times):6.1f} ms"
