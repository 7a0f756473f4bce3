import numpy as np
import polars as pl
import pytest
from card_table import drafts, hands

import playprint as pp


def fitted(table):
    return pp.DecisionModel(method="clusters").fit(table)


def test_a_bluffer_is_told_from_a_timid_player():
    model, state = fitted(hands()), {"hand": "weak", "pot": 100}
    bluffer, anyone, timid = (
        model.predict_one(player=name, state=state)["raise"] for name in ("bluffer", None, "timid")
    )
    assert bluffer > anyone + 0.1 > timid + 0.1


def test_options_never_seen_are_judged_by_their_features():
    model = fitted(drafts())
    options = {"bomb": {"damage": 8, "cost": 5}, "pebble": {"damage": 2, "cost": 1}}
    brute, anyone, miser = (
        model.predict_one(player=name, state={"mana": 5}, options=options)["bomb"]
        for name in ("brute", None, "miser")
    )
    assert brute > anyone > miser


def test_a_new_player_is_learned_and_nothing_legal_is_ruled_out():
    model, state = fitted(hands()), {"hand": "strong", "pot": 100}
    for _ in range(400):
        model.learn_one(player="new", state=state, action="fold")
    odds = model.predict_one(player="new", state=state, options=["fold", "raise", "flip"])
    assert odds["fold"] > 0.9
    assert min(odds.values()) > 0.001
    assert sum(odds.values()) == pytest.approx(1)


@pytest.mark.parametrize("table", [hands(), drafts(), hands().select("player", "action")])
def test_a_saved_model_answers_and_learns_as_it_did(table, tmp_path):
    model = fitted(table)
    model.save(tmp_path / "model.playprint")
    loaded = pp.load(tmp_path / "model.playprint")
    assert loaded.update(table).predict(table).equals(model.update(table).predict(table))


def test_a_table_beyond_the_sample_is_fitted_the_same_for_the_same_seed(monkeypatch):
    monkeypatch.setattr("playprint.decisions.papers.space.SAMPLED_POINTS", 200)
    first, second = (fitted(hands()).predict(hands()) for _ in range(2))
    assert first.equals(second)
    taken = hands().with_columns(pl.col("t").cast(first["t"].dtype))
    odds = taken.join(first, on=["player", "episode", "t", "action"])["probability"]
    assert -np.log(odds.to_numpy()).mean() < 0.9
