"""Tokens for one player, and how much may be done with them."""

import time
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import jwt

from playprint.server import limits
from playprint.server.refusal import RefusedError

_BURST_SECONDS = 2  # Calls may be saved up for this long.
_EXPIRED = "Authorization: the player's token has expired"


@dataclass(frozen=True, slots=True)
class Caller:
    """One who has a player's token, which `expires` at a Unix time."""

    player: str
    expires: float

    def check_player(self, field: str, name: str | None) -> None:
        if name not in (None, self.player):
            raise RefusedError(403, f"{field}: this token is only for the player {self.player!r}")


def player_token(secret: str, player: str, seconds: float) -> str:
    """A JWT, as any JWT library makes it."""
    return jwt.encode({"sub": player, "exp": int(time.time() + seconds)}, secret, "HS256")


def caller_of(token: bytes, secret: str) -> Caller:
    """Raises a 401 unless this is a player's token, signed with the server's, and still good."""
    try:
        # The clock of the host that signed it may be a little ahead, so `iat` is not checked.
        claims = jwt.decode(
            token, secret, ["HS256"], {"require": ["sub", "exp"], "verify_iat": False}
        )
    except jwt.ExpiredSignatureError:
        raise RefusedError(401, _EXPIRED) from None
    except (jwt.PyJWTError, TypeError, OverflowError) as error:
        cause = f" ({error})" if token.count(b".") == 2 else ""
        raise RefusedError(
            401, f"Authorization: send the server's token, or a player's, as Bearer TOKEN{cause}"
        ) from None
    if not 0 < len(claims["sub"]) <= limits.NAME_LENGTH:
        raise RefusedError(401, "Authorization: the token's sub is no player's name")
    return Caller(unicodedata.normalize("NFC", claims["sub"]), float(claims["exp"]))


class Allowances:
    """A token bucket for each player, which fills at `rate` calls a second, in one worker."""

    def __init__(self, rate: float) -> None:
        self._rate, self._swept = rate, time.monotonic()
        # By player, when the bucket will be full again. A full one is not listed.
        self._full_at: dict[str, float] = {}
        self._connections: Counter[str] = Counter()

    @contextmanager
    def connection(self, caller: Caller) -> Iterator[None]:
        """Count a WebSocket, or a request that is under way."""
        if self._connections[caller.player] >= (most := limits.CONNECTIONS_A_PLAYER):
            raise RefusedError(429, f"a player may have {most} connections; close some")
        self._connections[caller.player] += 1
        try:
            yield
        finally:
            self._connections[caller.player] -= 1
            if not self._connections[caller.player]:
                del self._connections[caller.player]

    def spend(self, caller: Caller, size: int) -> None:
        """Count one message of so many bytes, or refuse it."""
        if time.time() >= caller.expires:
            raise RefusedError(401, _EXPIRED)
        now = time.monotonic()
        if now > self._swept + _BURST_SECONDS:
            self._full_at = {name: at for name, at in self._full_at.items() if at > now}
            self._swept = now
        full_at = max(self._full_at.get(caller.player, now), now)
        if full_at >= now + _BURST_SECONDS:
            raise RefusedError(429, f"a player may make {self._rate:g} calls a second; slow down")
        self._full_at[caller.player] = full_at + (1 + size // limits.BYTES_A_CALL) / self._rate
