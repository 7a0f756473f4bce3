"""Starting the server."""

import gc
import socket
import sqlite3
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import uvicorn

from playprint.errors import InputError
from playprint.progress import announce
from playprint.server import limits
from playprint.server.app import create_app
from playprint.server.call import Call
from playprint.server.calls import SERVED
from playprint.server.guard import Access
from playprint.server.service import Service

# Python lets a thread keep the interpreter for 5 ms, which quick calls would have to wait out.
_SWITCH_SECONDS = 0.001


def serve(
    models: Sequence[Path],
    data: Path,
    *,
    port: int,
    access: Access | None = None,
    calls: Sequence[Call] = (),
    static: Path | None = None,
    ready: Callable[[str], None] = lambda address: None,
) -> None:
    """Serve until interrupted. `ready` is told the address once all is warm. Port 0 is any."""
    access = access or Access()
    with _bound(access.host, port) as listener, _alone_in(data):
        service = Service(models, data, SERVED)
        config = uvicorn.Config(
            create_app(service, access, calls=calls, static=static),
            log_level="warning",
            # An access log would hold players' names, and outlast their erasure.
            access_log=False,
            lifespan="off",
            proxy_headers=False,
            ws="websockets-sansio",
            ws_max_size=limits.BODY_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        # What is loaded by now stays for good, and looking through it would stall a frame.
        gc.freeze()
        sys.setswitchinterval(_SWITCH_SECONDS)
        listener.listen(config.backlog)
        host = f"[{access.host}]" if ":" in access.host else access.host
        announce("Serving")
        ready(f"http://{host}:{listener.getsockname()[1]}")
        with closing(service.store), suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    """The port is taken first, so that a busy one is found before the slow part."""
    listener = socket.socket(
        socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP
    )
    try:
        if sys.platform != "win32":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise InputError(
            f"cannot listen on {host}, port {port}: {error}; try another --port"
        ) from None
    return listener


@contextmanager
def _alone_in(data: Path) -> Iterator[None]:
    """Two servers on one folder would miss each other's records. The lock ends with the process."""
    try:
        data.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(data / "server.lock", timeout=1, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{data} cannot hold profiles: {error}") from None
    with closing(lock):
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error:
            raise InputError(
                f"another server is using {data}; stop it, or give another --data"
            ) from None
        yield
