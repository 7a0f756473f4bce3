"""Saving and loading a model of very many players, whose profiles are copies of a learned one."""

import pickle
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.measuring import alone
from playprint.games.space_navigator import simulate

PLAYERS = {"clusters": 1_000_000, "auto": 100_000}
STROKES = 1  # in each profile, as most of a million players have hardly played


def figures() -> Iterator[Figure]:
    for method, players in PLAYERS.items():
        with tempfile.TemporaryDirectory() as scratch:
            path, name = Path(scratch, "model.playprint"), f"{method}, {players:,} players"
            seconds, _, peak = alone(_save, path, method, players)
            yield Figure(f"{name}: save", seconds, "s", beside=f"peak memory {peak:,.0f} MB")
            yield Figure(f"{name}: file", path.stat().st_size / 1e6, "MB")
            loaded, seconds, peak = alone(_load, path)
            assert loaded == players
            yield Figure(f"{name}: load", seconds, "s", beside=f"peak memory {peak:,.0f} MB")


def _save(path: Path, method: str, players: int) -> float:
    play = simulate(players=2, games=1)
    model = pp.TrajectoryModel(method=method).fit(play.strokes, objects=play.objects)
    for stroke in play.strokes.partition_by("stroke")[:STROKES]:
        model.learn_one(player="new", points=stroke)
    profiles = model._fitted.profiles
    learned = pickle.dumps(profiles["new"])  # Unpickling is the quickest deep copy.
    for number in range(players - len(profiles)):
        profiles[f"p{number}"] = pickle.loads(learned)
    start = time.perf_counter()
    model.save(path)
    return time.perf_counter() - start


def _load(path: Path) -> int:
    return len(pp.load(path).players)
