"""Who may call, and how much. Every request passes here first."""

import asyncio
import ipaddress
import math
import secrets
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playprint.errors import InputError
from playprint.server import limits
from playprint.server.console import pages
from playprint.server.metrics import Metrics
from playprint.server.refusal import RefusedError
from playprint.server.tokens import Allowances, Caller, caller_of
from playprint.server.transport.routes import CALLER, refusal

_SHORTEST_TOKEN = 16


@dataclass(frozen=True, kw_only=True)
class Access:
    """`host` is the address to listen on. `origins` and `hosts` are allowed beside our own.

    `rate` is the calls a second that a player's token may make.
    """

    host: str = "127.0.0.1"
    token: str | None = None
    origins: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    rate: float = limits.CALLS_A_SECOND

    def __post_init__(self) -> None:
        if not self.token and not _is_loopback(self.host):
            raise InputError(
                f"other machines can reach {self.host!r}, so a token is needed; set "
                "PLAYPRINT_TOKEN or give --token"
            )
        if self.token and not (len(self.token) >= _SHORTEST_TOKEN and self.token.isascii()):
            raise InputError(f"the token must be {_SHORTEST_TOKEN} or more ASCII characters")
        if not 0 < self.rate < math.inf:
            raise InputError(f"--rate-limit is {self.rate:g}, not a number of calls above 0")
        for origin in self.origins:
            if origin not in ("*", "null") and (origin.count("/") != 2 or "://" not in origin):
                raise InputError(f"the origin {origin!r} should be like https://game.example:8443")

    def check(
        self, path: str, query: str, headers: Mapping[str, str], *, is_websocket: bool = False
    ) -> Caller | None:
        """Returns the caller, if the token is a player's."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_our_name(host):
            raise RefusedError(403, f"Host: {host!r} is not this server's name; see --allow-host")
        own = (f"http://{host}", f"https://{host}", *(each.lower() for each in self.origins))
        if origin is not None and origin.lower() not in own and "*" not in own:
            raise RefusedError(403, f"Origin: {origin!r} is foreign; see --allow-origin")
        # A browser sends no token with a page's scripts, which hold no data.
        if not self.token or path.startswith(pages.FILES):
            return None
        # A browser can give a header neither to a WebSocket nor to a page.
        token = _token_of(headers, query if is_websocket or path in pages.PAGES else "")
        if secrets.compare_digest(token, self.token.encode()):
            return None
        return caller_of(token, self.token)

    def _is_our_name(self, host: str) -> bool:
        """A foreign page can point its own name at us, but it cannot pose as an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        allowed = {each.lower() for each in (self.host, *self.hosts)}
        if _is_loopback(name) or allowed & {name, host, "*"}:
            return True
        return _address(name) is not None and not _is_loopback(self.host)


class Guard:
    """Refuses the HTTP requests that `Access` does not allow, or that are over the limits."""

    def __init__(
        self, app: ASGIApp, access: Access, allowances: Allowances, metrics: Metrics
    ) -> None:
        self._app, self._access, self._allowances, self._metrics = app, access, allowances, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with ExitStack() as held:
            try:
                query, headers = scope["query_string"].decode("latin-1"), Headers(scope=scope)
                scope[CALLER] = caller = self._access.check(scope["path"], query, headers)
                if caller:
                    held.enter_context(self._allowances.connection(caller))
                    if scope["path"] in pages.PAGES:
                        raise RefusedError(403, "Authorization: this needs the server's own token")
                receive, size = await _whole_body(receive)
                if caller:
                    self._allowances.spend(caller, size)
            except RefusedError as error:
                return await self._refusal(scope, error)(scope, receive, send)
            return await self._app(scope, receive, send)

    def _refusal(self, scope: Scope, error: RefusedError) -> Response:
        if error.status == 401 and scope["path"] in pages.PAGES:
            return pages.page(scope["path"], 401)  # It is empty, and asks for the token.
        return refusal(error, self._metrics)


async def _whole_body(receive: Receive) -> tuple[Receive, int]:
    """Read the body, whatever its headers claim. Returns what hands it on, and its size."""
    too_large = RefusedError(413, f"the body is over the limit of {limits.BODY_BYTES:,} bytes")
    body, more = bytearray(), True
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            while more:
                event = await receive()
                if event["type"] != "http.request":
                    raise RefusedError(400, "the body was cut off")
                body += event.get("body", b"")
                more = event.get("more_body", False)
                if len(body) > limits.BODY_BYTES:
                    raise too_large
    except TimeoutError:
        raise RefusedError(408, f"the body took over {limits.BODY_SECONDS} s to arrive") from None
    waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay, len(body)


def _token_of(headers: Mapping[str, str], query: str) -> bytes:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        token = parse_qs(query).get("token", [""])[0]
    return token.strip().encode(errors="replace")


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return name == "localhost" or (address is not None and address.is_loopback)
