"""A real `playprint serve` in its own process, with a small model of each job."""

import os
import re
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import card_table
import httpx
import playthings
import skirmish

import playprint as pp
from playprint.games.maze_arena import simulate

_FITS = {
    "ghost": lambda: pp.TrajectoryModel().fit(playthings.arcs(each=30)),
    "cards": lambda: pp.DecisionModel().fit(card_table.hands()),
    "doings": lambda: pp.ActivityModel().fit(playthings.routines(each=3)),
    "runner": lambda: pp.BotModel().fit(simulate("courtyard", players=2, lives=2, seconds=10)),
    "commander": lambda: pp.StrategyModel().fit(skirmish.matches(40)),
}


@cache
def _fitted(name):
    return _FITS[name]()


def write_models(folder, names=tuple(_FITS)):
    paths = [Path(folder, f"{name}.playprint") for name in names]
    for path in paths:
        _fitted(path.stem).save(path)
    return paths


class Server:
    """`Server("serve", *models, "--data", folder)`. A restart keeps the port."""

    def __init__(self, *arguments, env=None, files=None):
        """It may have so many `files` open, and cannot raise that."""
        self._limit = ["sh", "-c", f'ulimit -n {files} && exec "$@"', "sh"] if files else []
        self._arguments, self._env, self.port = list(map(str, arguments)), env or {}, 0

    def start(self):
        command = [sys.executable, "-m", "playprint", *self._arguments, "--port", str(self.port)]
        self.process = subprocess.Popen(
            self._limit + command, stdout=subprocess.PIPE, text=True, env=os.environ | self._env
        )
        found = next(
            filter(None, (re.search(r"http://\S+:(\d+)", s) for s in self.process.stdout)), None
        )
        assert found, "the server ended without serving"
        self.port = int(found[1])
        self.url, self.ws = f"http://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.port}/v1/ws"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        return self

    def kill(self):
        """As `kill -9` does."""
        self.process.kill()
        self.process.communicate()
        self.http.close()

    def restart(self):
        self.kill()
        self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


def eventually(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)
