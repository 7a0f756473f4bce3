"""A case base that grows: by `finish`, and by `update`."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
import skirmish
from polars.testing import assert_frame_equal
from skirmish import opening

import playprint as pp
from playprint.strategy.live.difficulty import Profile

NUMBER = pl.col("game").str.slice(1).cast(int)


def _games(model):
    return model.summary()["games"]


def _opened(model, **settings):
    match = model.start(**settings)
    match.observe(0, opening(), opening())
    match.observe(3, opening(phase=1), opening(phase=1))
    return match


@pytest.mark.parametrize("mode", ["auto", "om"])
def test_a_strategy_that_keeps_losing_is_given_up(few, mode):
    model = pp.StrategyModel().fit(few.filter(t=0))
    chosen = []
    for _ in range(30):
        match = model.start(mode=mode)
        chosen.append(match.observe(0, opening(), opening()))
        match.finish(chosen[-1] != chosen[0])
    assert chosen[0] not in chosen[-5:]
    assert _games(model) == 60


def test_a_game_need_not_be_learned(novice):
    _opened(novice).finish(1, learn=False)
    novice.start().finish(1)
    assert _games(novice) == 30


def test_played_games_survive_saving_and_updating(novice, tmp_path):
    for mode in ("om", "auto", "explore"):
        skirmish.series(novice, 4, mode=mode, learn=True, opponent="ai")
    novice.save(tmp_path / "m.playprint")
    loaded = pp.load(tmp_path / "m.playprint")
    for mode in ("om", "auto"):
        assert (
            skirmish.series(loaded, 12, mode=mode) == skirmish.series(novice, 12, mode=mode)
        ).all()
        reasons = (_opened(each, mode=mode, seed=0).reasons() for each in (loaded, novice))
        assert_frame_equal(*reasons)
    assert loaded.update().summary()["observations"] == 42 * 10


def test_an_update_gives_the_model_of_all_games(few, novice):
    model = pp.StrategyModel().fit(few.filter(NUMBER < 12)).update(few.filter(NUMBER >= 12))
    assert_frame_equal(model.predict(few), novice.predict(few))


def test_updates_do_not_wear_long_games_down():
    t = np.round(np.arange(150) * 7.143, 1)
    rows = [
        (game, side, now, side, at)
        for game in range(4)
        for side in (0, 1)
        for at, now in enumerate(t)
    ]
    games = pl.DataFrame(rows, ["game", "player", "t", "outcome", "n_units"], orient="row")
    model = pp.StrategyModel().fit(games)
    kept = model.update().summary()["observations"]
    assert 4 * 50 <= model.update().summary()["observations"] == kept <= 4 * 65


def test_other_games_under_known_ids_are_added_once(novice):
    others = skirmish.matches(10, seed=1)
    assert _games(novice.update(others)) == 40
    with pytest.warns(pp.PlayprintWarning, match="passed over 10 games"):
        assert _games(novice.update(others)) == 40


@pytest.mark.filterwarnings("ignore:.*with no outcome")
def test_an_outcome_that_comes_later_is_learned(few):
    assert pp.StrategyModel().fit(few.drop("outcome")).update(few).start()


def test_an_update_may_bring_a_new_unit_but_no_other_column(novice):
    others = skirmish.matches(10, seed=1).with_columns(n_rams=2, mood=3, map=pl.lit("ring"))
    with pytest.warns(pp.PlayprintWarning, match="left out map, mood"):
        novice.update(others)
    assert "n_rams" in novice.summary()["features"]
    assert novice.maps == []


def test_an_update_must_name_its_map_if_the_model_has_maps(few):
    model = pp.StrategyModel().fit(few.with_columns(map=pl.lit("ring")))
    with pytest.raises(pp.InputError, match="no column map"):
        model.update(few)


def test_games_played_on_two_maps_stay_apart(few):
    model = pp.StrategyModel().fit(few.with_columns(map=NUMBER % 2))
    for match in [_opened(model, map=name) for name in "0101"]:
        match.finish(1)
    assert _games(model.update()) == 34


def test_a_match_that_is_open_during_an_update_goes_on_and_is_learned(novice):
    matches = [_opened(novice, mode=mode) for mode in ("auto", "om")]
    renamed = pl.col("strategy").replace("idle", "a wait")
    novice.update(skirmish.matches(10, seed=1).with_columns(renamed))
    for match in matches:
        assert match.observe(6, opening(phase=2), opening(phase=2)) in skirmish.STRATEGIES
        match.finish(0)
    assert _games(novice.update()) == 42


def test_a_match_from_before_another_fit_is_not_learned(novice, few):
    match = _opened(novice)
    novice.fit(few.with_columns(strategy_delay=1))
    with pytest.warns(pp.PlayprintWarning, match="not learned"):
        match.finish(1)
    assert _games(novice) == 30


@pytest.mark.parametrize("meanwhile", ["finish", "update"])
def test_nothing_is_lost_while_an_update_is_fitting(novice, monkeypatch, meanwhile):
    fit = novice._encode

    def interrupted(*arguments):
        monkeypatch.undo()
        if meanwhile == "finish":
            _opened(novice, opponent="p", win_rate=0.5).finish(0)
            assert novice._fitted.profiles
        else:
            novice.update(skirmish.matches(1, seed=2))
        return fit(*arguments)

    monkeypatch.setattr(novice, "_encode", interrupted)
    assert _games(novice.update(skirmish.matches(10, seed=1))) == 41
    assert novice._fitted.profiles == ({"p": Profile(0.5)} if meanwhile == "finish" else {})


def test_many_threads_play_and_update_at_once(novice, few, tmp_path):
    def work(number):
        if number == 3:
            novice.update()
        skirmish.series(novice, 4, seed=number, learn=True, mode=("auto", "om")[number % 2])
        novice.predict(few)
        novice.save(tmp_path / f"{number}.playprint")
        return pp.load(tmp_path / f"{number}.playprint")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert _games(novice.update()) == 30 + 24


def test_a_game_observed_in_every_frame_is_kept_by_steps(novice):
    match = novice.start()
    for frame in range(9 * 60 + 1):
        match.observe(frame / 60, opening(), opening())
    match.finish(0.5)
    assert novice.summary()["observations"] == 300 + 11
