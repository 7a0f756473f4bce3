"""The jobs' calls, over HTTP and over the WebSocket."""

import json
import re
from pathlib import Path

import numpy as np
import playthings
import polars as pl
import pytest
import skirmish
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import playprint as pp
from playprint.games.maze_arena import Arena, simulate
from playprint.server import limits
from playprint.server.calls import CALLS

WAY = {"start": [0, 0], "goal": [100, 0]}


def stroke(player, name, bow=0.3):
    points = playthings.arc(bow, (0, 0), (100, 0)).tolist()
    return {"player": player, "id": name, "points": points}


def bow_of(server, player):
    path = server.http.post("/v1/models/ghost/paths", json={"player": player, **WAY}).json()
    return path["points"][25][2] / 100


def test_health_names_the_models(server):
    assert server.http.get("/v1/health").json()["models"]["runner"] == "bots"
    assert server.http.get("/v1/models/commander").json()["kind"] == "strategy"


def test_a_path_is_the_models_own_on_both_transports(server, call, models):
    expected = pp.load(models["ghost"]).predict_one(**WAY).tolist()
    assert server.http.post("/v1/models/ghost/paths", json=WAY).json() == {"points": expected}
    assert call("predict", "ghost", **WAY) == {"id": "1", "result": {"points": expected}}
    assert call("paths", "ghost", player="nobody", **WAY)["result"]["points"] == expected


def test_strokes_bend_their_players_path_and_nobody_elses(server, call):
    for number in range(12):
        assert call("learn", "ghost", **stroke("bender", str(number)))["result"]["learned"]
    assert bow_of(server, "bender") > 0.2 > 0.1 > bow_of(server, "another")
    assert "bows further left" in call("style", "ghost", player="bender")["result"]["description"]
    drawn = [stroke("", "")["points"]] * 5
    assert call("identify", "ghost", strokes=drawn)["result"]["player"] == "bender"


def test_a_stroke_sent_twice_counts_once(server, call):
    first = server.http.post("/v1/models/ghost/strokes", json=stroke("twice", "a")).json()
    before = bow_of(server, "twice")
    again = call("learn", "ghost", **stroke("twice", "a", bow=-0.3))["result"]
    assert (first["duplicate"], again["duplicate"], bow_of(server, "twice")) == (
        False,
        True,
        before,
    )
    assert server.http.get("/v1/players/twice").json()["strokes"] == 1


@pytest.mark.parametrize(
    "name", ["76561198000000103", "007", "../a", "名前", "<b>x</b>", "a b?#%", "a\nb\n"]
)
def test_any_name_is_a_player(server, call, name):
    call("learn", "ghost", **stroke(name, "1"))
    quoted = "".join(f"%{byte:02X}" for byte in name.encode())
    found = server.http.get(f"/v1/players/{quoted}").json()
    assert (found["player"], found["strokes"]) == (name, 1)


def test_what_was_left_out_is_told_to_the_caller(call):
    assert (
        "dragon"
        in call("predict", "ghost", objects=[["dragon", 1, 2]], **WAY)["result"]["warnings"][0]
    )
    nowhere = call("learn", "ghost", player="p", id="dot", points=[[0, 1, 1]])["result"]
    assert not nowhere["learned"]
    assert "one point" in nowhere["warnings"][0]


def test_activities_are_recognised_whole_and_as_they_happen(server, call, models):
    episodes = playthings.routines(each=1, seed=3)
    rows = episodes.drop("label").to_dicts()
    labels = server.http.post("/v1/models/doings/labels", json={"rows": rows}).json()["rows"]
    model = pp.load(models["doings"])
    assert labels == model.predict(episodes).to_dicts()
    assert (
        call("segment", "doings", rows=rows)["result"]["rows"] == model.segment(episodes).to_dicts()
    )
    handle, own = call("watch", "doings")["result"]["handle"], model.watch()
    for t in range(8):
        seen = call("observe", handle=handle, t=t, channels=["a"])["result"]
        assert seen["probabilities"] == own.observe(t, ["a"]).probabilities


def test_a_bot_reaches_its_goal_through_the_server(server, call):
    there = simulate("courtyard", players=2, lives=2, seconds=10).row(120, named=True)
    goal, arena = {"x": there["x"], "y": there["y"]}, Arena("courtyard")
    handle = call("spawn", "runner", goal=goal, seed=0)["result"]["handle"]
    state = arena.reset(0)
    for _ in range(900):
        if (answer := call("act", handle=handle, state=state)["result"])["arrived"]:
            break
        state = arena.step(answer["action"])
    assert np.hypot(state["x"] - goal["x"], state["y"] - goal["y"]) < 64
    assert server.http.post(f"/v1/live/{handle}/goals", json={"goal": None}).json() == {}
    assert server.http.delete(f"/v1/live/{handle}").status_code == 200
    assert call("act", handle=handle, state=state)["status"] == 404


def test_a_bot_is_given_its_skill_and_its_opponents(call, models):
    state, others = Arena("courtyard").reset(0), [{"id": 7, "x": 500, "y": 200}]
    assert call("spawn", "runner", skill=2)["status"] == 422
    handle = call("spawn", "runner", skill=0.9)["result"]["handle"]
    answer = call("act", handle=handle, state=state, others=others)["result"]
    assert "ignores its opponents" in answer["warnings"][0]
    assert (
        "others[0] has no y" in call("act", handle=handle, state=state, others=[{"x": 1}])["error"]
    )


def test_a_game_is_played_kept_and_learned(server, call):
    games = server.http.get("/v1/models/commander").json()["games"]
    handle = call("start", "commander", opponent="rival", win_rate=0.5)["result"]["handle"]

    def choose(t, own, theirs):
        return call("observe", handle=handle, t=t, own=own, theirs=theirs)["result"]["strategy"]

    outcome = skirmish.play(choose, skirmish.KINDS[0], np.random.default_rng(0))
    assert call("assess", handle=handle)["result"]["reasons"]
    assert call("finish", handle=handle, outcome=outcome)["result"] == {}
    assert call("finish", handle=handle, outcome=outcome)["status"] == 404
    assert server.http.get("/v1/players/rival").json()["matches"] == 1
    assert server.http.get("/v1/models/commander").json()["games"] == games + 1
    server.http.delete("/v1/players/rival")
    assert server.http.get("/v1/models/commander").json()["games"] == games


def test_chances_are_the_models_own(call, models):
    game = skirmish.matches(1, seed=4)
    expected = pp.load(models["commander"]).predict(game)
    assert pl.DataFrame(
        call("predict", "commander", rows=game.to_dicts())["result"]["rows"]
    ).equals(expected)


@pytest.mark.parametrize(
    ("name", "model", "args", "field"),
    [
        ("predict", "ghost", {"start": [0], "goal": [1, 1]}, "start"),
        ("predict", "ghost", {"start": [0, 0]}, "goal"),
        ("predict", "ghost", {**WAY, "player": 76561198000000103}, "player"),
        ("predict", "ghost", {**WAY, "smaple": True}, "smaple"),
        ("predict", "ghost", {"start": [0, float("nan")], "goal": [1, 1]}, "start.1"),
        ("predict", "nobody", WAY, "model"),
        ("learn", "ghost", {**stroke("p", "1"), "points": [[0, 1, "x"]]}, "points.0.2"),
        ("learn", "ghost", stroke("", "1"), "player"),
        ("spawn", "ghost", {}, "model"),
        ("spawn", "runner", {"goal": {"gold": 1}}, "gold"),
        ("act", None, {"handle": "guess", "state": {}}, "handle"),
        ("record", "runner", {"player": "p", "id": "1", "rows": [{"t": 0, "x": 1}]}, "y"),
        ("start", "commander", {"win_rate": 2}, "win_rate"),
        ("erase", None, {}, "player"),
        ("fly", "ghost", {}, "call"),
    ],
)
def test_a_bad_message_names_its_field_and_the_connection_goes_on(call, name, model, args, field):
    reply = call(name, model, **args)
    assert re.search(rf"\b{field}\b", reply["error"])
    assert not re.search("--column|data frame", reply["error"])
    assert 400 <= reply["status"] < 500
    assert call("ping") == {"id": "1", "result": {}}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        "[]",
        "null",
        '{"call": []}',
        '{"call":"ping","args":1}',
        b"\xff",
        "[" * 5000,
        '{"id": "\\ud800"}',
    ],
)
def test_what_is_no_message_is_refused(call, text):
    call.socket.send(text)
    assert 400 <= json.loads(call.socket.recv(10))["status"] < 500
    assert call("ping")["result"] == {}


def test_http_refusals_name_the_field(server):
    def refused(**request):
        response = server.http.post("/v1/models/ghost/paths", **request)
        return response.status_code, response.json()["error"].partition(":")[0]

    as_json = {"content-type": "application/json"}
    assert refused(json={"start": "here", "goal": [1, 1]}) == (422, "start")
    assert refused(content="{", headers=as_json) == (422, "the message")
    assert refused(content='{"start": [NaN, 0], "goal": [1, 1]}', headers=as_json) == (
        422,
        "start.0",
    )
    assert refused(data={"start": "0"}) == (415, "Content-Type")


def test_too_large_a_body_or_message_ends_only_its_own_request(server, call):
    large = b" " * (limits.BODY_BYTES + 1)
    for content in (large, iter([large[:10], large[10:]])):
        assert server.http.post("/v1/models/ghost/paths", content=content).status_code == 413
    with connect(server.ws, proxy=None) as other, pytest.raises(ConnectionClosed):
        other.send(large) or other.recv(10)
    assert call("ping")["result"] == {}


def test_the_docs_list_every_call():
    page = (Path(__file__).parents[2] / "docs" / "routes.md").read_text(encoding="utf-8")
    for each in CALLS:
        route = (each.route or "").partition(" ")[2].replace(":path", "")
        assert f"`{each.names[0]}`" in page
        assert route in page or route.replace("/v1/models/{model}", "M") in page
