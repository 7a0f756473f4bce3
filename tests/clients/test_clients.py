"""Every client that can be run here does the same, against a real server."""

import json
import time
from contextlib import contextmanager, suppress
from threading import Thread

import numpy as np
import playthings
import pytest
import skirmish
from live_server import write_models
from websockets import ConnectionClosed
from websockets.sync.server import serve

import playprint as pp
from playprint.games.maze_arena import simulate
from playprint.server import limits

ARC = playthings.arc(0.2, (0, 0), (400, 0)).tolist()
ARC_IN_MS = [[1000 * t, x, y] for t, x, y in ARC]
WAY = {"start": [0, 0], "goal": [400, 0]}


@contextmanager
def mock_server(converse):
    with serve(converse, "127.0.0.1", 0) as mock:
        Thread(target=mock.serve_forever, daemon=True).start()
        # By name, so that a client's look-up of names is run too.
        yield f"http://localhost:{mock.socket.getsockname()[1]}"


def bow_of(game, player):
    path = game.do("predict", "ghost", player=player, start=[300, 500], goal=[700, 500])
    return (np.array(path["points"])[24:26, 2].mean() - 500) / 400


def kept(game, player):
    return game.call("export", player=player)["records"]


def decide(game, player, pots):
    turns = ({"state": {"hand": "fair", "pot": pot}, "action": "call"} for pot in pots)
    return [game.order("learn", "cards", args={"player": player, **turn}) for turn in turns]


def echo(socket):
    with suppress(ConnectionClosed):
        for message in map(json.loads, socket):
            socket.send(json.dumps({"id": message["id"], "result": message["args"]}))


@pytest.mark.parametrize("bow", [0.2, -0.2])
def test_drawn_arcs_bend_the_predicted_path(game, language, bow):
    rng, player = np.random.default_rng(0), f"{language} {bow}"
    for _ in range(8):
        points = playthings.arc(bow, *playthings.way(rng), rng).tolist()
        assert game.do("draw", "ghost", player=player, points=points)["learned"]
    assert bow_of(game, player) == pytest.approx(bow, abs=0.08)


def test_a_path_meets_demands_or_fails_with_422(game):
    query = {"start": [0, 0], "goal": [400, 0], "objects": [["pit", 200, 0, 50]]}
    path = game.do("predict", "ghost", **query, never_touch={"pit": 5}, bounds=[0, -99, 400, 9])
    assert -99 <= np.array(path["points"])[:, 2].min() < -50
    shut = query | {"never_touch": ["pit"], "bounds": [0, -9, 400, 9]}
    reply = game.reply(game.order("predict", "ghost", args=shut))
    assert (reply["status"], reply["error"][:16]) == (422, "there is no path")


def test_a_stroke_starts_at_0_and_skips_points_that_are_no_later(game, language):
    points = [[7, 0, 0], [7, 1, 1], [7.5, 4, 2], [8, 8, 0]]
    game.do("draw", "ghost", player=f"{language} hand", points=points)
    assert kept(game, f"{language} hand")[0]["points"] == [[0, 0, 0], [0.5, 4, 2], [1, 8, 0]]


def test_a_stroke_is_in_seconds_and_raw_points_in_the_models_unit(game, language):
    player = f"{language} pace"
    for verb, points in [("draw", ARC), ("learn", ARC_IN_MS)] * 3:
        learned = game.do(verb, "ghost-ms", player=player, points=points)
        assert learned == {"learned": True, "duplicate": False}
    assert [record["time_unit"] for record in kept(game, player)] == ["s", "ms"] * 3
    assert "warnings" not in game.do("identify_copy", "ghost-ms", points=ARC)
    for stated, duration in [({}, 500), ({"time_unit": "s"}, 0.5)]:
        path = game.do("predict", "ghost-ms", player=player, **WAY, **stated)
        assert path["points"][-1][0] == pytest.approx(duration, rel=0.2)


def test_a_stroke_goes_before_a_calls_unit_and_that_before_the_clients(unopened):
    with mock_server(echo) as url:
        unopened.open(url=url, unit=60)
        sent = [
            unopened.do("draw", "ghost", points=ARC),
            unopened.do("draw", "ghost", points=ARC, time_unit="ms"),
            unopened.do("identify_copy", "ghost", points=ARC),
            unopened.do("learn", "ghost", points=ARC_IN_MS, time_unit="ms"),
            unopened.do("learn", "ghost", points=ARC_IN_MS, time_unit=None),
            unopened.do("learn", "ghost", points=ARC_IN_MS),
            unopened.do("predict", "ghost", **WAY),
            unopened.do("record", "runner", rows=[{"t": 0}]),
            unopened.call("identify", "ghost", strokes=[ARC_IN_MS]),
            unopened.call("observe", t=0),
            unopened.call("act", state={"t": 0}),
            *unopened.do("act_many", None, bots=[{"state": {"t": 0}}])["bots"],
        ]
        unopened.close()
    assert [args["time_unit"] for args in sent] == ["s"] * 3 + ["ms", None] + [60] * 7


def test_the_clients_unit_is_left_out_of_calls_without_times(unopened, language):
    unopened.open(unit="ms")
    state = {"hand": "fair", "pot": 1}
    unopened.result(*decide(unopened, f"{language} untimed", [1]))
    unopened.do("predict", "cards", state=state)
    unopened.call("act", handle=unopened.call("spawn", "cards")["handle"], state=state)


def test_a_wrong_unit_is_warned_of(game, language):
    seen = len(game.events())
    stroke = {"player": f"{language} slip", "points": ARC_IN_MS, "time_unit": "s"}
    assert not game.do("learn", "ghost-ms", **stroke)["learned"]
    warned = [event for event in game.events()[seen:] if "warning" in event]
    assert warned[0]["call"] == "learn"
    assert "check time_unit" in warned[0]["warning"]


def test_a_duplicate_counts_once(game, language):
    stroke = {"player": f"{language} twice", "id": "only", "points": ARC}
    assert [game.do("learn", "ghost", **stroke)["duplicate"] for _ in range(2)] == [False, True]
    assert game.call("player", player=stroke["player"])["strokes"] == 1


@pytest.mark.parametrize(
    ("verb", "args", "field"),
    [
        ("predict", {"start": [0, 0], "goal": "far"}, "goal"),
        ("learn", {"player": "ada", "points": [[0, 1]]}, "points"),
        ("predict_from_nan", {}, "start"),
    ],
)
def test_a_bad_message_names_its_field(game, verb, args, field):
    reply = game.reply(game.order(verb, "ghost", args=args))
    assert reply["status"] == 422
    assert reply["error"].startswith(field)
    assert game.call("health")["status"] == "ok"


def test_decisions_are_learned_once_and_a_ghost_acts(game, language, tmp_path):
    model = pp.load(*write_models(tmp_path, ["cards"]))
    player, state = f"{language} folds", {"hand": "strong", "pot": 20}
    query = {"player": player, "episode": "g", "state": state}
    decision = query | {"action": "fold", "options": ["fold", "call"]}
    for _ in range(5):
        assert game.do("learn", "cards", **decision)["learned"]
        model.learn_one(**decision)
    twice = [game.do("learn", "cards", **decision, id="only")["duplicate"] for _ in range(2)]
    model.learn_one(**decision)
    assert (twice, game.call("player", player=player)["decisions"]) == ([False, True], 6)
    found = game.do("predict", "cards", **query)["probabilities"]
    assert found == pytest.approx(model.predict_one(**query))
    handle = game.call("spawn", "cards", player=player, weights={"call": 0}, seed=1)["handle"]
    acted = game.call("act", handle=handle, state=state, options=["fold", "call"])
    assert acted == {"action": "fold"}


def test_a_bot_is_spawned_and_acts(game):
    state = simulate("courtyard", players=1, lives=1, seconds=1).drop("player", "episode")
    handle = game.call("spawn", "runner", seed=1)["handle"]
    assert game.call("act", handle=handle, state=state.row(0, named=True))["action"]
    game.call("go_to", handle=handle, goal=None)
    game.call("close", handle=handle)
    assert game.reply(game.order("call", name="close", args={"handle": handle}))["status"] == 404


def test_many_bots_act_in_one_call_and_one_fails_alone(game):
    state = simulate("courtyard", players=1, lives=1, seconds=1).drop("player", "episode")
    one, twin = (game.call("spawn", "runner", seed=1)["handle"] for _ in range(2))
    bots = [{"handle": handle, "state": state.row(0, named=True)} for handle in ("gone", one)]
    failed, acted = game.do("act_many", None, bots=bots)["actions"]
    assert failed["status"] == 404
    assert acted == game.call("act", **bots[1] | {"handle": twin})


def test_a_player_is_watched_and_a_match_is_played(game):
    watch = game.call("watch", "doings")["handle"]
    assert game.call("observe", handle=watch, t=0, channels=["a"])["label"] in playthings.ROUTINES
    match, side = game.call("start", "commander")["handle"], skirmish.opening()
    chosen = game.call("observe", handle=match, t=0, own=side, theirs=side)
    assert chosen["strategy"] in skirmish.STRATEGIES
    game.call("finish", handle=match, outcome=1)


def test_a_large_table_is_recorded_and_comes_back(game, language):
    rows = [{"t": step / 8, "x": step, "y": -step / 4, "alive": True} for step in range(3000)]
    game.do("record", "runner", player=f"{language} rows", rows=rows)
    [record] = kept(game, f"{language} rows")
    assert [{name: row[name] for name in rows[0]} for row in record["rows"]] == rows


def test_numbers_keep_their_digits(game, language):
    places = [0.123456789012, -1.5e-9, 1700000000.123456, 100.0, 0.0]
    points = [[t, t, y] for t, y in enumerate(places)]
    game.do("learn", "ghost", player=f"{language} digits", points=points)
    found = [y for *_, y in kept(game, f"{language} digits")[0]["points"]]
    assert found == pytest.approx(places, rel=1e-13, abs=0)


@pytest.mark.parametrize(
    ("verb", "player"),
    [("learn_as_number", "76561198000000001"), ("learn", 'Zoë "雪" 🎮 \\ \t\x01')],
)
def test_an_id_stays_as_typed(game, verb, player):
    game.do(verb, "ghost", player=player, points=ARC)
    profile = game.call("player", player=player)
    assert (profile["player"], profile["strokes"]) == (player, 1)
    game.call("erase", player=player)


def test_an_oversized_record_fails_alone(game):
    table = {"player": "ada", "rows": [{"note": "é" * 500_000}]}
    assert game.reply(game.order("record", "runner", args=table))["status"] == 413
    game.call("ping")
    assert game.statuses()[-1]["connected"]


def test_a_wrong_token_is_reported_and_the_outbox_is_bounded(unopened):
    status = unopened.open(token="not the server's token", limit=1)
    assert not status["connected"]
    assert "token" in status["reason"]
    stroke = {"player": "ada", "points": ARC}
    waiting, surplus = (unopened.order("learn", "ghost", args=stroke) for _ in range(2))
    assert "outbox is full" in unopened.reply(surplus)["error"]
    assert unopened.reply(unopened.order("call", name="ping"))["status"] == 0
    unopened.order("close")
    assert "closed" in unopened.reply(waiting)["error"]


def test_a_stroke_whose_answer_is_lost_is_sent_again_under_its_id(unopened):
    ids = []

    def answer_the_second_time(socket):
        with suppress(ConnectionClosed):
            for message in map(json.loads, socket):
                ids.append(message["args"]["id"])
                if len(ids) > 1:
                    socket.send(json.dumps({"id": message["id"], "result": {}}))

    with mock_server(answer_the_second_time) as url:
        unopened.open(url=url, timeout=1)
        unopened.do("learn", "ghost", player="ada", points=ARC)
        unopened.close()
    assert len(ids) > 1
    assert len(set(ids)) == 1


def test_a_stroke_waits_for_a_busy_server(javascript, csharp, godot3):
    def busy_at_first(socket):
        answer = {"error": "busy", "status": 503}
        with suppress(ConnectionClosed):
            for message in map(json.loads, socket):
                socket.send(json.dumps({"id": message["id"], **answer}))
                answer = {"result": {}}

    games = (javascript, csharp, godot3)
    with mock_server(busy_at_first) as url:
        for game in games:
            game.open(url=url)
        orders = [game.order("learn", "ghost", args={"points": ARC}) for game in games]
        for game, number in zip(games, orders, strict=True):
            game.result(number)
            game.close()


@pytest.mark.parametrize("status", [429, 503])
def test_a_refused_record_is_sent_again_ahead_of_later_ones(unopened, status):
    refused, accepted = [], []

    def refuse_twice(socket):
        with suppress(ConnectionClosed):
            for message in map(json.loads, socket):
                answer = {"result": {}}
                if message["call"] == "learn":
                    sent = message["args"]["state"]["pot"], message["args"]["id"]
                    if len(refused) < 2:
                        refused.append(sent)
                        answer = {"error": "not now", "status": status}
                    else:
                        accepted.append(sent)
                socket.send(json.dumps({"id": message["id"], **answer}))

    with mock_server(refuse_twice) as url:
        unopened.open(url=url)
        orders = decide(unopened, "ada", [0])
        unopened.call("ping")  # Its answer follows the first refusal.
        for number in orders + decide(unopened, "ada", [1, 2]):
            unopened.result(number)
        unopened.close()
    assert refused == [accepted[0]] * 2
    assert [pot for pot, _ in accepted] == [0, 1, 2]


def test_decisions_outlast_the_rate_limit_in_their_order(game, language):
    def refusals():
        return game.call("status")["calls"].get("learn", {}).get("refused", 0)

    player, before = f"{language} hasty", refusals()
    game.close()
    game.open(token=game.token_for(player))
    for number in decide(game, player, range(32)):
        game.result(number)
    game.close()
    game.open()
    assert refusals() > before
    assert [each["state"]["pot"] for each in kept(game, player)] == list(range(32))


def test_decisions_wait_for_a_fresh_token(javascript, csharp, godot3):
    games, orders = {"late 1": javascript, "late 2": csharp, "late 3": godot3}, {}
    for player, game in games.items():
        assert game.open(token=game.token_for(player, seconds=2.5))["connected"]
    time.sleep(2.5)
    for player, game in games.items():
        orders[player] = decide(game, player, range(3))
        game.until(lambda game=game: not game.statuses()[-1]["connected"])
        assert "expired" in game.statuses()[-1]["reason"]
        game.order("set_token", token=game.token_for(player))
    for player, game in games.items():
        for number in orders[player]:
            game.result(number)
        assert [each["state"]["pot"] for each in kept(game, player)] == [0, 1, 2]
        game.close()


def test_godot_takes_an_answer_as_large_as_any_export(godot3):
    def answer_at_length(socket):
        with suppress(ConnectionClosed):
            for message in map(json.loads, socket):
                answer = json.dumps({"id": message["id"], "result": {}})
                socket.send(answer.ljust(limits.EXPORT_BYTES))

    with mock_server(answer_at_length) as url:
        godot3.open(url=url)
        godot3.call("export", player="ada")
        godot3.close()


def test_godot_on_windows_dials_localhost_by_its_address(godot3):
    godot3.open()
    for url, address in {
        "http://localhost:8000/": "ws://127.0.0.1:8000/v1/ws",
        "http://localhost.example": "ws://localhost.example/v1/ws",
        "https://localhost:8000": "wss://localhost:8000/v1/ws",
    }.items():
        assert godot3.reply(godot3.order("dial_on_windows", url=url))["address"] == address
    godot3.close()


def test_godot_sends_vectors_as_numbers(godot3):
    godot3.open()
    godot3.do("learn_vectors", "ghost")
    path = np.array(godot3.do("predict_in_rect", "ghost")["points"])
    assert (path[-1, 1], abs(path[:, 2]).max() <= 1) == (99, True)
    [record] = kept(godot3, "vectors")
    godot3.close()
    assert record["points"] == [[0, 0, 0], [0.5, 4, 2.5], [1, 8, 0]]
    assert record["objects"] == [["ship", 3, 4], ["ship", 5, 6, 2]]


def test_strokes_outlast_a_restart_and_count_once(server, javascript, csharp, godot3):
    games = {"away 1": javascript, "away 2": csharp, "away 3": godot3}
    orders = []

    def draw():
        for player, game in games.items():
            stroke = {"player": player, "points": ARC}
            orders.extend((game, game.order("learn", "ghost", args=stroke)) for _ in range(5))

    for game in games.values():
        game.open()
    draw()
    server.kill()
    draw()
    for game in games.values():
        assert game.reply(game.order("call", name="ping"))["status"] == 0
        assert not game.statuses()[-1]["connected"]
    server.start()
    for game, number in orders:
        game.result(number)
    for player, game in games.items():
        assert game.call("player", player=player)["strokes"] == 10
        assert game.statuses()[-1]["connected"]
        game.close()


def test_decisions_outlast_a_restart_in_their_order(server, javascript, csharp, godot3):
    games, orders = {"cards 1": javascript, "cards 2": csharp, "cards 3": godot3}, []

    def play(pots):
        for player, game in games.items():
            for pot in pots:
                sent = {"player": player, "state": {"hand": "fair", "pot": pot}, "action": "call"}
                orders.append((game, game.order("learn", "cards", args=sent)))

    for game in games.values():
        game.open()
    play(range(5))
    server.kill()
    play(range(5, 10))
    server.start()
    for game, number in orders:
        game.result(number)
    for player, game in games.items():
        assert [each["state"]["pot"] for each in kept(game, player)] == list(range(10))
        game.close()
