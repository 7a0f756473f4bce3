"""Connections past what the system allows are refused, and do not go unanswered."""

import asyncio
import json
import sys
from contextlib import suppress

from uvicorn.protocols.http.h11_impl import H11Protocol

from playprint.server import limits

ACCEPTED_AT_ONCE = 16

_SPARE = 32  # Connections past the limit that are still read, as they may ask for one of these.
_ALWAYS_ANSWERED = (b"GET /v1/health ", b"GET /metrics ")
_OTHER_FILES = 96  # The store's, the models', and connections that are being turned away.
_SPARE_SECONDS = 2
_FULL = json.dumps({"error": "the server has as many connections as it may"})
_REFUSAL = (
    "HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/json\r\nRetry-After: 1\r\n"
    f"Connection: close\r\nContent-Length: {len(_FULL)}\r\n\r\n{_FULL}"
).encode()


def most_connections() -> int:
    """Raise this process's limit of open files as far as is needed and allowed."""
    if sys.platform == "win32":
        return limits.CONNECTIONS
    import resource

    needed = limits.CONNECTIONS + _SPARE + _OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < needed:
        with suppress(ValueError, OSError):
            wanted = needed if hard < 0 else min(needed, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            soft = wanted
    return limits.CONNECTIONS if soft < 0 else max(min(soft, needed) - _SPARE - _OTHER_FILES, 1)


def limited_protocol(most: int) -> type[asyncio.Protocol]:
    """uvicorn's HTTP, with no more than `most` connections that last, silent ones included."""
    spare: dict[asyncio.Transport, None] = {}

    class Limited(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._expect_request()
            if len(self.connections) - len(spare) > most:
                spare[transport] = None
                self.loop.call_later(_SPARE_SECONDS, turn_away, transport)
                if len(spare) > _SPARE:
                    turn_away(next(iter(spare)))

        def data_received(self, data: bytes) -> None:
            if self.transport in spare and not data.startswith(_ALWAYS_ANSWERED):
                turn_away(self.transport)
            else:
                super().data_received(data)

        def connection_lost(self, exc: Exception | None) -> None:
            spare.pop(self.transport, None)
            self._deadline.cancel()
            super().connection_lost(exc)

        def on_response_complete(self) -> None:
            self._deadline.cancel()
            self._expect_request()
            super().on_response_complete()

        def _expect_request(self) -> None:
            self._deadline = self.loop.call_later(limits.BODY_SECONDS, self._give_up, self.cycle)

        def _give_up(self, last_request: object) -> None:
            if self.cycle is last_request and self in self.connections:
                self.transport.close()

    def turn_away(transport: asyncio.Transport) -> None:
        if transport in spare and not transport.is_closing():
            transport.write(_REFUSAL)
            transport.close()
        spare.pop(transport, None)

    return Limited
