"""All of a model's players, whether their profiles are in its file, in memory or in the store."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.learning.blas import single_threaded_blas
from playprint.learning.probabilities import softmax
from playprint.messages import count_of
from playprint.server.schemas import Answer
from playprint.server.state.profiles import ServedProfiles
from playprint.server.store import players, snapshots
from playprint.server.store.snapshots import BRIEF
from playprint.storage.layout import LayoutError
from playprint.storage.record_bytes import from_bytes

Scores = Callable[[Sequence[Any]], Floats]

_SWEEP_SHARE = 0.2  # of the time, that a sweep in the background takes
# How long `identify` waits for profiles that lack a few records, and for those not yet learned.
_LAGGING_SECONDS, _UNLEARNED_SECONDS = 2, 20
_SCORED_AT_ONCE = 1000


async def count(served: ServedProfiles[Any], records_in: Callable[[Any], int]) -> tuple[int, int]:
    """The players and their records. `records_in` counts those of a profile in the model's file."""
    await served.gateway.refresh()
    await served.gateway.flush()
    base = dict(served.base)

    def read() -> tuple[int, int]:
        further, stored = players.totals(served.store, served.name, served.learns, list(base))
        lost = snapshots.count_faults(served.store, served.name, served.fit)[0]
        return len(base) + further, sum(map(records_in, base.values())) + stored - lost

    return await asyncio.to_thread(read)


async def sweep(served: ServedProfiles[Any]) -> None:
    """Learn and save, without haste, every profile that a crash or a new fit has left behind."""
    async for player, _ in _behind(served):
        if served.latest is not served:
            return
        began = time.perf_counter()
        await _save(served, player)
        await served.gateway.flush()
        await asyncio.sleep((time.perf_counter() - began) * (1 / _SWEEP_SHARE - 1))


async def bring_up_to_date(served: ServedProfiles[Any]) -> None:
    """Do the work of `sweep` now, as far as a caller can wait."""
    began, unlearned = time.monotonic(), 0
    await served.gateway.refresh()
    await served.gateway.flush()
    async for player, has_brief in _behind(served):
        patience = _LAGGING_SECONDS if has_brief else _UNLEARNED_SECONDS
        if player in served.in_memory or time.monotonic() < began + patience:
            await _save(served, player)
            await served.gateway.flush()
        else:
            unlearned += not has_brief
    if unlearned:
        warn(f"left out {count_of(unlearned, 'player')}, whom this fit has not yet learned")


def best_match(served: ServedProfiles[Any], brief_layout: type, scores: Scores) -> Answer:
    """The likeliest player by the briefs, which are read a page at a time."""
    names: list[str] = []
    found: list[Floats] = []
    briefs = _briefs(served, brief_layout)
    with single_threaded_blas():
        while page := dict(islice(briefs, _SCORED_AT_ONCE)):
            names += page
            found.append(scores(list(page.values())))
    if not names:
        raise InputError("the model has forgotten all its players, so it can name none")
    [odds] = softmax(np.concatenate(found)[None])
    return {"player": names[int(odds.argmax())], "probability": float(odds.max())}


def _briefs(served: ServedProfiles[Any], layout: type) -> Iterator[tuple[str, Any]]:
    base = dict(served.base)
    for page in snapshots.briefs(served.store, served.name, served.profile_fit):
        for player, body in page.items():
            with suppress(LayoutError):  # Also that of a player of whom nothing could be learned.
                yield player, from_bytes(layout, body)
                base.pop(player, None)
    yield from ((player, served.brief_of(profile)) for player, profile in base.items())


async def _behind(served: ServedProfiles[Any]) -> AsyncIterator[tuple[str, bool]]:
    """Each player whose brief lacks records, and whether they have one at all."""
    asked, after = (served.store, served.name, served.learns, served.profile_fit), 0
    while page := await asyncio.to_thread(snapshots.behind, *asked, after):
        for player, _, upto in page:
            yield player, upto > 0
        after = page[-1][1].tally


async def _save(served: ServedProfiles[Any], player: str) -> None:
    async with served.gateway.turn(player):
        was_in_memory = player in served.in_memory
        (await served.load(player)).saved[BRIEF] = 0
        served.save(player, BRIEF)
        if not was_in_memory:
            served.drop(player)
