"""A start, a first call and an erasure, by the number of stored players and by their history."""

import json
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
from websockets.sync.client import connect

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.server_load import strokes_of
from benchmarks.servers import Running, serving
from playprint.games import microrts
from playprint.games.space_navigator import simulate
from playprint.server.store import Record, open_store, records

PLAYERS, STROKES_EACH = (1000, 100_000), 3
STROKES, GAMES = (100, 20_000), (100, 2000, 20_000)
MOST_GROWTH = 1.5  # what two starts of one server may differ by on a shared host
WAY = {"start": [100, 100], "goal": [700, 500]}


def figures() -> Iterator[Figure]:
    play = simulate(players=6, games=2, seed=0)
    strokes = [each | {"points": each["points"][::3]} for each in strokes_of(play)]
    with tempfile.TemporaryDirectory() as name:
        ghost, commander = (Path(name, f"{each}.playprint") for each in ("ghost", "commander"))
        pp.TrajectoryModel().fit(play.strokes, objects=play.objects).save(ghost)
        pp.StrategyModel().fit(microrts.recorded_games()[0]).save(commander)
        yield from _by_players(ghost, strokes)
        yield from _by_strokes(ghost, strokes)
        yield from _by_games(commander)


def _by_players(model: Path, strokes: list[dict]) -> Iterator[Figure]:
    found = []
    for count in PLAYERS:
        sent = (
            Record(f"p{n // STROKES_EACH}", "ghost", "stroke", str(n), strokes[n % len(strokes)])
            for n in range(count * STROKES_EACH)
        )
        with serving(model, "--data", _filled(model.with_name(f"{count} players"), sent)) as server:
            with _caller(server) as call:
                players = (f"p{n}" for n in range(count - 1, count // 2, -count // 100))
                first = np.median([_ms(call, "predict", "ghost", player=p, **WAY) for p in players])
            found.append((server.start_seconds, server.megabytes(), first))
    for what, few, many in zip(("start, s", "memory, MB", "first call, ms"), *found, strict=True):
        name = f"{what}: {PLAYERS[1]:,} players over {PLAYERS[0]:,}"
        yield Figure(name, many / few, "x", MOST_GROWTH, beside=f"{many:.3g} against {few:.3g}")


def _by_strokes(model: Path, strokes: list[dict]) -> Iterator[Figure]:
    for count in STROKES:
        sent = (Record("p", "ghost", "stroke", str(n), strokes[n % 500]) for n in range(count))
        folder, times = _filled(model.with_name(f"{count} strokes"), sent), []
        for _ in range(2):
            with serving(model, "--data", folder) as server, _caller(server) as call:
                times.append(_ms(call, "predict", "ghost", player="p", **WAY))
        beside = f"{times[0]:.0f} ms, once, for a new fit"
        yield Figure(f"first call after {count:,} strokes", times[1], "ms", beside=beside)
        with serving(model, "--data", folder) as server:

            def learn(call: Callable[..., dict]) -> None:
                call("learn", "ghost", player="other", id=str(time.time()), **strokes[0])

            yield _erasure(server, f"{count:,} strokes", learn)


def _by_games(model: Path) -> Iterator[Figure]:
    rows = microrts.recorded_games()[1].partition_by("game")[0].partition_by("player")

    def play(call: Callable[..., dict], turns: int = 1) -> None:
        handle = call("start", "commander", opponent="other", win_rate=0.5)["handle"]
        for own, theirs in islice(zip(*(each.to_dicts() for each in rows), strict=True), turns):
            call("observe", handle=handle, t=own["t"], own=own, theirs=theirs)
        call("finish", handle=handle, outcome=1)

    with serving(model, "--data", model.with_name("one")) as server, _caller(server) as call:
        play(call, len(rows[0]))
        [game] = call("export", player="other")["records"]
    for count in GAMES:
        sent = (
            Record("p" if n % 50 == 0 else f"p{n % 50}", "commander", "game", str(n), body)
            for n in range(count)
            for body in [game | {"rows": [row | {"game": str(n)} for row in game["rows"]]}]
        )
        folder = _filled(model.with_name(f"{count} games"), sent)
        with serving(model, "--data", folder) as server:
            beside = f"{server.start_seconds:.1f} s, once, for a new fit"
        with serving(model, "--data", folder) as server:
            yield Figure(f"start after {count:,} games", server.start_seconds, "s", beside=beside)
            yield _erasure(server, f"a fiftieth of {count:,} games", play)


def _erasure(server: Running, what: str, other: Callable[..., None]) -> Figure:
    """How long another player's calls take meanwhile."""
    with _caller(server) as erasing, _caller(server) as call:
        other(call)
        took, slowest = [], 0.0
        thread = threading.Thread(target=lambda: took.append(_ms(erasing, "erase", player="p")))
        thread.start()
        while not took:
            slowest = max(slowest, _ms(other, call))
        thread.join()
    beside = f"the erasure takes {took[0]:.0f} ms"
    return Figure(f"another player's longest wait, erasing {what}", slowest, "ms", beside=beside)


def _filled(folder: Path, sent: Iterator[Record]) -> Path:
    with closing(open_store(folder)) as store:
        while batch := list(islice(sent, 1000)):
            records.add(store, batch)
    return folder


@contextmanager
def _caller(server: Running) -> Iterator[Callable[..., dict]]:
    with connect(f"ws://127.0.0.1:{server.port}/v1/ws", proxy=None, max_size=None) as socket:

        def call(name: str, model: str | None = None, **args: object) -> dict:
            socket.send(json.dumps({"call": name, "model": model, "args": args}))
            return json.loads(socket.recv())["result"]

        yield call


def _ms(call: Callable[..., object], *arguments: object, **keywords: object) -> float:
    began = time.perf_counter()
    call(*arguments, **keywords)
    return 1e3 * (time.perf_counter() - began)
