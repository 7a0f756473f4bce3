"""A profile comes back the same, and at the same cost, however long its history is."""

import asyncio

import numpy as np
import polars as pl
import pytest
from in_process import both_stores
from server_calls import SEEN, WAY, path_of, play, store_unchecked, stroke, teach

import playprint as pp
from playprint.server import limits
from playprint.server.state import population
from playprint.server.state.model_files import load_file
from playprint.server.store import records
from playprint.trajectories import interface


@pytest.fixture
def learned(monkeypatch):
    """The players of the strokes that are learned from here on."""
    players, prepare = [], interface.prepare_learning

    def counting(model, player, *rest):
        players.append(player)
        return prepare(model, player, *rest)

    monkeypatch.setattr(interface, "prepare_learning", counting)
    return players


@both_stores
@pytest.mark.parametrize("player", ["left", "new"])
def test_a_restart_learns_only_what_came_after_the_snapshot(serve, models, learned, player):
    model = pp.load(models["ghost"])
    teach(serve(models["ghost"]), player, 120)
    learned.clear()
    teach(again := serve(models["ghost"]), player, 1, first=120)
    assert len(learned) == 21
    for number in range(121):
        model.learn_one(player=player, points=stroke(player, number)["points"])
    assert path_of(again, player) == model.predict_one(player=player, **WAY).tolist()


def test_a_damaged_snapshot_is_made_again_from_the_records(serve, models):
    teach(first := serve(models["ghost"]), "p", 60)
    with first.store.writing() as sql:
        sql("UPDATE snapshots SET body = ?", b"damaged")
    assert path_of(serve(models["ghost"]), "p") == path_of(first, "p")


def test_a_profile_that_was_dropped_from_memory_comes_back_the_same(serve, models, monkeypatch):
    monkeypatch.setattr(limits, "PROFILES_IN_MEMORY", 2)
    server, players = serve(models["ghost"]), ("left", "new", "a", "b", "c")
    known = server.served.model.players
    for player in players[:2]:
        teach(server, player, 1)
    first, second = ([path_of(server, player) for player in players] for _ in range(2))
    assert first == second
    assert first[1] != first[2]
    assert server.served.model.players == known


@both_stores
def test_counts_and_identify_hold_for_players_who_are_not_in_memory(serve, models, monkeypatch):
    model, first = pp.load(models["ghost"]), serve(models["ghost"])
    for player, bow in {"left": 0.2, "wide": 0.5, "wider": -0.6}.items():
        teach(first, player, 8, bow=bow)
        for number in range(8):
            model.learn_one(player=player, points=stroke(player, number, bow)["points"])
    drawn = [stroke("", number, 0.5)["points"] for number in range(20, 25)]
    rows = [(at, *point) for at, points in enumerate(drawn) for point in points]
    expected = model.identify(pl.DataFrame(rows, ["stroke", "t", "x", "y"], orient="row"))
    monkeypatch.setattr(limits, "PROFILES_IN_MEMORY", 1)
    for server in (serve(models["ghost"]), first):
        assert server("summary") == model.summary()
        found = server("identify", strokes=drawn)
        assert found == {"player": "wide", "probability": pytest.approx(expected["probability"][0])}


def test_a_sweep_leaves_nothing_to_learn_and_nothing_in_memory(serve, models, learned):
    server = serve(models["ghost"])
    bodies = [{"points": stroke("", number)["points"]} for number in range(60)]
    store_unchecked(server.store, "old", "ghost", "stroke", *bodies)
    server.run(population.sweep(server.served))
    assert (len(learned), len(server.served.in_memory)) == (60, 0)
    assert path_of(server, "old") != path_of(server, "stranger")
    assert len(learned) == 60


def test_a_newcomer_does_not_wait_for_players_who_are_being_learned_again(serve, models):
    server, bodies = serve(models["ghost"]), [{"points": stroke("", 0)["points"]}] * 300
    for player in range(8):
        store_unchecked(server.store, str(player), "ghost", "stroke", *bodies)

    async def crowd():
        returning = [
            asyncio.create_task(server.ask("predict", player=str(player), **WAY))
            for player in range(8)
        ]
        await server.ask("learn", **stroke("newcomer", 0))
        waiting = sum(not each.done() for each in returning)
        await asyncio.gather(*returning)
        return waiting

    assert server.run(crowd()) > 4


def test_a_finish_that_is_refused_is_not_kept(serve, models):
    server = serve(models["commander"])
    handle = server("start", opponent="p", win_rate=0.5)["handle"]
    for t in (0, 1.7e12):
        server("observe", handle=handle, **SEEN | {"t": t})
    with pytest.raises(pp.InputError):
        server("finish", handle=handle, outcome=1)
    assert not list(records.every(server.store))
    assert not server.served.profiles


@both_stores
def test_a_stored_game_that_fails_is_set_aside_alone_and_counted(serve, models):
    first = serve(models["commander"])
    play(first, "p")
    [good] = records.every(first.store)
    rows = [row | {"game": "bad", "t": row["t"] and 1.7e12 + row["t"]} for row in good.body["rows"]]
    store_unchecked(first.store, "q", "commander", "game", good.body | {"rows": rows}, {})
    play(first, "r")
    for server in (first, serve(models["commander"])):
        assert server("summary")["games"] == 42
        [status] = server("status")["models"]
        assert status["set_aside"] == 2
        assert {fault["id"] for fault in status["faults"]} == {"old 0", "old 1"}
    assert server("erase", player="p")["erased"] == 1
    assert server("summary")["games"] == 41


def test_a_score_outlasts_its_games_place_in_the_case_base(serve, models, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_GAMES", 3)
    monkeypatch.setattr(limits, "GAMES_DROPPED_AT_ONCE", 2)
    first = serve(models["commander"])
    for seed, opponent in enumerate("pppqqqqq"):
        play(first, opponent, seed, win_rate=0.1)
    second = serve(models["commander"])
    second("start", opponent="p")
    assert second.served.profiles["p"] == first.served.profiles["p"]
    assert first.served.profiles["p"].deficit != 0
    assert first("summary")["games"] == second("summary")["games"] == 44
    ours, theirs = (each.served.case_base.model._fitted.case_bases[""] for each in (first, second))
    assert np.array_equal(ours.q_targets, theirs.q_targets)


def test_a_game_in_which_nothing_was_seen_takes_no_place_in_the_case_base(serve, models):
    server = serve(models["commander"])
    server("finish", handle=server("start", opponent="p")["handle"], outcome=1)
    assert (server("player", player="p")["matches"], server.served.case_base.last) == (1, 0)


def test_a_new_fit_learns_the_latest_callers_before_it_takes_over(serve, models, learned):
    server = serve(models["ghost"])
    for player in ("p", "gone"):
        teach(server, player)
    old, new = server.served, server.made_ready(load_file(models["ghost"]))
    server.run(new.prepare_to_succeed(old))
    teach(server, "p", 2, first=12)
    server("erase", player="gone")
    expected = path_of(server, "p")
    old.hand_over(new)
    server.models["ghost"] = new
    learned.clear()
    assert (list(new.in_memory), path_of(server, "p"), len(learned)) == (["p"], expected, 2)


def test_an_erasure_reaches_a_profile_that_is_being_loaded(serve, models, monkeypatch):
    teach(other := serve(models["ghost"], shared=True), "p")
    server = serve(models["ghost"], shared=True)
    replay, generic = server.served._replay, path_of(server, None)

    async def interrupted(player, history):
        if history.records:
            other("erase", player=player)
            await server.gateway.look()
        await replay(player, history)

    monkeypatch.setattr(server.served, "_replay", interrupted)
    assert path_of(server, "p") == generic
