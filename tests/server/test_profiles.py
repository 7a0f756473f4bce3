"""Profiles last, and can be taken away."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import playthings
import polars as pl
import pytest
import skirmish
from live_server import Server
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import playprint as pp
from playprint.games.maze_arena import simulate
from playprint.server.store import (
    FILE,
    Record,
    erasure,
    games,
    open_store,
    players,
    records,
    schema,
)

HERE = Path(__file__).parent


def stroke(player, name, bow=0.3):
    points = playthings.arc(bow, (0, 0), (100, 0)).tolist()
    return {"player": player, "id": str(name), "points": points}


def teach(server, player, count=12):
    for number in range(count):
        server.http.post("/v1/models/ghost/strokes", json=stroke(player, number)).raise_for_status()


def path_of(server, player):
    query = {"player": player, "start": [0, 0], "goal": [100, 0]}
    return server.http.post("/v1/models/ghost/paths", json=query).json()["points"]


def test_every_acknowledged_stroke_survives_a_kill_in_mid_stream(models, tmp_path):
    with Server("serve", models["ghost"], "--data", tmp_path) as server:
        teach(server, "steady")
        before, acknowledged = path_of(server, "steady"), set()
        with connect(server.ws, proxy=None) as socket:

            def send():
                with suppress(ConnectionClosed, OSError):
                    for number in range(100_000):
                        message = {"id": str(number), "call": "learn", "model": "ghost"}
                        socket.send(json.dumps(message | {"args": stroke("busy", number)}))

            (sender := threading.Thread(target=send)).start()
            with suppress(ConnectionClosed):
                for reply in map(json.loads, socket):
                    assert reply["result"]["learned"]
                    acknowledged.add(reply["id"])
                    if len(acknowledged) == 150:
                        server.process.kill()
            sender.join()
        server.restart()
        kept = [each["id"] for each in server.http.get("/v1/exports/busy").json()["records"]]
        assert len(acknowledged) >= 150
        assert acknowledged <= set(kept)
        assert len(kept) == len(set(kept))
        assert path_of(server, "steady") == before


def test_profiles_apply_to_a_refitted_model_and_erasure_lasts(models, tmp_path):
    ghost, data = shutil.copy(models["ghost"], tmp_path), tmp_path / "data"
    known = pp.load(ghost).players[0]
    with Server("serve", ghost, "--data", data) as server:
        teach(server, "stays")
        teach(server, "wants-to-vanish")
        assert path_of(server, known) != path_of(server, "stranger")
        assert len(server.http.get("/v1/exports/wants-to-vanish").json()["records"]) == 12
        assert server.http.delete("/v1/players/wants-to-vanish").json() == {
            "erased": 12,
            "in_base_models": [],
        }
        assert server.http.delete(f"/v1/players/{known}").json()["in_base_models"] == ["ghost"]
        assert (
            path_of(server, "wants-to-vanish")
            == path_of(server, known)
            == path_of(server, "stranger")
        )
        assert not any(b"wants-to-vanish" in path.read_bytes() for path in data.iterdir())

        # The new model also asks for context that the stored strokes lack.
        pp.TrajectoryModel(seed=1).fit(playthings.arcs(each=20, seed=5, wind=0.01)).save(ghost)
        server.restart()

        def bow(player):
            query = {"player": player, "start": [0, 0], "goal": [100, 0], "context": {"wind": 0}}
            return server.http.post("/v1/models/ghost/paths", json=query).json()["points"][25][2]

        assert bow("stays") > 20
        assert bow("wants-to-vanish") == bow(known) == bow("stranger")


def test_a_strategy_model_has_its_games_and_scores_again_after_a_restart(models, tmp_path):
    def first_choice(server):
        handle = server.http.post(
            "/v1/models/commander/games", json={"opponent": "p", "win_rate": 0.5}
        )
        live = f"/v1/live/{handle.json()['handle']}"
        seen = {"t": 0, "own": skirmish.opening(), "theirs": skirmish.opening()}
        return live, server.http.post(f"{live}/observations", json=seen).json()["strategy"]

    with Server("serve", models["commander"], "--data", tmp_path) as server:
        for _ in range(4):
            server.http.post(
                f"{first_choice(server)[0]}/outcomes", json={"outcome": 1}
            ).raise_for_status()
        live, choice = first_choice(server)
        before = server.http.post(f"{live}/assessments").json()
        server.restart()
        assert server.http.get("/v1/models/commander").json()["games"] == 44
        live, again = first_choice(server)
        assert (again, server.http.post(f"{live}/assessments").json()) == (choice, before)


def test_what_was_recorded_exports_as_tables_that_fit(server, run):
    for player, bow in (("a", 0.2), ("b", -0.2)):
        for number in range(6):
            sent = stroke(player, number, bow) | {
                "objects": [["rock", 5, 5]],
                "context": {"Wind": number},
            }
            server.http.post("/v1/models/ghost/strokes", json=sent).raise_for_status()
    parts = {
        "runner/tracks": simulate("courtyard", players=1, lives=2, seconds=3)
        .drop("player")
        .partition_by("episode", include_key=False),
        "doings/episodes": playthings.routines(each=2).partition_by("episode", include_key=False),
        "commander/matches": skirmish.matches(6).partition_by("game", include_key=False),
    }
    for route, frames in parts.items():
        for number, frame in enumerate([*frames, frames[0]]):
            sent = {"player": "a", "id": str(number % len(frames)), "rows": frame.to_dicts()}
            assert server.http.post(f"/v1/models/{route}", json=sent).json() == {
                "duplicate": number == len(frames)
            }

    run("export", "--data", server.data, "--out", "out")
    ghost = pp.TrajectoryModel().fit(
        "out/ghost/strokes.parquet", objects="out/ghost/objects.parquet"
    )
    assert (ghost.summary()["strokes"], ghost.summary()["features"]) == (12, ["wind"])
    assert pp.BotModel().fit("out/runner/tracks.parquet").summary()["samples"] == 120
    assert pp.ActivityModel().fit("out/doings/episodes.parquet").summary()["examples"] == len(
        parts["doings/episodes"]
    )
    assert pp.StrategyModel().fit("out/commander/matches.parquet").summary()["games"] == 6
    run("export", "--data", server.data, "--out", "own", "--player", "b", "--format", "csv")
    assert np.unique(pl.read_csv("own/ghost/strokes.csv")["player"]).tolist() == ["b"]
    assert "holds no" in run("export", "--data", "out", "--out", "x", code=2).output


def test_a_second_server_is_kept_off_the_same_folder_and_port(server, models, run, tmp_path):
    again = ("serve", models["ghost"], "--data")
    assert "another server" in run(*again, server.data, "--port", 0, code=2).output
    assert "another --port" in run(*again, tmp_path, "--port", server.port, code=2).output


@pytest.mark.parametrize("version", schema.SQLITE)
def test_profiles_of_every_schema_version_open_whole(version, tmp_path):
    shutil.copy(HERE / f"profiles_{version}.sqlite", tmp_path / FILE)
    with closing(open_store(tmp_path)) as store:
        counts = {"strokes": 1, "decisions": 0, "episodes": 1, "tracks": 1, "matches": 2}
        assert players.counts(store, "名前") == counts
        body = {
            "points": [[0, 0, 0], [1, 3, 4]],
            "objects": [["rock", 1, 1]],
            "context": {"wind": 2},
        }
        assert Record("名前", "ghost", "stroke", "1", body) in records.every(store, "名前")
        assert erasure.among(["gone", "名前"], erasure.remembered(store)) == ["gone"]
        [(model, turn)] = records.heads(store, [])[1].items()
        assert games.turns(store, model, 0, turn) == {1}


def test_newer_or_damaged_profiles_are_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(pp.InputError, match="upgrade playprint"):
        open_store(tmp_path)
    (tmp_path / FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(pp.PlayprintError, match="cannot be used"):
        open_store(tmp_path)
    assert (tmp_path / FILE).read_bytes() == b"not a database" * 100
