"""The pages are static, and hold no data. Their scripts ask for it, with the server's token."""

from pathlib import Path

from starlette.responses import Response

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


def page(path: str, status: int = 200) -> Response:
    return Response((STATIC / PAGES[path]).read_bytes(), status, _HEADERS, "text/html")
