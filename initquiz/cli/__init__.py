"""The command line. It imports next to nothing until it knows which command to run."""

import gc
import io
import sys


def main() -> None:
    # Imports make many objects and no garbage. The commands turn the collector on again.
    gc.disable()
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    from initquiz.cli.root import initquiz

    initquiz(prog_name="initquiz")
