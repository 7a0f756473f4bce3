"""One process that answers calls."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import uvicorn

from playprint.server.call import Call
from playprint.server.calls import CALLS, SERVED
from playprint.server.processes.upkeep import upkeep
from playprint.server.state.service import Service
from playprint.server.store import open_store
from playprint.server.tokens import Allowances
from playprint.server.transport import connections
from playprint.server.transport.app import create_app
from playprint.server.transport.conversation import Switchboard
from playprint.server.transport.guard import Access
from playprint.server.transport.websocket import WebSocket

# Python lets a thread keep the interpreter for 5 ms, which quick calls would have to wait out.
_SWITCH_SECONDS = 0.001
_OBJECTS_A_COLLECTION = 10_000  # Python's 700 are those of a few strokes, which never form cycles.
_BACKLOG = 2048  # connections that the system holds until they are accepted; uvicorn's usual
_LAST_CALLS_SECONDS = 4  # that calls under way are given at a stop


@dataclass(frozen=True)
class Setup:
    """`store` is a folder, or PostgreSQL's address. To `reload` is to take up new model files."""

    models: Sequence[Path]
    store: Path | str
    access: Access = field(default_factory=Access)
    workers: int = 1
    calls: Sequence[Call] = ()
    static: Path | None = None
    reload: bool = True


def work(setup: Setup, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Serve until SIGTERM or an interrupt. `ready` is called once all is warm."""
    with (
        closing(open_store(setup.store, shared=setup.workers > 1)) as store,
        closing(Service(setup.models, store, SERVED)) as service,
    ):
        shared = service, setup.access, Allowances(setup.access.rate), (*CALLS, *setup.calls)
        config = uvicorn.Config(
            create_app(*shared, setup.static),
            log_level="warning",
            # An access log would hold players' names, and outlast their erasure.
            access_log=False,
            lifespan="off",
            proxy_headers=False,
            http=connections.limited_protocol(connections.most_connections()),
            backlog=connections.ACCEPTED_AT_ONCE,
            ws=partial(WebSocket, Switchboard(*shared)),  # type: ignore[arg-type]
            timeout_graceful_shutdown=_LAST_CALLS_SECONDS,
        )
        server = _Server(config, service, ready, reload=setup.reload)
        # uvicorn stops, and then raises the signal again, which must not cut our own stop short.
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: setattr(server, "should_exit", True))
        # What is loaded by now stays for good, and looking through it would stall a frame.
        gc.freeze()
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        sys.setswitchinterval(_SWITCH_SECONDS)
        server.run([listener])


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, service: Service, ready: Callable[[], None], *, reload: bool
    ) -> None:
        super().__init__(config)
        self._upkeep, self._ready = upkeep(service, reload=reload), ready
        service.connections = self.server_state.connections

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        async with self._upkeep:
            await super().serve(sockets)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # To asyncio, the backlog is also how many connections it accepts before any is counted.
        for listener in sockets or ():
            listener.listen(_BACKLOG)
        asyncio.get_running_loop().call_soon(self._ready)
