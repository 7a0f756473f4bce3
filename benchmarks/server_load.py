"""200 players on one server over loopback, each predicting 5 times and learning once a second."""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from websockets.asyncio.client import connect

import playprint as pp
from benchmarks.figures import Figure
from benchmarks.measuring import forest_seconds
from playprint.games.space_navigator import simulate

PLAYERS, SECONDS, FRAME = 200, 90, 0.016
CALLS = ("predict", "predict", "ping", "predict", "learn", "predict", "predict")


def figures() -> Iterator[Figure]:
    play = simulate(players=6, games=2, seed=0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ghost.playprint")
        pp.TrajectoryModel().fit(play.strokes, objects=play.objects).save(path)
        command = [
            sys.executable,
            "-m",
            "playprint",
            "serve",
            path,
            "--data",
            folder,
            "--port",
            "0",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http(://\S+)", server.stdout.readline())[1]
                idle = cpu_seconds(server.pid)
                times, errors, memory = asyncio.run(
                    load(f"ws{address}/v1/ws", strokes_of(play), server.pid)
                )
                busy = cpu_seconds(server.pid) - idle
            finally:
                server.terminate()
    made = sum(map(len, times.values()))
    yield Figure("errors", errors, at_most=0, beside=f"in {made:,} calls")
    yield Figure(
        "calls made, of those planned",
        100 * made / (PLAYERS * SECONDS * len(CALLS)),
        "%",
        at_least=99,
    )
    # Near a whole core, all calls wait in one queue, and the ratio below says nothing.
    beside = f"{1e3 * busy / made:.2f} ms a call; a forest's row takes {1e3 * forest_seconds():.1f}"
    yield Figure("the server's load", 100 * busy / SECONDS, "% of a core", beside=beside)
    medians = {name: float(np.median(own)) for name, own in times.items()}
    beside = f"{1e3 * medians['predict']:.2f} ms beside {1e3 * medians['ping']:.2f} ms"
    yield Figure(
        "median predict, over an empty message",
        medians["predict"] / medians["ping"],
        "x",
        at_most=3,
        beside=beside,
    )
    for name, own in times.items():
        slow = float(np.quantile(own, 0.99))
        yield Figure(
            f"99th percentile of {name}", 1e3 * slow, "ms", beside=f"{slow / FRAME:.0%} of a frame"
        )
    if memory[-1]:
        third = memory[2 * len(memory) // 3]
        beside = f"{memory[0]:.0f}, {third:.0f} and {memory[-1]:.0f} MB at 0, 2/3 and the end"
        yield Figure(
            "growth of memory over the last third",
            100 * (memory[-1] / third - 1),
            "%",
            at_most=5,
            beside=beside,
        )


def strokes_of(play) -> list[dict]:
    objects = play.objects.partition_by("stroke", as_dict=True)
    return [
        {
            "points": own.select("t", "x", "y").rows(),
            "objects": objects[key].select("kind", "x", "y").rows() if key in objects else [],
        }
        for key, own in list(play.strokes.partition_by("stroke", as_dict=True).items())[:500]
    ]


def cpu_seconds(process: int) -> float:
    """0 where the system has no /proc."""
    stat = Path(f"/proc/{process}/stat")
    ticks = stat.read_text().rpartition(")")[2].split()[11:13] if stat.exists() else []
    return sum(int(each) / os.sysconf("SC_CLK_TCK") for each in ticks)


def megabytes(process: int) -> float:
    """0 where the system has no /proc."""
    status = Path(f"/proc/{process}/status")
    return int(status.read_text().split("VmRSS:")[1].split()[0]) / 1e3 if status.exists() else 0


async def load(address: str, strokes: list[dict], process: int):
    times, errors, memory = {name: [] for name in CALLS}, 0, []
    began = time.perf_counter() + 2

    async def player(number: int) -> None:
        nonlocal errors
        rng = np.random.default_rng(number)
        moments = began + np.sort(
            np.repeat(np.arange(SECONDS), len(CALLS)) + rng.random(SECONDS * len(CALLS))
        )
        async with connect(address, proxy=None, compression=None) as socket:
            for turn, moment in enumerate(moments.tolist()):
                name, stroke = CALLS[turn % len(CALLS)], strokes[rng.integers(len(strokes))]
                ends = {"start": stroke["points"][0][1:], "goal": stroke["points"][-1][1:]}
                own = {"player": f"p{number}", "objects": stroke["objects"]}
                args = {
                    "ping": {},
                    "predict": own | ends,
                    "learn": own | stroke | {"id": str(turn)},
                }
                text = json.dumps({"id": "1", "call": name, "model": "ghost", "args": args[name]})
                await asyncio.sleep(moment - time.perf_counter())
                if (sent := time.perf_counter()) > began + SECONDS + 1:
                    return
                await socket.send(text)
                reply = await socket.recv()
                times[name].append(time.perf_counter() - sent)
                errors += '"result"' not in reply[:30]

    async def watch() -> None:
        while time.perf_counter() < began + SECONDS:
            await asyncio.sleep(1)
            memory.append(megabytes(process))

    await asyncio.gather(watch(), *map(player, range(PLAYERS)))
    return times, errors, memory
