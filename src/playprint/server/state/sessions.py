"""The objects that last for one play-through: ghosts, bots, watches and games."""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from playprint.server import limits
from playprint.server.refusal import RefusedError

_SWEEP_SECONDS = 10


@dataclass(slots=True)
class Kept:
    """A `thing` that `served` made. It ends when its `player` is erased, or its `owner` goes.

    The owner stands for a WebSocket, and is None over HTTP. `maker` is the player whose token
    made it, if one did.
    """

    thing: Any
    served: Any = None
    player: str | None = None
    owner: object = None
    maker: str | None = None
    used: float = 0.0


class LiveObjects:
    """Those of one worker. Only the event loop calls here."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._swept = clock, clock()
        self._kept: dict[str, Kept] = {}
        self._owned: Counter[object] = Counter()
        self._made: Counter[str | None] = Counter()

    def __len__(self) -> int:
        return len(self._kept)

    def keep(self, kept: Kept) -> str:
        owner, kept.used = kept.owner, self._clock()
        if kept.used > self._swept + _SWEEP_SECONDS:
            self._swept, stale = kept.used, kept.used - limits.IDLE_SECONDS
            self._close_all(lambda each: each.owner is None and each.used < stale)
        for whose, who, count, most in (
            ("connection", owner, self._owned[owner], limits.LIVE_OBJECTS_A_CONNECTION),
            ("player", kept.maker, self._made[kept.maker], limits.LIVE_OBJECTS_A_PLAYER),
        ):
            if who is not None and count >= most:
                raise RefusedError(429, f"a {whose} may have {most:,} live objects; close some")
        # Each connection has its share, and all that is made over HTTP has half of the whole.
        if len(self) >= limits.LIVE_OBJECTS or self._owned[owner] >= limits.LIVE_OBJECTS // 2:
            raise RefusedError(429, "the server has as many live objects as it may; close some")
        self._kept[handle := secrets.token_urlsafe(16)] = kept
        self._owned[owner] += 1
        self._made[kept.maker] += 1
        return handle

    def get(self, handle: object, asker: str | None = None) -> Kept:
        """A player's token reaches only what was made with it, or for that player."""
        kept = self._kept.get(handle) if isinstance(handle, str) else None
        if kept is None:
            raise RefusedError(
                404, f"handle: {handle!r} is unknown, has ended, or is another worker's"
            )
        if asker not in (None, kept.maker or kept.player):
            raise RefusedError(403, "handle: it is not this player's")
        kept.used = self._clock()
        return kept

    def close(self, handle: str) -> None:
        if kept := self._kept.pop(handle, None):
            self._owned[kept.owner] -= 1
            self._made[kept.maker] -= 1
            if not self._made[kept.maker]:
                del self._made[kept.maker]

    def disconnect(self, owner: object) -> None:
        if self._owned[owner]:
            self._close_all(lambda kept: kept.owner is owner)
        del self._owned[owner]

    def players(self) -> set[str]:
        return {name for kept in self._kept.values() for name in (kept.player, kept.maker) if name}

    def erase(self, players: Collection[str]) -> None:
        self._close_all(lambda kept: kept.player in players or kept.maker in players)

    def _close_all(self, chosen: Callable[[Kept], bool]) -> None:
        for handle in [handle for handle, kept in self._kept.items() if chosen(kept)]:
            self.close(handle)
