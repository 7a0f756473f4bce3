"""The pages are static, and hold no data. Their scripts ask for it, with the server's token."""

from pathlib import Path

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

STATIC = Path(__file__).parent / "static"
FILES = "/console/"
"""Where `STATIC` is served."""
PAGES = {"/": "index.html", "/docs": "docs.html"}

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    # The address may hold the token.
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
}


class Files(StaticFiles):
    """A browser asks each time whether one has changed, so that an upgrade leaves none stale."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


def page(path: str, status: int = 200) -> Response:
    return Response((STATIC / PAGES[path]).read_bytes(), status, _HEADERS, "text/html")
