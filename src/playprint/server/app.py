"""The web application: guard, routes, WebSocket and files, put together."""

from collections.abc import Sequence
from pathlib import Path

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

import playprint
from playprint.server.call import Call
from playprint.server.calls import CALLS
from playprint.server.guard import Access, Guard
from playprint.server.routes import add_routes
from playprint.server.service import Service
from playprint.server.websocket import WebSocketEndpoint


def create_app(
    service: Service, access: Access, *, calls: Sequence[Call] = (), static: Path | None = None
) -> ASGIApp:
    """`calls` are served beside the usual ones, and the folder `static` at the root."""
    app = FastAPI(
        title="playprint",
        version=playprint.__version__,
        description="The same calls go over the WebSocket /v1/ws, as {id, call, model, args}.",
        # These pages would load their scripts from other people's servers.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    add_routes(app, service, (*CALLS, *calls))
    app.router.add_websocket_route("/v1/ws", WebSocketEndpoint(service, (*CALLS, *calls)).converse)
    if static:
        app.mount("/", StaticFiles(directory=static, html=True))
    if access.origins:
        origins = [each.lower() for each in access.origins]
        app.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"]
        )
    return Guard(app, access)
