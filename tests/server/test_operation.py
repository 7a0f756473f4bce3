"""Running it for real: metrics, new model files, a full server, workers, and a clean stop."""

import json
import shutil
import socket
import sys
from contextlib import ExitStack

import httpx
import playthings
import pytest
from live_server import Server, eventually
from prometheus_client.parser import text_string_to_metric_families
from server_calls import WAY, stroke
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import playprint as pp
from playprint.games.maze_arena import Arena

unix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals or ulimit")


def metrics(server):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}


def test_metrics_count_calls_and_refusals_and_name_no_player(server, call):
    call("learn", "ghost", **stroke("secretive", 1))
    call("learn", "ghost", player="secretive")
    server.http.post("/v1/models/ghost/strokes", json={})
    found = metrics(server)
    assert found["playprint_call_seconds_count", "learn"] == 1
    assert found["playprint_refusals_total", "learn", "422"] == 2
    assert found["playprint_records_set_aside", "ghost"] == 0
    assert found["playprint_profiles_in_memory", "ghost"] == found[("playprint_store_up",)] == 1
    assert "secretive" not in str(found)
    status = server.http.get("/v1/status").json()
    assert (status["calls"]["learn"]["refused"], status["errors"][0]["status"]) == (2, 422)


def test_many_bots_act_in_one_message_as_each_would_alone(call):
    state = Arena("courtyard").reset(0)
    handles = [call("spawn", "runner", seed=n % 2)["result"]["handle"] for n in range(4)]
    bots = [{"handle": handle, "state": state} for handle in (handles[0], "gone", handles[1])]
    first, lost, second = call("act_many", bots=bots)["result"]["actions"]
    assert [first, second] == [call("act", handle=h, state=state)["result"] for h in handles[2:]]
    assert lost["status"] == 404


def test_a_new_file_is_taken_up_and_a_broken_one_is_not(models, tmp_path):
    path = tmp_path / "ghost.playprint"
    shutil.copy(models["ghost"], path)
    with Server("serve", path, "--data", tmp_path) as server:

        def status():
            return server.http.get("/v1/status").json()["models"][0]

        def path_of(player):
            query = {"player": player, **WAY}
            return server.http.post("/v1/models/ghost/paths", json=query).json()["points"]

        before, sent = (status()["fit"], path_of("left")), []
        path.write_bytes(b"half a file")
        eventually(lambda: status()["reload_error"])
        assert (status()["fit"], path_of("left")) == before

        def teaching_until_the_new_fit():
            sent.append(stroke("p", len(sent)))
            server.http.post("/v1/models/ghost/strokes", json=sent[-1]).raise_for_status()
            return status()["fit"] != before[0]

        (model := pp.TrajectoryModel(seed=1).fit(playthings.arcs(each=8))).save(path)
        eventually(teaching_until_the_new_fit)
        for record in sent:
            model.learn_one(player="p", points=record["points"])
        assert path_of("p") == model.predict_one(player="p", **WAY).tolist()
        assert status()["reload_error"] is None


@unix_only
def test_past_the_limit_of_files_it_refuses_cleanly_and_stays_healthy(models, tmp_path, capfd):
    with Server("serve", models["ghost"], "--data", tmp_path, files=160) as server:
        with ExitStack() as held:
            talking = [held.enter_context(connect(server.ws, proxy=None)) for _ in range(32)]
            with pytest.raises(InvalidStatus, match="503"):
                connect(server.ws, proxy=None)
            address = "127.0.0.1", server.port
            silent = [held.enter_context(socket.create_connection(address, 30)) for _ in range(170)]
            assert httpx.get(f"{server.url}/v1/health", trust_env=False).status_code == 200
            assert {each.recv(12) for each in silent} == {b"HTTP/1.1 503"}
            talking[0].send(json.dumps({"call": "learn", "model": "ghost", "args": stroke("p", 1)}))
            assert json.loads(talking[0].recv(30))["result"]["learned"]
        eventually(lambda: server.http.get("/v1/players/p").status_code == 200)
    assert "Traceback" not in capfd.readouterr().err


@unix_only
@pytest.mark.parametrize("workers", [1, 2])
def test_workers_agree_and_stop_cleanly_on_sigterm(models, tmp_path, capfd, workers):
    model = pp.load(models["ghost"])
    with Server("serve", models["ghost"], "--data", tmp_path, "--workers", workers) as server:
        for number in range(12):
            with httpx.Client(base_url=f"{server.url}/v1/models/ghost", trust_env=False) as fresh:
                path = fresh.post("/paths", json={"player": "p", **WAY}).json()["points"]
                fresh.post("/strokes", json=stroke("p", number)).raise_for_status()
            assert path == model.predict_one(player="p", **WAY).tolist()
            model.learn_one(player="p", points=stroke("p", number)["points"])
        assert metrics(server)[("playprint_workers",)] == workers
        eventually(lambda: metrics(server).get(("playprint_call_seconds_count", "learn")) == 12)
        with connect(server.ws, proxy=None) as talking:
            server.process.terminate()
            with pytest.raises(ConnectionClosed, match="1012"):
                talking.recv(30)
        assert server.process.wait(60) == 0
    assert "Traceback" not in capfd.readouterr().err
    assert not list(tmp_path.glob("*-wal"))
