import copy

import numpy as np
import polars as pl
import pytest
from card_table import HABITS, choose, deal, drafts, hands, odds

import playprint as pp

WEAK = {"hand": "weak", "pot": 100}


@pytest.fixture(scope="module")
def poker():
    return pp.DecisionModel().fit(hands(600))


@pytest.fixture(scope="module")
def draft():
    return pp.DecisionModel().fit(drafts())


def teach(model, player, habit, count, seed=1):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        state, legal = deal(rng)
        action = choose(odds(habit, **state, legal=legal), rng)
        model.learn_one(player=player, state=state, options=legal, action=action)
    return model


def raising(model, player, hand="weak"):
    return model.predict_one(player=player, state={"hand": hand, "pot": 100})["raise"]


def test_the_situation_in_which_a_player_differs_is_found(poker):
    assert raising(poker, "bluffer") > 3 * raising(poker, "plain")
    assert raising(poker, "bluffer", "strong") == pytest.approx(
        raising(poker, "plain", "strong"), abs=0.15
    )


def test_probabilities_are_calibrated(poker):
    test = hands(500, seed=1)
    taken = test.select("player", "episode", "t", taken="action")
    found = poker.predict(test).join(taken, on=["player", "episode", "t"])
    bands = found.group_by((pl.col("probability") * 4).floor().alias("band")).agg(
        gap=(pl.col("probability") - (pl.col("action") == pl.col("taken"))).mean().abs(), n=pl.len()
    )
    assert bands.filter(pl.col("n") > 200)["gap"].max() < 0.05


def test_a_newcomer_is_learned_and_a_change_is_followed(poker):
    model = teach(copy.deepcopy(poker), "new", HABITS["bold"], 150)
    assert raising(model, "new", "fair") > raising(model, None, "fair") + 0.1
    teach(model, "new", HABITS["timid"], 400, seed=2)
    assert raising(model, "new", "fair") < raising(model, None, "fair")


def test_predicting_changes_nothing(poker, tmp_path):
    poker.save(tmp_path / "before")
    poker.predict_one(player="nobody", episode="new", state=WEAK)
    poker.predict(hands(5, seed=3))
    poker.save(tmp_path / "after")
    assert (tmp_path / "before").read_bytes() == (tmp_path / "after").read_bytes()


def test_only_legal_actions_get_a_probability(poker):
    found = poker.predict_one(player="bold", state=WEAK, options=["fold", "call"])
    assert (list(found), sum(found.values())) == (["fold", "call"], pytest.approx(1))


def test_an_action_never_seen_is_unlikely_until_it_is_taken(poker):
    model, options = copy.deepcopy(poker), ["fold", "call", "sulk"]
    assert 0 < model.predict_one(player="plain", state=WEAK, options=options)["sulk"] < 0.35
    for _ in range(30):
        model.learn_one(player="plain", state=WEAK, action="sulk")
    assert model.predict_one(player="plain", state=WEAK)["sulk"] > 0.6
    assert "sulk" not in model.predict_one(player="bold", state=WEAK)


def test_what_the_history_says_is_found_and_kept_by_episode():
    cycle = pl.DataFrame({"player": "p", "episode": "g", "action": list("aabc") * 150})
    model = pp.DecisionModel().fit(cycle)
    for action in "caa":
        model.learn_one(player="q", episode="one", action=action)
        model.learn_one(player="q", episode="two", action={"c": "a", "a": "b"}[action])
    assert model.predict_one(player="q", episode="one")["b"] > 0.8
    # The fit's own episode goes on where it stopped.
    assert model.predict_one(player="p", episode="g")["a"] > 0.8


def test_options_never_seen_are_chosen_by_their_features(draft):
    cards = {"axe": {"damage": 8, "cost": 5}, "pin": {"damage": 2, "cost": 1}}
    brute, miser = (
        draft.predict_one(player=name, state={"mana": 5}, options=cards)
        for name in ("brute", "miser")
    )
    assert brute["axe"] > 0.7 > 0.3 > miser["axe"]
    backwards = dict(reversed(cards.items()))
    assert draft.predict_one(player="brute", state={"mana": 5}, options=backwards) == pytest.approx(
        brute
    )


def test_update_is_learn_one_for_each_decision(poker):
    table, one_by_one = hands(60, seed=2), copy.deepcopy(poker)
    for row in table.iter_rows(named=True):
        keys = {key: row[key] for key in ("player", "episode", "action")}
        one_by_one.learn_one(**keys, state=row, options=row["legal"].split("|"))
    question = {"player": "bold", "episode": "s2g1", "state": WEAK}
    found = copy.deepcopy(poker).update(table).predict_one(**question)
    assert found == pytest.approx(one_by_one.predict_one(**question), abs=1e-3)


def test_a_profile_stops_growing(draft, tmp_path):
    model, rng, sizes = copy.deepcopy(draft), np.random.default_rng(0), []
    for part in range(2):
        count = 30_000
        rows = pl.DataFrame(
            {"t": np.arange(count) // 50, "action": rng.permutation(count) + part * count}
        )
        rows = rows.with_columns(player=pl.lit("keen"), mana=3, damage=1, cost=1)
        model.update(
            rows.with_columns(episode=pl.col("t") + 1000, chosen=pl.int_range(count) % 50 == 0)
        )
        model.save(tmp_path / "m")
        sizes.append((tmp_path / "m").stat().st_size)
    assert sizes[1] == pytest.approx(sizes[0], abs=50)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"state": {"hand": "weak"}}, "the state lacks pot"),
        ({"state": {"hand": "weak", "pot": "big"}}, 'pot is "big"'),
        ({"state": [1]}, "not a mapping"),
        ({"options": []}, "options is"),
        ({"options": ["fold"]}, "but the options are fold"),
        ({"player": ""}, "some player's"),
    ],
)
def test_a_bad_call_is_named_and_teaches_nothing(poker, keywords, message):
    with pytest.raises(pp.InputError, match=message):
        poker.learn_one(**{"player": "new", "state": WEAK, "action": "call"} | keywords)
    assert poker.players == sorted(HABITS)


@pytest.mark.filterwarnings("ignore::playprint.PlayprintWarning")
def test_real_players_are_predicted_better_than_by_the_population(real_data):
    rounds = pl.read_parquet(real_data / "decisions" / "rps_train.parquet").head(6300)
    scores = pp.evaluate_decisions(rounds, methods="auto").scores.filter(method="auto")
    losses = dict(scores.select("model_of", "log_loss").iter_rows())
    assert losses["own"] < losses["frozen"] < losses["generic"] - 0.015 < losses["wrong"]
