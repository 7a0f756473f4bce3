"""Ghosts of simulated players: they play alike, keep to the rules, and do not lock up."""

from functools import cache
from itertools import groupby

import numpy as np
import polars as pl
import pytest
from card_table import HABITS, choose, deal, drafts, hands, odds, offer

import playprint as pp
from playprint.decisions.live.ghost import PATIENCE

LENGTH = 6  # of the corridor


@cache
def poker():
    return pp.DecisionModel().fit(hands())


def runs(actions):
    return [len(list(run)) for _, run in groupby(actions)]


def walk(act, ticks):
    """A corridor that starts anew at its end. Returns the rows, and how often it was reached."""
    rows, x, laps = [], 0, 0
    for _ in range(ticks):
        rows.append({"x": x, "action": act({"x": x})})
        x = max(x + {"wait": 0, "on": 1, "back": -1}[rows[-1]["action"]], 0)
        x, laps = x % LENGTH, laps + x // LENGTH
    return rows, laps


@cache
def corridor():
    rng = np.random.default_rng(0)
    rows, _ = walk(lambda _: choose({"wait": 0.7, "on": 0.24, "back": 0.06}, rng), 1500)
    return pp.DecisionModel().fit(pl.DataFrame(rows).with_columns(player=pl.lit("ann")))


@pytest.mark.parametrize("player", ["bold", "timid"])
def test_a_ghost_has_its_players_shares_and_run_lengths(player):
    rng, ghost = np.random.default_rng(1), poker().spawn(player=player, seed=1)
    deals = [deal(rng) for _ in range(1500)]
    own = [ghost.act(state, legal) for state, legal in deals]
    theirs = [choose(odds(HABITS[player], **state, legal=legal), rng) for state, legal in deals]
    for action in poker().actions:
        assert own.count(action) / 1500 == pytest.approx(theirs.count(action) / 1500, abs=0.08)
    assert np.mean(runs(own)) == pytest.approx(np.mean(runs(theirs)), rel=0.15)


def test_a_loyal_players_ghost_stays_loyal_in_a_game_without_state():
    actions = np.random.default_rng(0).choice(["call", "fold"], 800, p=[0.9, 0.1])
    model = pp.DecisionModel().fit(pl.DataFrame({"player": "ann", "action": actions}))
    ghost = model.spawn(player="ann", seed=0)
    assert np.mean([ghost.act() == "call" for _ in range(1500)]) == pytest.approx(0.9, abs=0.04)


@pytest.mark.parametrize("temperature", [0, 1])
def test_a_ghost_whose_likeliest_action_is_to_wait_gets_somewhere(temperature):
    ghost = corridor().spawn(player="ann", temperature=temperature, seed=0)
    rows, laps = walk(ghost.act, 1000)
    assert laps >= 20  # The player makes about 32.
    assert np.mean([row["action"] == "wait" for row in rows]) > 0.45


@pytest.mark.parametrize("pattern", [["a"] * 300 + ["b"], ["a", "b"] * 150 + ["c"]])
def test_a_cold_ghost_leaves_a_run_or_a_cycle_although_a_clock_runs(pattern):
    table = pl.DataFrame({"player": "ann", "action": pattern * 2}).with_row_index("clock")
    ghost = pp.DecisionModel().fit(table).spawn(player="ann", temperature=0, seed=0)
    actions = [ghost.act({"clock": 1000 + t}) for t in range(300)]
    assert pattern[-1] not in actions[:20]
    escapes = [action for action, _ in groupby(actions)].count(pattern[-1])
    assert 1 <= escapes <= len(actions) / PATIENCE


@pytest.mark.parametrize("temperature", [0, 1, 50])
def test_a_stuck_ghost_takes_no_forbidden_or_illegal_action(temperature):
    ghost = poker().spawn(player="bold", temperature=temperature, weights={"fold": 0})
    state = {"hand": "weak", "pot": 400}
    assert {ghost.act(state, ["fold", "call"]) for _ in range(200)} == {"call"}
    with pytest.raises(pp.InputError, match="weight 0"):
        ghost.act(state, ["fold", "call"], weights={"call": 0})


def test_the_same_seed_gives_the_same_play():
    first, again, other = (walk(corridor().spawn(seed=seed).act, 200) for seed in (3, 3, 4))
    assert first == again != other


def test_a_cold_ghost_picks_the_likeliest_of_options_with_features():
    model, rng = pp.DecisionModel().fit(drafts(60)), np.random.default_rng(2)
    for state, cards in (offer(rng) for _ in range(60)):
        found = model.predict_one(player="new", state=state, options=cards)
        assert model.spawn(temperature=0).act(state, cards) == max(found, key=found.get)


@pytest.mark.parametrize("bad", [{"temperature": -1}, {"weights": {"fold": np.nan}}])
def test_a_bad_setting_is_named(bad):
    with pytest.raises(pp.InputError, match="not a number from 0 up"):
        poker().spawn(**bad)
