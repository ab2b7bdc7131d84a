"""The command line. It imports next to nothing until it knows which command to run."""

import gc
import io
import os
import sys


def main() -> None:
    # Imports make many objects and no garbage. The commands turn the collector on again.
    gc.disable()
    _prepare_streams()
    from initquiz.cli.root import initquiz

    initquiz(prog_name="initquiz")


def _prepare_streams() -> None:
    """Each speaks UTF-8, and one that was closed behaves like the null device."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
