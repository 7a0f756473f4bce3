"""Simulated players on one server over loopback: CPU beside the release's, and latency by load."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure
from benchmarks.release import environments
from benchmarks.servers import CALLS, load, serving
from playprint.games.space_navigator import simulate

PLAYERS, SECONDS, ROUNDS = 200, 15, 2
CURVE, CURVE_SECONDS = (100, 200, 300, 400, 500, 600, 700, 800, 1000, 1500), 10
FRAME_MS, SATURATED_MS = 16, 500


def figures() -> Iterator[Figure]:
    play = simulate(players=6, games=2, seed=0)
    strokes = strokes_of(play)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        play.strokes.write_parquet(folder / "strokes.parquet")
        play.objects.write_parquet(folder / "objects.parquet")
        versions = dict(zip(("then", "now"), environments(), strict=True))
        # Each serves its own fit. Today's also steers round the objects, which is more work.
        for version, env in versions.items():
            (folder / version).mkdir()
            command = [sys.executable, "-P", "-m", "playprint", "trajectories", "fit"]
            command += ["strokes.parquet", "--objects", "objects.parquet"]
            command += ["--out", f"{version}/ghost.playprint"]
            subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
        yield from _beside_the_release(folder, versions, strokes)
        yield from _curve(folder / "now", strokes)


def strokes_of(play) -> list[dict]:
    objects = play.objects.partition_by("stroke", as_dict=True)
    return [
        {
            "points": own.select("t", "x", "y").rows(),
            "objects": objects[key].select("kind", "x", "y").rows() if key in objects else [],
        }
        for key, own in list(play.strokes.partition_by("stroke", as_dict=True).items())[:500]
    ]


def _beside_the_release(folder: Path, versions: dict, strokes: list[dict]) -> Iterator[Figure]:
    runs = {version: [] for version in versions}
    for turn in range(ROUNDS):
        for version, env in versions.items():
            place = folder / version
            with serving(place / "ghost.playprint", "--data", place / str(turn), env=env) as server:
                runs[version].append(load(server, strokes, PLAYERS, SECONDS))
    calls = ROUNDS * PLAYERS * SECONDS * len(CALLS)
    then, now = (1e3 * sum(each.cpu_seconds for each in own) / calls for own in runs.values())
    errors = sum(each.errors for own in runs.values() for each in own)
    yield Figure("errors", errors, at_most=0, beside=f"in {2 * calls:,} calls")
    beside = f"{now:.3f} against {then:.3f} ms"
    yield Figure("CPU for a call, over the release's", now / then, "x", 1 / 3, beside=beside)


def _curve(folder: Path, strokes: list[dict]) -> Iterator[Figure]:
    held, is_within = 0, True
    with serving(folder / "ghost.playprint", "--data", folder / "curve") as server:
        for players in CURVE:
            load(server, strokes, players, 2)  # Newcomers' first calls read the store.
            found = load(server, strokes, players, CURVE_SECONDS)
            median, slow = 1e3 * np.quantile(found.seconds, [0.5, 0.99])
            beside = (
                f"median {median:.2f} ms, {found.cpu_seconds / CURVE_SECONDS:.0%} of a core, "
                f"{server.megabytes():.0f} MB, {found.errors} errors"
            )
            yield Figure(f"{players:,} players: 99th percentile", slow, "ms", beside=beside)
            is_within = is_within and slow <= FRAME_MS
            held = players if is_within else held
            if slow > SATURATED_MS:
                break
    yield Figure("players whose 99th percentile is within a frame", held, beside="aim: 1,000")
