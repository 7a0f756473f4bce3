"""Decisions on the server, with simulated card players."""

import asyncio
import json

import card_table
import numpy as np
import polars as pl
import pytest
from live_server import Server, write_models

import playprint as pp
from playprint.server import limits
from playprint.server.exporting import as_tables
from playprint.server.refusal import RefusedError
from playprint.server.store import StoreError

STATE = {"hand": "strong", "pot": 20}
THEIRS = {"player": "User", "t": "Turn", "action": "Card", "chosen": "Picked", "cost": "Price"}


@pytest.fixture(scope="module")
def cards(tmp_path_factory):
    return write_models(tmp_path_factory.mktemp("cards"), ["cards"])[0]


@pytest.fixture(scope="module")
def server(cards, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with Server("serve", cards, "--data", data) as running:
        running.data = data
        yield running


def hands(player, count=30):
    """Two games that are played side by side."""
    rng = np.random.default_rng(0)
    for number in range(count):
        state, legal = card_table.deal(rng)
        action = card_table.choose(card_table.odds((-2, 0), **state, legal=legal), rng)
        keys = {"player": player, "episode": f"g{number % 2}"}
        yield keys | {"state": state, "action": action, "options": list(legal)}


def teach(ask, player):
    for number, decision in enumerate(hands(player)):
        ask("learn", id=str(number), **decision)


def odds(ask, player, episode="g1", state=STATE):
    return ask("predict", player=player, episode=episode, state=state)["probabilities"]


def test_the_answers_are_the_models_own_on_both_transports_and_after_a_kill(server, call, cards):
    model = pp.load(cards)
    for number, decision in enumerate(hands("ada")):
        model.learn_one(**decision)
        sent = decision | {"id": str(number)}
        first = server.http.post("/v1/models/cards/decisions", json=sent).json()
        assert first == {"learned": True, "duplicate": False}
        assert call("learn", "cards", **sent)["result"] == {"learned": False, "duplicate": True}
    query = {"player": "ada", "episode": "g1", "state": STATE}
    expected = {"probabilities": model.predict_one(**query)}
    assert expected["probabilities"] != model.predict_one(**query | {"episode": "another"})
    assert call("predict", "cards", **query)["result"] == expected
    server.restart()
    assert server.http.post("/v1/models/cards/probabilities", json=query).json() == expected
    assert server.http.get("/v1/players/ada").json()["decisions"] == 30


def test_a_ghost_is_the_models_own_on_both_transports(server, call, cards):
    settings = {"player": "bold", "temperature": 2, "weights": {"call": 0.5}, "seed": 3}
    ghost = pp.load(cards).spawn(**settings)
    handle = server.http.post("/v1/models/cards/ghosts", json=settings).json()["handle"]
    twin = call("spawn", "cards", **settings)["result"]["handle"]
    for turn in range(20):
        asked = {"state": STATE, "weights": {"raise": turn % 2}}
        expected = {"action": ghost.act(**asked)}
        assert server.http.post(f"/v1/live/{handle}/choices", json=asked).json() == expected
        assert call("act", handle=twin, **asked)["result"] == expected


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"state": {"pot": 1}}, "lacks hand"),
        ({"state": STATE | {"pot": "big"}}, "pot is"),
        ({"options": ["call"]}, "the options are"),
        ({"options": ["fold", "a|b"]}, "parts legal actions"),
        ({"options": []}, "options"),
        ({"options": ["fold"] * (limits.OPTIONS + 1)}, "at most 1000"),
        ({"action": None}, "action"),
    ],
)
def test_a_bad_decision_is_refused_and_not_kept(call, fault, words):
    sent = {"player": "clumsy", "id": "1", "state": STATE, "action": "fold"}
    reply = call("learn", "cards", **sent | fault)
    assert reply["status"] == 422
    assert words in reply["error"]
    assert call("player", player="clumsy")["result"]["decisions"] == 0


def test_a_player_who_was_taught_here_is_identified(serve, cards):
    ask, model = serve(cards), pp.load(cards)
    fold = {"state": STATE, "action": "fold", "options": ["fold", "raise"]}
    for number in range(60):
        ask("learn", player="ada", id=str(number), episode=str(number), **fold)
        model.learn_one(player="ada", episode=str(number), **fold)
    table = pl.DataFrame([STATE | {"action": "fold", "legal": "fold|raise"}] * 10)
    expected = model.identify(table)["probability"][0]
    found = {"player": "ada", "probability": pytest.approx(expected)}
    assert ask("identify", decisions=[fold] * 10) == found
    assert serve(cards)("identify", decisions=[fold] * 10) == found


def test_actions_may_be_numbers(call):
    sent = {"player": "keys", "state": STATE, "options": [1, 2.0]}
    assert call("learn", "cards", **sent, id="1", action=2)["result"]["learned"]
    assert list(call("predict", "cards", **sent)["result"]["probabilities"]) == ["1", "2"]


def test_warming_up_leaves_the_model_as_it_was(serve, cards):
    ask, model = serve(cards), pp.load(cards)
    assert ask.served.model.summary() == model.summary()
    assert odds(ask, "bold", None) == model.predict_one(player="bold", state=STATE)


def test_a_decision_that_the_disk_refused_is_not_learned(serve, cards, monkeypatch):
    def full(record):
        raise StoreError("the disk is full")

    monkeypatch.setattr((ask := serve(cards)).gateway, "add", full)
    with pytest.raises(StoreError):
        teach(ask, "ada")
    assert "ada" not in ask.served.model.players


def test_an_unused_profile_is_dropped_and_comes_back_the_same(serve, cards, monkeypatch):
    monkeypatch.setattr(limits, "PROFILES_IN_MEMORY", 1)
    ask, before = serve(cards), {}
    for player in ("bold", "ada"):
        teach(ask, player)
        before[player] = odds(ask, player)
    odds(ask, "stranger")
    assert ask.served.model.summary() == pp.load(cards).summary()
    assert {player: odds(ask, player) for player in before} == before


def test_an_erasure_lasts_and_ends_a_ghost_that_was_being_spawned(serve, cards):
    teach(serve(cards), "bold")
    ask = serve(cards)

    async def overlap():
        return await asyncio.gather(*(ask.ask(n, player="bold") for n in ("spawn", "erase")))

    spawned, erased = ask.run(overlap())
    assert erased == {"erased": 30, "in_base_models": ["cards"]}
    with pytest.raises(RefusedError, match="has ended"):
        ask("act", handle=spawned["handle"], state=STATE)
    assert odds(ask, "bold") == odds(serve(cards), "bold") == odds(ask, "stranger")


def test_profiles_apply_to_a_refitted_model_with_a_further_feature(serve, cards, tmp_path):
    teach(serve(cards), "ada")
    table = card_table.hands(each=20).with_columns(seat=pl.col("t") % 3)
    pp.DecisionModel().fit(table).save(path := tmp_path / cards.name)
    odds(ask := serve(path), "ada", state=STATE | {"seat": 1})
    assert ask.served.model.summary()["decisions"] == len(table) + 30


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_choices_export_as_a_table_that_fits(serve, cards, run, tmp_path, format):
    teach(ask := serve(cards), "ada")
    ask("learn", player="ada", id="last", state=STATE | {"chosen": 1, "Seat": 2}, action="call")
    assert json.dumps(next(hands("ada"))["state"]) in json.dumps(ask("export", player="ada"))
    run("export", "--data", tmp_path / "data", "--out", tmp_path, "--format", format)
    table = pp.read_decisions(tmp_path / "cards" / f"decisions.{format}")
    sent = [(each["episode"], each["action"], "|".join(each["options"])) for each in hands("ada")]
    found = table.frame.sort("t").select("episode", "action", "legal").rows()
    assert found == [*sent, ("unnamed", "call", None)]
    summary = pp.DecisionModel().fit(table).summary()
    assert (summary["form"], summary["decisions"]) == ("choices", 31)
    assert summary["features"] == ["hand", "pot", "seat"]


def test_options_come_back_and_export_under_the_training_tables_names(serve, tmp_path):
    path, rng, picks = tmp_path / "draft.playprint", np.random.default_rng(0), []
    pp.DecisionModel().fit(card_table.drafts(each=30).rename(THEIRS), columns=THEIRS).save(path)
    ask = serve(path)
    for number in range(24):
        state, offered = card_table.offer(rng)
        if number % 2:
            offered = {n: {"damage": c["damage"], "Price": c["cost"]} for n, c in offered.items()}
        picks.append(max(offered))
        query = {"player": "ada", "episode": f"g{number // 2}", "state": state, "options": offered}
        ask("learn", id=str(number), action=picks[-1], **query)
    assert serve(path)("predict", **query) == ask("predict", **query)
    pick = {"state": state, "options": offered, "action": picks[-1]}
    assert ask("identify", decisions=[pick] * 3)["player"] in ask.served.model.players
    table = as_tables(ask.store)["draft", "decisions"]
    assert set(table.columns) == {*THEIRS.values(), "episode", "mana", "damage"}
    assert not table["Price"].has_nulls()
    read = pp.read_decisions(table, columns=THEIRS)
    assert read.frame.filter("chosen")["action"].to_list() == picks
    summary = pp.DecisionModel().fit(read).summary()
    assert (summary["form"], summary["decisions"]) == ("options", 24)
