"""A link as a picture for a phone's camera."""

import segno
from markupsafe import Markup


def qr_code(link: str) -> Markup:
    code = segno.make(link, micro=False)
    return Markup(
        code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None, title="QR")
    )
