"""The name under which this home writes to a sync folder. No copy of the home shares it."""

import re
import zlib
from pathlib import Path

from initquiz.schedule.events import new_id

_FILE = "machine"


def machine_name(home: Path) -> str:
    file = home / _FILE
    if not file.exists():
        rename_machine(home)
    host, _, token = file.read_text(encoding="utf-8", errors="replace").partition(" ")
    # A copy keeps a file's contents and perhaps its mtime, but never its ctime.
    mark = zlib.crc32(f"{token} {file.stat().st_ctime_ns}".encode())
    return f"{_as_name(host)}-{mark:08x}"


def rename_machine(home: Path) -> None:
    import socket

    # The host's name is only a label, and is noted once, since a laptop's follows its network.
    host = _as_name(socket.gethostname().partition(".")[0])
    (home / _FILE).write_text(f"{host} {new_id()}\n", encoding="utf-8")


def _as_name(host: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", host.lower()))[:30] or "machine"
