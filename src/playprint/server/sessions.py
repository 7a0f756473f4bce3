"""The objects that last for one play-through: ghosts, bots, watches and matches."""

import secrets
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playprint.server import limits
from playprint.server.refusal import RefusedError

_SWEEP_SECONDS = 10


@dataclass(slots=True)
class _Kept:
    thing: Any
    player: str | None
    owner: object
    used: float


class LiveObjects:
    """A handle cannot be guessed, so whoever has one may use it. Only the event loop calls here."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._swept = clock, clock()
        self._kept: dict[str, _Kept] = {}
        self._counts: Counter[object] = Counter()

    def __len__(self) -> int:
        return len(self._kept)

    def keep(self, thing: object, player: str | None, owner: object) -> str:
        if (now := self._clock()) > self._swept + _SWEEP_SECONDS:
            self._swept = now
            self._close_all(
                lambda kept: kept.owner is None and kept.used < now - limits.IDLE_SECONDS
            )
        if owner is not None and self._counts[owner] >= limits.LIVE_OBJECTS_A_CONNECTION:
            most = limits.LIVE_OBJECTS_A_CONNECTION
            raise RefusedError(429, f"a connection may have {most:,} live objects; close some")
        # Each connection has its share, and all that is made over HTTP has half of the whole.
        if len(self) >= limits.LIVE_OBJECTS or self._counts[owner] >= limits.LIVE_OBJECTS // 2:
            raise RefusedError(429, "the server has as many live objects as it may; close some")
        self._kept[handle := secrets.token_urlsafe(16)] = _Kept(thing, player, owner, now)
        self._counts[owner] += 1
        return handle

    def get(self, handle: object) -> Any:
        if not isinstance(handle, str) or (kept := self._kept.get(handle)) is None:
            raise RefusedError(404, f"handle: {handle!r} is unknown, or has ended")
        kept.used = self._clock()
        return kept.thing

    def close(self, handle: str) -> None:
        if kept := self._kept.pop(handle, None):
            self._counts[kept.owner] -= 1

    def disconnect(self, owner: object) -> None:
        if self._counts[owner]:
            self._close_all(lambda kept: kept.owner is owner)
        del self._counts[owner]

    def erase(self, player: str) -> None:
        self._close_all(lambda kept: kept.player == player)

    def _close_all(self, chosen: Callable[[_Kept], bool]) -> None:
        for handle in [handle for handle, kept in self._kept.items() if chosen(kept)]:
            self.close(handle)
