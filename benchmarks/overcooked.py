"""Pairs of ghosts cook in the real Overcooked engine, beside the people whom they learned from.

Each recorded pair's ghosts play in their people's seats. The engine is fetched with pip on the
first run (see `overcooked_engine`), and is checked by replaying the people's own key presses.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.overcooked_engine import Kitchen
from benchmarks.real_data import folder

TICKS = 1200  # the length of a trial
LEAST_SOUPS = {"cramped_room": 14}
SEED = 1000  # The ghost's rules were chosen on games with seeds below it.

Trial = list[list[dict[str, Any]]]
"""The recorded rows of each seat."""


def figures() -> Iterator[Figure]:
    train, test = (
        pl.read_parquet(folder("decisions") / f"overcooked_{part}.parquet")
        for part in ("train", "test")
    )
    # The test table has the end of each trial, and serves only to count the people's soups.
    yield from cooking(pp.DecisionModel().fit(train), trials(pl.concat([train, test])))


def cooking(model: pp.DecisionModel, layouts: dict[str, list[Trial]]) -> Iterator[Figure]:
    same = [replayed(trial) for own in layouts.values() for trial in own]
    yield Figure("recorded states that a replay reproduces", 100 * np.mean(same), "%", at_least=99)
    for layout, own in layouts.items():
        people = np.mean([recorded_soups(trial) for trial in own])
        for temperature, title in ((1.0, "soups"), (0.0, "soups at temperature 0")):
            soups = [
                ghost_soups(model, trial, SEED + 2 * number, temperature)
                for number, trial in enumerate(own)
            ]
            error = np.std(soups, ddof=1) / np.sqrt(len(soups))
            yield Figure(
                f"{layout}: {title}",
                np.mean(soups),
                at_least=LEAST_SOUPS.get(layout) if temperature else None,
                beside=f"standard error {error:.1f} in {len(own)} games; people {people:.1f}",
            )


def trials(table: pl.DataFrame) -> dict[str, list[Trial]]:
    """By layout. The players of a pair are named alike but for their seat, as w1-0 and w1-1."""
    paired = table.with_columns(pair=pl.col("player").str.split("-").list.first())
    found = {}
    for rows in paired.sort("episode", "pair", "seat", "t").partition_by("episode", "pair"):
        seats = [seat.to_dicts() for seat in rows.partition_by("seat")]
        found.setdefault(rows["layout"][0], []).append(seats)
    return found


def kitchen_of(trial: Trial) -> Kitchen:
    return Kitchen(trial[0][0]["layout"], [(rows[0]["x"], rows[0]["y"]) for rows in trial])


def replayed(trial: Trial) -> float:
    """The share of a trial's rows whose every feature the engine gives from the actions alone."""
    kitchen, same = kitchen_of(trial), []
    for rows in zip(*trial, strict=True):
        same += [kitchen.features(row["seat"]).items() <= row.items() for row in rows]
        kitchen.step([row["action"] for row in rows])
    return float(np.mean(same))


def recorded_soups(trial: Trial) -> float:
    served = {"action": "interact", "holding": "soup", "ahead": "serve"}.items()
    return sum(served <= row.items() for rows in trial for row in rows) * TICKS / len(trial[0])


def ghost_soups(model: pp.DecisionModel, trial: Trial, seed: int, temperature: float) -> int:
    kitchen = kitchen_of(trial)
    ghosts = [
        model.spawn(player=rows[0]["player"], temperature=temperature, seed=seed + seat)
        for seat, rows in enumerate(trial)
    ]
    for _ in range(TICKS):
        kitchen.step([ghost.act(kitchen.features(seat)) for seat, ghost in enumerate(ghosts)])
    return kitchen.soups
