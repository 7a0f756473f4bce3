"""The C core on models of the demo's size: from Python, from C, and on the web."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import playprint as pp
from benchmarks.c_programs import build
from benchmarks.figures import Figure
from benchmarks.recorded_calls import (
    Recording,
    command,
    decide,
    draw,
    first_profile,
    play,
    saved,
    watch,
)
from benchmarks.release import environments
from playprint.cli import demo
from playprint.core.building import TARGETS, host, zig
from playprint.core.packs import open_pack
from playprint.core.shipping import write_runtime
from playprint.games import betting, maze_arena, microrts, space_navigator, wubble_arena

FASTER = {"predict_one": 3, "learn_one": 3, "observe": 3, "act": 5}
LIVE = ("predict", "path", "stroke", "odds", "choose", "play", "observe", "goal", "act", "look")
NAMES = {
    "path": "sample",
    "stroke": "learn",
    "odds": "predict",
    "choose": "learn",
    "look": "observe",
}
WASI = """
const { WASI } = require("node:wasi");
const wasi = new WASI({ version: "preview1", args: process.argv.slice(1), preopens: { "/": "/" } });
const module = new WebAssembly.Module(require("node:fs").readFileSync(process.argv[1]));
wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));
"""


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        _simulate(folder := Path(name))
        yield from _beside_the_release(folder)
        write_runtime("wasm", folder)
        size = (folder / "playprint-runtime.wasm").stat().st_size / 1000
        yield Figure("the WebAssembly module", size, "kB", at_most=300)
        native, web = _replayers(folder)
        for job, own in _recordings(folder):
            yield from _timed(job, own, native, web)


def _simulate(folder: Path) -> None:
    flown = space_navigator.simulate(players=demo.PLAYERS, games=demo.GAMES)
    lives = {"players": demo.RUNNERS, "lives": demo.LIVES, "seconds": demo.LIFE_SECONDS}
    for name, frame in {
        "strokes": flown.strokes,
        "objects": flown.objects,
        "episodes": wubble_arena.simulate(episodes=demo.EPISODES),
        "recording": wubble_arena.simulate_recording(scenes=demo.SCENES, seed=1),
        "tracks": maze_arena.simulate("courtyard", **lives),
    }.items():
        frame.write_parquet(folder / f"{name}.parquet")


def _beside_the_release(folder: Path) -> Iterator[Figure]:
    script = [sys.executable, "-P", Path(__file__).with_name("single_calls.py"), folder]
    then, now = (json.loads(subprocess.check_output(script, env=e)) for e in environments())
    for name in now:
        least = FASTER[name.split()[0]]
        beside = f"{now[name] * 1e6:.1f} against {then[name] * 1e6:.0f} microseconds"
        ratio = then[name] / now[name]
        yield Figure(f"from Python, beside the release: {name}", ratio, "x", None, least, beside)


def _replayers(folder: Path) -> tuple[list[object], list[object]]:
    """The same program with the same clock, built as the libraries and the module are."""
    for name in ("native", "web"):
        (folder / name).mkdir()
    native = build(zig(TARGETS[host()].triple), folder / "native", ["replay"])
    flags = ("-msimd128", "-mbulk-memory", "-Wl,-z,stack-size=262144")
    web = build(zig("wasm32-wasi"), folder / "web", ["replay"], *flags)
    return list(native), ["node", "--no-warnings", "--no-liftoff", "-e", WASI, *web]


def _recordings(folder: Path) -> Iterator[tuple[str, Recording]]:
    def read(name: str) -> pl.DataFrame:
        return pl.read_parquet(folder / f"{name}.parquet")

    pack, middle = folder / "model.pack", {"x": 1080.0, "y": 790.0}
    tables = {name: read(name) for name in ("strokes", "objects")}
    draw(own := Recording(pp.TrajectoryModel().fit(**tables), pack, "sim01"), 300, **tables)
    yield "trajectories among objects", own
    own = Recording(pp.TrajectoryModel().fit(tables["strokes"]), pack, "sim01")
    draw(own, 300, tables["strokes"], tables["objects"].clear())
    yield "trajectories", own
    bets = betting.simulate(players=demo.BETTORS, games=demo.SITTINGS, hands=demo.HANDS)
    decide(own := Recording(pp.DecisionModel().fit(bets), pack, bets["player"][0]), 500, bets)
    yield "decisions", own
    model = pp.ActivityModel().fit(read("episodes"), hidden=wubble_arena.HIDDEN)
    watch(
        own := Recording(model, pack),
        [(r["t"], r) for r in read("recording").head(1000).to_dicts()],
    )
    yield "activities", own
    own = Recording(pp.BotModel().fit(read("tracks")), pack, "p01")
    play(own, 3000, maze_arena.Arena("courtyard"), middle)
    yield "bots", own
    own = Recording(pp.BotModel().fit(maze_arena.simulate_deathmatch(players=5)), pack, "p01")
    play(own, 3000, maze_arena.Deathmatch(opponents=4), middle)
    yield "bots that fight", own
    collected, played = microrts.recorded_games()
    command(
        own := Recording(pp.StrategyModel().fit(collected), pack), played.partition_by("game")[:30]
    )
    yield "strategy", own


def _timed(job: str, own: Recording, native: list[object], web: list[object]) -> Iterator[Figure]:
    def run(program: list[object]) -> pl.DataFrame:
        printed = subprocess.check_output([*map(str, program), own.pack, own.write(), "time"])
        names = ["word", "nanoseconds", "bytes"]
        return pl.read_csv(printed, separator=" ", has_header=False, new_columns=names)

    times, on_web = run(native), run(web)
    _, nanoseconds, held = times.row(0)
    yield Figure(f"{job}: the pack", own.pack.stat().st_size / 1000, "kB")
    yield Figure(
        f"{job}: opening it", nanoseconds / 1e6, "ms", beside=f"{held / 1000:,.0f} kB held"
    )
    made = times.with_columns(pl.col("bytes").diff()).filter(pl.col("bytes") > 0)
    for word, _, size in made.unique("word", keep="first", maintain_order=True).rows():
        yield Figure(f"{job}: memory of a {word}", size / 1000, "kB")
    if own.model.kind in ("trajectories", "decisions", "strategy"):
        yield Figure(f"{job}: a saved profile", _profile_bytes(own) / 1000, "kB", at_most=256)
    for word in (each for each in LIVE if each in times["word"]):
        micro, slower = (
            t.filter(word=word)["nanoseconds"].to_numpy() / 1000 for t in (times, on_web)
        )
        name = f"{job}: {NAMES.get(word, word)}"
        beside = f"99th percentile {np.percentile(micro, 99):.1f}, of {len(micro):,} calls"
        yield Figure(f"{name}, from C", micro.mean(), "us", beside=beside)
        if len(micro) >= 100:
            yield Figure(
                f"{name}, WebAssembly over C", slower.mean() / micro.mean(), "x", at_most=3
            )


def _profile_bytes(own: Recording) -> int:
    """Of the packed player, after all the recorded calls."""
    own.model.pack(own.pack, players=[own.player] if own.player else [])
    return len(saved(first_profile(open_pack(own.pack.read_bytes()))))
