"""The web application: guard, routes and pages, put together."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from fastapi import FastAPI
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

import playprint
from playprint.server.call import Call
from playprint.server.calls.operation import prometheus_text
from playprint.server.console import pages
from playprint.server.refusal import RefusedError
from playprint.server.state.service import Service
from playprint.server.tokens import Allowances
from playprint.server.transport.guard import Access, Guard
from playprint.server.transport.routes import CALLER, add_routes, refusal


def create_app(
    service: Service,
    access: Access,
    allowances: Allowances,
    calls: Sequence[Call],
    static: Path | None = None,
) -> ASGIApp:
    """The folder `static` is served in the console's place."""
    # Outermost, so that a browser may ask before it sends a token, and can read a refusal.
    return CORSMiddleware(
        Guard(_routes(service, calls, static), access, allowances, service.metrics),
        allow_origins=[each.lower() for each in access.origins],
        allow_methods=["*"],
        allow_headers=["*"],
    )


def _routes(service: Service, calls: Sequence[Call], static: Path | None) -> FastAPI:
    app = FastAPI(
        title="playprint",
        version=playprint.__version__,
        description="The same calls go over the WebSocket /v1/ws, as {id, call, model, args}.",
        # These pages would load their scripts from other people's servers.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    add_routes(app, service, calls)

    async def metrics(request: Request) -> Response:
        if request.scope[CALLER]:
            closed = RefusedError(403, "Authorization: metrics need the server's own token")
            return refusal(closed, service.metrics)
        return Response(await prometheus_text(service), media_type=CONTENT_TYPE_LATEST)

    async def page(request: Request) -> Response:
        return pages.page(request.url.path)

    app.router.add_route("/metrics", metrics, include_in_schema=False)
    for path in pages.PAGES.keys() - ({"/"} if static else set()):
        app.router.add_route(path, page, include_in_schema=False)
    # Windows may have scripts down as plain text, which a browser refuses to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount(pages.FILES, pages.Files(directory=pages.STATIC))
    if static:
        app.mount("/", StaticFiles(directory=static, html=True))
    return app
