"""The pictures, sounds and charts that a visitor's own pages refer to, and no others."""

from pathlib import Path

from starlette.responses import FileResponse, Response

from initquiz.deck.files import start_of
from initquiz.deck.media import START_BYTES, picture_type
from initquiz.web.computing import Job
from initquiz.web.routing import INSTRUCTOR, LEARNER, Pages
from initquiz.web.visit import Visit

pages = Pages(LEARNER)

_HEADERS = {
    "cache-control": "private, max-age=3600",
    # An SVG that is opened by itself is a document, and could hold a script.
    "content-security-policy": (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
    ),
}


@pages.get("/shown/{token}")
@pages.get("/teach/shown/{token}", INSTRUCTOR)
def shown(visit: Visit) -> Response | Job:
    thing = visit.visitor.shown(visit.request.path_params["token"])
    if isinstance(thing, Job):
        return thing
    if not (isinstance(thing, Path) and thing.is_file()) or thing.is_symlink():
        return Response(status_code=404)
    # A browser tells a sound's format by its content, whatever its name claims.
    kind = picture_type(start_of(thing, START_BYTES)) or "audio/mpeg"
    return FileResponse(thing, media_type=kind, headers=_HEADERS)
