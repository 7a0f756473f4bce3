"""Writes the web example to a folder, which any static host can serve.

    python examples/web/build.py site
    python -m http.server --directory site

The base models come from simulated players, who show in what ways people may differ.
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import polars as pl

import playprint as pp
from playprint.core.shipping import write_runtime

BOARD = np.array([600, 400])  # the units of the page's two boards
WAVES = np.arange(1, 7)  # half-waves along a stroke: 1 is an arc, 2 an S, and more a wiggle
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
# What a habit depends on: parts of the last round, and the place in a beat of so many rounds.
HABITS = [(["yours"], 1), (["theirs"], 1), (["yours", "result"], 1), ([], 2), ([], 3)]


def strokes(rng: np.random.Generator, players: int = 40, each: int = 10) -> pl.DataFrame:
    """Each player has a shape, a pace and a rhythm, and strays a little from them."""
    frames, time = [], np.linspace(0, 1, 40)
    for player in range(players):
        shape, pace, rhythm = rng.normal(0, 0.3 / WAVES**1.7), *rng.lognormal(0, [0.5, 0.2])
        lean = rng.normal(0, 0.1 / WAVES**2)
        for stroke in range(each):
            start, goal = (complex(*place) for place in rng.uniform(0, BOARD, (2, 2)))
            along = (1 - np.cos(np.pi * time**rhythm)) / 2
            waves = shape + 1j * lean + rng.normal(0, 0.025 / WAVES**1.7)
            bends = 1j * np.sin(np.pi * np.outer(along, WAVES)) @ waves
            places = start + (goal - start) * (along + bends)
            seconds = pace * rng.lognormal(0, 0.1) * np.sqrt(abs(goal - start) / BOARD[0])
            columns = {"t": time * seconds, "x": places.real, "y": places.imag}
            frames.append(pl.DataFrame({"player": f"sim{player}", "stroke": stroke, **columns}))
    return pl.concat(frames)


def rounds(rng: np.random.Generator, players: int = 100, each: int = 40) -> pl.DataFrame:
    """Each player has habits, which hang on the last round or on a beat, and change at times."""
    rows, moves = [], list(BEATS)
    for player in range(players):
        cues, period = HABITS[player % len(HABITS)]
        habits, state = {}, dict.fromkeys(["yours", "theirs", "result"])
        for turn in range(each):
            habits = {} if rng.random() < 0.03 else habits
            situation = (turn % period, *(state[cue] for cue in cues))
            habit = habits.setdefault(situation, rng.choice(moves))
            yours, theirs = str(rng.choice([habit] * 9 + moves)), str(rng.choice(moves))
            rows.append({"player": f"sim{player}", "action": yours, **state})
            result = "tied" if yours == theirs else "won" if BEATS[yours] == theirs else "lost"
            state = {"yours": yours, "theirs": theirs, "result": result}
    return pl.DataFrame(rows)


def write_page(out: Path) -> None:
    """All but the runtime."""
    shutil.copytree(Path(__file__).parent / "page", out, dirs_exist_ok=True)
    rng = np.random.default_rng(0)
    pp.TrajectoryModel().fit(strokes(rng)).pack(out / "ghost.pack")
    pp.DecisionModel().fit(rounds(rng)).pack(out / "duel.pack")


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    site = Path(sys.argv[1])
    print("Compiling the runtime, which takes about a minute the first time")
    write_runtime("wasm", site)  # as `playprint runtime --target wasm` does
    print("Fitting the two base models")
    write_page(site)
    print(f"Wrote the page. To see it: python -m http.server --directory {site}")
