"""Starting the server."""

import signal
import socket
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path

from playprint.errors import InputError
from playprint.progress import announce
from playprint.server.processes.worker import Setup as Setup
from playprint.server.processes.worker import work
from playprint.server.processes.workers import supervise
from playprint.server.store import open_store
from playprint.server.store.sqlite import alone_in


def serve(setup: Setup, port: int, ready: Callable[[str], None]) -> None:
    """Until SIGTERM or an interrupt. `ready` gets the address once all is warm. Port 0 is any."""
    host, store = setup.access.host, setup.store
    with (
        _bound(host, port) as listener,
        alone_in(store) if isinstance(store, Path) else nullcontext(),
        suppress(KeyboardInterrupt),
    ):
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"

        def serving() -> None:
            announce("Serving")
            ready(address)

        # A migration can take long, and workers would give up waiting for each other's.
        open_store(store).close()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        (work if setup.workers == 1 else supervise)(setup, listener, serving)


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
