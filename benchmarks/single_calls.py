"""Prints the mean seconds of live calls, on models of the simulated play in a folder.

It is run as a script with this playprint and with the last release, so it uses only what both have.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import polars as pl

import playprint as pp
from playprint.games.maze_arena import Arena
from playprint.games.wubble_arena import HIDDEN

CALLS = 1000


def mean_seconds(call, arguments) -> float:
    """Of the processor, and without the first tenth of the calls, which compile and warm."""
    warm, timed = arguments[: len(arguments) // 10], arguments[len(arguments) // 10 :]
    for each in warm:
        call(each)
    start = time.process_time()
    for each in timed:
        call(each)
    return (time.process_time() - start) / len(timed)


def stroke_seconds(model, drawn, setting: str) -> dict[str, float]:
    def predict(stroke) -> None:
        model.predict_one(**stroke[0], start=stroke[1][0, 1:], goal=stroke[1][-1, 1:])

    return {
        f"predict_one{setting}": mean_seconds(predict, drawn),
        f"learn_one{setting}": mean_seconds(lambda s: model.learn_one(**s[0], points=s[1]), drawn),
    }


def main(folder: Path) -> dict[str, float]:
    strokes, objects = (
        pl.read_parquet(folder / f"{name}.parquet") for name in ("strokes", "objects")
    )
    ghost, around = (
        pp.TrajectoryModel().fit(strokes, objects=objects),
        objects.partition_by("stroke", as_dict=True),
    )
    drawn = []
    for key, own in list(strokes.partition_by("stroke", as_dict=True).items())[:CALLS]:
        context = {name: own[name][0] for name in ghost.summary()["features"]}
        rows = around.get(key, objects.clear()).select("kind", "x", "y").rows()
        given = {"player": own["player"][0], "objects": rows, "context": context}
        drawn.append((given, own.select("t", "x", "y").to_numpy()))
    watch = pp.ActivityModel().fit(folder / "episodes.parquet", hidden=HIDDEN).watch()
    samples = list(enumerate(pl.read_parquet(folder / "recording.parquet").head(CALLS).to_dicts()))
    step = samples[1][1]["t"] - samples[0][1]["t"]
    bots, arena = pp.BotModel().fit(folder / "tracks.parquet"), Arena("courtyard")
    states = bots.run(arena, lives=1, seconds=CALLS * 5 * arena.tick).select(
        "x", "y", "yaw", "armor", "weapon"
    )
    bare = [({"player": given["player"]}, points) for given, points in drawn]
    return {
        **stroke_seconds(pp.TrajectoryModel().fit(strokes), bare, ""),
        **stroke_seconds(ghost, drawn, " among objects"),
        "observe": mean_seconds(lambda s: watch.observe(s[0] * step, s[1]), samples),
        "act": mean_seconds(bots.spawn(seed=0).act, states.to_dicts()),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(json.dumps(main(Path(sys.argv[1]))))
