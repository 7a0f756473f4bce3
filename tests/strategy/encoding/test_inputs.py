"""The matches and the calls that users bring."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
import skirmish
from polars.testing import assert_frame_equal
from skirmish import opening

import playprint as pp
from playprint.strategy.model import MODES

IS_AI, T = pl.col("player") == "ai", pl.col("t")
NUMBER = pl.col("game").str.slice(1).cast(int)
NOON = datetime(2024, 5, 1, 12)


def _replay(model, game, *, mode=None):
    """Show a match the rows of a game. Return it, and what it chose at each."""
    match, own = model.start(mode=mode, seed=0), game.filter(IS_AI).rows(named=True)
    theirs = game.filter(~IS_AI).rows(named=True) or [{}] * len(own)
    return match, [match.observe(a["t"], a, b) for a, b in zip(own, theirs, strict=False)]


def _with_parameters(games):
    values = np.random.default_rng(0).random((27, 30)).round(3)
    return games.drop("strategy").with_columns(
        pl.when(IS_AI).then(pl.lit(pl.Series(own)).gather(NUMBER)).alias(f"strategy_{at}")
        for at, own in enumerate(values)
    )


ODD = {
    "no phase": lambda games: games.drop("phase"),
    "one side": lambda games: games.filter(IS_AI),
    "sides at different times": lambda games: games.with_columns(t=T + 0.4 * IS_AI),
    "text": lambda games: games.with_columns(race=pl.col("player").str.head(7), late=T > 4),
    "one strategy a game": lambda g: g.with_columns(pl.first("strategy").over("game", "player")),
    "strategies on both sides": lambda games: games.with_columns(
        pl.col("strategy").fill_null(pl.col("player").str.slice(6))
    ),
    "27 parameters": _with_parameters,
    "a huge parameter": lambda games: games.with_columns(strategy_x=pl.when(IS_AI).then(1e300)),
    "one game": lambda games: games.head(20),
    "one row": lambda games: games.head(1),
    "all rows the same": lambda g: g.with_columns(pl.col("^n_.*$") * 0, safety=1, outcome=0.5),
}


@pytest.mark.parametrize("change", ODD.values(), ids=ODD)
def test_odd_matches_are_learned_played_saved_and_updated(few, change, tmp_path):
    games = change(few)
    model = pp.StrategyModel().fit(games)
    assert model.predict(games)["win_probability"].is_between(0, 1).all()
    known = model.strategies()
    for mode in MODES:
        match, chosen = _replay(model, games.filter(game="g0000"), mode=mode)
        assert all(each in known for each in chosen)
        match.reasons()
        match.finish(1)
    model.save(tmp_path / "m.playprint")
    with pytest.warns(pp.PlayprintWarning, match="passed over"):
        again = pp.load(tmp_path / "m.playprint").update(games)
    assert again.summary()["games"] == games["game"].n_unique() + len(MODES)
    assert again.strategies() == known


def test_of_parameter_sets_that_were_tried_once_a_good_one_is_chosen():
    values = np.random.default_rng(0).random((300, 27))
    sets = pl.DataFrame(values, [f"strategy_{at}" for at in range(27)]).with_row_index("game")
    games = sets.with_columns(player=pl.lit("ai"), t=0, n_units=1, outcome=values[:, 3] > 0.7)
    model = pp.StrategyModel().fit(games)
    chosen = model.start().observe(0, {"n_units": 1}, {})
    assert len(chosen) == 27
    assert chosen["strategy_3"] > 0.7


def test_without_strategies_there_are_still_win_probabilities_and_styles(few, novice):
    model = pp.StrategyModel().fit(few.drop("strategy"))
    assert_frame_equal(model.predict(few), novice.predict(few))
    with pytest.raises(pp.InputError, match="no strategies to choose from"):
        model.start()


def test_without_outcomes_there_are_still_styles(few, novice):
    with pytest.warns(pp.PlayprintWarning, match="30 games with no outcome"):
        model = pp.StrategyModel().fit(few.drop("outcome"))
    with pytest.warns(pp.PlayprintWarning, match="win_probability is empty"):
        found = model.predict(few)
    assert found["win_probability"].is_null().all()
    assert found["style"].equals(novice.predict(few)["style"])


def test_a_model_of_one_side_goes_by_that_side_alone():
    games = skirmish.matches(600).filter(IS_AI, NUMBER < 120)
    model = pp.StrategyModel().fit(games)
    chances = model.predict(games)["win_probability"]
    assert ((chances > 0.5) == games["outcome"]).filter(games["t"] == 9).mean() > 0.7
    match = model.start()
    match.observe(0, opening(), opening(safety=1000))
    assert (match.win_probability, match.style) == (pytest.approx(chances[0]), None)


def test_a_game_that_lacks_its_other_side_is_not_taken_for_a_rout(few, novice):
    with pytest.warns(pp.PlayprintWarning, match="only one side is logged in 30 games"):
        assert (novice.predict(few.filter(IS_AI))["win_probability"] == 0.5).all()


def test_an_empty_cell_keeps_the_last_value(few, novice):
    changing = ("phase", "strategy", "safety", "n_pikes")
    sparse = few.with_columns(
        *(pl.when(pl.col(n).ne_missing(pl.col(n).shift()) | (T == 0)).then(n) for n in changing),
        outcome=pl.when(IS_AI, T == 9).then("outcome"),
    )
    model = pp.StrategyModel().fit(sparse)
    assert_frame_equal(model.predict(sparse), novice.predict(few))
    (match, chosen), (full, wanted) = _replay(model, sparse.head(20)), _replay(novice, few.head(20))
    assert (chosen, match.win_probability) == (wanted, full.win_probability)


CLOCKS = {
    "ms": (lambda t: 1000 * t + 16, "ms", 1000),
    "ticks": (lambda t: 64 * t, 64, 64),
    "epoch": (lambda t: 1_700_000_000.1 + t, None, 1),
    "datetime": (lambda t: NOON + timedelta(seconds=t), None, 1),
    "iso": (lambda t: (NOON.replace(tzinfo=UTC) + timedelta(seconds=t)).isoformat(), None, 1),
}


@pytest.mark.parametrize(("clock", "unit", "rate"), CLOCKS.values(), ids=CLOCKS)
def test_another_clock_and_other_names_change_nothing(few, novice, clock, unit, rate):
    names = {"t": "When", "phase": "Age", "safety": "Wall HP", "strategy": "Plan"}
    theirs = few.with_columns(t=pl.Series(map(clock, few["t"]))).rename(names)
    model = pp.StrategyModel().fit(theirs, columns=names, time_unit=unit)
    assert_frame_equal(model.predict(theirs).drop("t"), novice.predict(few).drop("t"))
    assert model.summary()["classified_at"] == 3 * rate

    match, (plain, wanted) = (
        model.start(mode="om", seed=0),
        _replay(novice, few.head(20), mode="om"),
    )
    sides = (side.rows(named=True) for side in theirs.head(20).partition_by("player"))
    assert [match.observe(a["When"], a, b) for a, b in zip(*sides, strict=True)] == wanted
    assert_frame_equal(match.reasons(), plain.reasons().with_columns(T * rate))
    match.finish(1)
    with pytest.warns(pp.PlayprintWarning, match="passed over 30"):
        assert model.update(theirs).summary()["games"] == 31


@pytest.mark.parametrize("start", [np.datetime64(NOON, "ns"), np.timedelta64(5, "s")])
def test_a_match_takes_the_times_of_numpy(novice, start):
    match = novice.start()
    for seconds in (0, 2):
        match.observe(start + np.timedelta64(seconds, "s"), opening(), opening())
    assert match._history.as_cases().t.tolist() == [0, 2]


def test_each_map_has_its_own_strategies(few):
    on = pl.when(NUMBER < 15).then(pl.lit("a.b")).otherwise(pl.lit("名前"))
    model = pp.StrategyModel().fit(few.with_columns(map=on, strategy=on + pl.col("strategy")))
    assert model.maps == ["a.b", "名前"]
    assert model.start(map="名前").observe(0, opening(), opening()).startswith("名前")
    for name, words in ((None, "say which map"), ("ring", "no strategies for the map 'ring'")):
        with pytest.raises(pp.InputError, match=f"{words}; the model has them for a.b, 名前"):
            model.start(map=name)


def test_columns_that_differ_from_the_models(few, novice):
    assert_frame_equal(novice.predict(few.with_columns(mood=1)), novice.predict(few))
    with pytest.warns(pp.PlayprintWarning, match="no n_pikes; took these counts as 0"):
        found = novice.predict(few.drop("n_pikes"))
    assert_frame_equal(found, novice.predict(few.with_columns(n_pikes=0)))
    with pytest.raises(pp.InputError, match="no column safety"):
        novice.predict(few.drop("safety"))
    with pytest.raises(pp.InputError, match="safety is text"):
        novice.predict(few.with_columns(safety=pl.lit("high")))


def test_a_feature_that_leaks_the_outcome_is_named(few):
    with pytest.warns(pp.PlayprintWarning, match="prize .* give the answer away"):
        pp.StrategyModel().fit(few.with_columns(prize=100 * pl.col("outcome")))


def test_limits_are_named(few):
    with pytest.raises(pp.InputError, match=r"0 features.* from 1 to 1,000"):
        pp.StrategyModel().fit(few.select("game", "player", "t", "outcome"))
    with pytest.raises(pp.InputError, match="1,200 phases, but the most is 1,000"):
        pp.StrategyModel().fit(skirmish.matches(60).with_columns(phase=pl.int_range(pl.len())))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"mode": "best"}, "choose one of auto"),
        ({"win_rate": 30}, "from 0 to 1"),
        ({"fitness": float("nan")}, "from -100 to 100"),
        ({"win_rate": 0.5, "fitness": 0}, "not both"),
        ({"win_rate": 0.5, "mode": "fixed"}, "does not adapt"),
    ],
)
def test_a_bad_goal_is_refused(novice, settings, words):
    with pytest.raises(pp.InputError, match=words):
        novice.start(**settings)


@pytest.mark.parametrize(
    ("observation", "words"),
    [
        (("soon", opening(), opening()), "not a time"),
        ((4, opening(), opening()), "before the last observation"),
        ((6, [1, 2], opening()), "own is .* not a mapping"),
        ((6, opening(), {"safety": 1}), "theirs has no n_archers, n_pikes, n_riders"),
        ((6, opening(safety="high"), opening()), "own: safety is 'high', not a number"),
    ],
)
def test_a_bad_observation_is_refused_and_changes_nothing(novice, observation, words):
    match = novice.start()
    match.observe(5, opening(n_pikes=2), opening())
    before = match.win_probability
    with pytest.raises(pp.InputError, match=words):
        match.observe(*observation)
    assert match.win_probability == before


def test_a_phase_that_was_never_seen_is_named(novice):
    with pytest.warns(pp.PlayprintWarning, match="phase 'siege', as the matches had only 0, 1, 2"):
        assert novice.start().observe(0, opening(phase="siege"), opening()) in skirmish.STRATEGIES


def test_a_match_ends_once_and_with_a_real_outcome(novice):
    match = novice.start()
    with pytest.raises(pp.InputError, match="outcome is 2"):
        match.finish(2)
    match.finish(True)
    for call in (lambda: match.finish(1), lambda: match.observe(0, opening(), opening())):
        with pytest.raises(pp.InputError, match="is finished"):
            call()
