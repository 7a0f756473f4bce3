"""A small game in each language, which uses its client as it is ordered to."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import playthings
import polars as pl
import pytest
from live_server import Server, write_models

import playprint as pp
from playprint.server.tokens import player_token

GAMES = Path(__file__).parent / "games"
CLIENTS = Path(__file__).parents[2] / "clients"
TOKEN = "a token/with+odd&letters=, long enough to sign with"
PATIENCE_SECONDS = 60
CALLS_A_SECOND = 10  # Of a player's token. Low, so that a few calls pass it.


class Game:
    """Gives orders, and waits for what comes of them."""

    def __init__(self, server, deliver, events):
        self._server, self._deliver, self.events, self._numbers = server, deliver, events, count()

    def order(self, verb, model=None, **fields):
        number = next(self._numbers)
        self._deliver({"verb": verb, "number": number, "model": model, "args": {}, **fields})
        return number

    def open(self, url=None, token=TOKEN, limit=1000, timeout=30, unit=None):
        """Returns the first word on the connection."""
        seen = len(self.statuses())
        url = url or self._server.url
        self.order("open", url=url, token=token, limit=limit, timeout=timeout, unit=unit)
        return self.until(lambda: self.statuses()[seen:])[0]

    def token_for(self, player, seconds=600):
        return player_token(TOKEN, player, seconds)

    def close(self):
        self.order("close")
        self.reply(self.order("call", name="ping"))

    def statuses(self):
        return [event for event in self.events() if "connected" in event]

    def reply(self, number):
        return self.until(lambda: [e for e in self.events() if e.get("order") == number])[0]

    def result(self, number):
        reply = self.reply(number)
        assert reply["status"] == 200, reply
        return reply["result"]

    def do(self, verb, model, /, **args):
        return self.result(self.order(verb, model, args=args))

    def call(self, name, model=None, /, **args):
        return self.result(self.order("call", model, name=name, args=args))

    @staticmethod
    def until(look):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := look()):
            assert time.monotonic() < deadline, "the game did not answer"
            time.sleep(0.01)
        return found


@contextmanager
def _ordered_through_files(server, command, folder):
    log, output = folder / "events.jsonl", folder / "output.txt"
    log.touch()

    def deliver(order):
        draft = folder / "draft"
        draft.write_text(json.dumps(order, ensure_ascii=False), encoding="utf-8")
        draft.rename(folder / f"{order['number']}.json")

    def events():
        said = output.read_text(errors="replace")
        assert process.poll() is None, said
        assert not re.search("SCRIPT ERROR|ERROR.*Condition", said), said[:2000]
        return [json.loads(line) for line in log.read_bytes().split(b"\n")[:-1]]

    # Godot writes settings and logs to these folders.
    homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    with output.open("wb") as sink:
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | homes, stdout=sink, stderr=sink
        )
    try:
        yield Game(server, deliver, events)
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    strokes = playthings.arcs(each=10).with_columns(pl.col("t") * 1000)
    in_ms = folder / "ghost-ms.playprint"
    pp.TrajectoryModel().fit(pp.read_strokes(strokes, time_unit="ms")).save(in_ms)
    arguments = ["serve", *write_models(folder), in_ms, "--data", folder / "data"]
    arguments += ["--rate-limit", CALLS_A_SECOND]
    with Server(*arguments, env={"PLAYPRINT_TOKEN": TOKEN}) as running:
        yield running


@pytest.fixture(scope="module")
def javascript(browser, server):
    page = browser.new_page()
    files = {"game.js": GAMES, "playprint.js": CLIENTS / "javascript"}
    for name, folder in files.items():
        page.route(f"**/{name}", lambda route, _, path=folder / name: route.fulfill(path=path))
    page.set_extra_http_headers({"Authorization": f"Bearer {TOKEN}"})
    page.goto(f"{server.url}/v1/health")
    page.set_extra_http_headers({})
    page.evaluate("async () => { window.game = await import('/game.js') }")
    yield Game(
        server,
        lambda order: page.evaluate("text => game.obey(JSON.parse(text))", json.dumps(order)),
        lambda: json.loads(page.evaluate("JSON.stringify(game.events)")),
    )
    page.close()


@pytest.fixture(scope="module")
def csharp(need, server, tmp_path_factory):
    need(shutil.which("mcs") and shutil.which("mono"), "no Mono on the PATH")
    folder = tmp_path_factory.mktemp("csharp")
    sources = [GAMES / "Game.cs", CLIENTS / "csharp" / "Playprint.cs"]
    subprocess.run(["mcs", "-warnaserror", "-out:game.exe", *sources], cwd=folder, check=True)
    with _ordered_through_files(server, ["mono", "game.exe"], folder) as game:
        yield game


@pytest.fixture(scope="module")
def godot3(need, server, tmp_path_factory):
    need(shutil.which("godot3-server"), "no godot3-server on the PATH")
    folder = tmp_path_factory.mktemp("godot3")
    shutil.copytree(CLIENTS / "godot3", folder, dirs_exist_ok=True)
    shutil.copy(GAMES / "game.gd", folder)
    (folder / "project.godot").write_text("config_version=4\n")
    with _ordered_through_files(server, ["godot3-server", "-s", "game.gd"], folder) as game:
        yield game


@pytest.fixture(params=["javascript", "csharp", "godot3"])
def language(request):
    return request.param


@pytest.fixture
def unopened(language, request):
    game = request.getfixturevalue(language)
    yield game
    game.close()


@pytest.fixture
def game(unopened):
    assert unopened.open()["connected"]
    return unopened
