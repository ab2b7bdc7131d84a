"""Real pictures and sounds, as small as they come. Another `mark` gives other bytes."""

import struct
import wave
import zlib
from io import BytesIO


def png(mark="a"):
    """One row of grey pixels."""
    row = mark.encode() if isinstance(mark, str) else mark
    header = struct.pack(">IIBBBBB", len(row), 1, 8, 0, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(b"\0" + row), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def wav(mark="a"):
    content = BytesIO()
    with wave.open(content, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(mark.encode())
    return content.getvalue()


PNG = png()
WAV = wav()
# Two frames of silence.
MP3 = b"\xff\xfb\x10\xc0".ljust(104, b"\0") * 2
