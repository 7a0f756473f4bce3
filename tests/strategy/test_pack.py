"""Matches played from a pack through the runtime's public calls, beside those of Python."""

import copy
import math

import numpy as np
import polars as pl
import pytest
import skirmish
from skirmish import COUNTER, KINDS, opening

import playprint as pp
from playprint.core.library import call, created, ffi, lib

IS_AI = pl.col("player") == "ai"


class Pack:
    """A model as a game has it."""

    def __init__(self, model, folder, players=()):
        self.notice = model.pack(folder / "m.pack", players=players)
        self.bytes = (folder / "m.pack").read_bytes()
        opened = (self.bytes, len(self.bytes), ffi.NULL)
        self.handle = created("pp_model", lib.pp_model_open, lib.pp_model_destroy, *opened)

    def names(self, group):
        slots = range(lib.pp_model_count(self.handle, group))
        return [ffi.string(lib.pp_model_name(self.handle, group, at)).decode() for at in slots]

    def profile(self, player=lib.PP_NONE, saved=None):
        making = (lib.pp_profile_create, lib.pp_profile_destroy, self.handle, player)
        if saved:
            making = (lib.pp_profile_load, lib.pp_profile_destroy, self.handle, saved, len(saved))
        return created("pp_profile", *making, needs=self)


class Match:
    """It takes and gives what Python's does."""

    def __init__(self, pack, profile=None, win_rate=math.nan, map=lib.PP_NONE):
        self.pack, profile = pack, profile or pack.profile()
        making = (lib.pp_match_create, lib.pp_match_destroy, profile, map, win_rate, 0)
        self.handle = created("pp_match", *making, needs=profile)

    def observe(self, t, own, theirs):
        model, names = self.pack.handle, self.pack.names(lib.PP_OUTPUTS)
        phase = lib.pp_model_slot(model, lib.PP_PHASES, str(own.get("phase")).encode())
        chosen = ffi.new("double[]", len(names))
        call(lib.pp_match_observe, self.handle, t, phase, *map(self._raw, (own, theirs)), chosen)
        strategy = {name: self._output(at, chosen[at]) for at, name in enumerate(names)}
        return strategy["strategy"] if names == ["strategy"] else strategy

    def finish(self, outcome):
        call(lib.pp_match_finish, self.handle, outcome)

    @property
    def win_probability(self):
        return lib.pp_match_win_probability(self.handle)

    @property
    def style(self):
        slot = lib.pp_match_style(self.handle)
        return None if slot == lib.PP_NONE else self.pack.names(lib.PP_STYLES)[slot]

    def _raw(self, side):
        if not side:
            return ffi.NULL
        return [
            lib.pp_model_category(self.pack.handle, lib.PP_FEATURES, at, side[name].encode())
            if isinstance(side[name], str)
            else side[name]
            for at, name in enumerate(self.pack.names(lib.PP_FEATURES))
        ]

    def _output(self, slot, number):
        if math.isnan(number):
            return None
        name = lib.pp_model_category_name(self.pack.handle, lib.PP_OUTPUTS, slot, int(number))
        return ffi.string(name).decode() if name else number


@pytest.fixture(scope="module")
def pack(veteran, tmp_path_factory):
    return Pack(veteran, tmp_path_factory.mktemp("pack"), players=["likes pikes"])


def _saved(profile):
    buffer = bytearray(lib.pp_profile_size(profile))
    call(lib.pp_profile_save, profile, ffi.from_buffer(buffer), len(buffer))
    return bytes(buffer)


def _answers(match, game):
    own = game.filter(IS_AI).rows(named=True)
    theirs = game.filter(~IS_AI).rows(named=True) or [{}] * len(own)
    return [
        (match.observe(a["t"], a, b), match.win_probability, match.style)
        for a, b in zip(own, theirs, strict=True)
    ]


def _play(pack, profile, kind, rng, win_rate=math.nan):
    match = Match(pack, profile, win_rate)
    match.finish(outcome := skirmish.play(match.observe, kind, rng))
    return outcome


def _records(profile):
    own = ffi.cast("pp_match_opponent *", profile.own)
    return {own.keys[at]: list(own.records[at]) for at in range(own.count)}


@pytest.mark.parametrize("win_rate", [None, 0, 0.5])
def test_a_pack_plays_as_python_does(veteran, pack, few, win_rate):
    for game in few.partition_by("game")[:9]:
        ours = Match(pack, pack.profile(0), math.nan if win_rate is None else win_rate)
        pythons = veteran.start(opponent="likes pikes", win_rate=win_rate, seed=0)
        assert _answers(ours, game) == _answers(pythons, game)


ODD = {
    "one side, no phase": lambda games: games.filter(IS_AI).drop("phase"),
    "text and parameters": lambda games: games.with_columns(
        race=pl.col("player").str.head(7),
        strategy_delay=pl.when(IS_AI, pl.col("game") < "g0020").then(pl.col("phase") / 2),
    ),
}


@pytest.mark.parametrize("change", ODD.values(), ids=ODD)
def test_a_pack_of_odd_matches_plays_as_python_does(few, change, tmp_path):
    model = pp.StrategyModel().fit(games := change(few))
    pack = Pack(model, tmp_path)
    for game in games.partition_by("game")[:6]:
        assert _answers(Match(pack), game) == _answers(model.start(), game)


def test_a_match_says_what_predict_does_of_the_observations_that_it_keeps(veteran):
    rng, match = np.random.default_rng(0), veteran.start(seed=0)
    for frame in range(500):
        sides = [opening(phase=frame // 33 % 3, n_pikes=rng.poisson(frame / 99)) for _ in "ab"]
        match.observe(frame / 5.3, *sides)
        if frame < 25 or frame % 50 == 0:
            fitted, game = veteran._fitted, match._history.as_cases()
            style = fitted.styles.classify(game, fitted.timing, game.lasts, np.ones(1, int))
            chance = fitted.win_probability.predict(game, game.lasts, fitted.timing.step)
            assert (match.style, match.win_probability) == (fitted.style_names[style[0]], chance[0])


def test_a_profile_learns_from_a_game_what_the_case_base_does(novice, few, tmp_path):
    for number, game in enumerate((few.filter(game="g0001"), few.filter(game="g0002", t=0))):
        for last in (6, 9):
            name, pack = f"new {number} {last}", Pack(novice, tmp_path)
            profile = pack.profile()
            for match in (Match(pack, profile, 0.4), novice.start(opponent=name, win_rate=0.4)):
                _answers(match, game.filter(pl.col("t") <= last))
                match.finish(1)
            packed = Pack(novice, tmp_path, [name]).profile(0)
            assert _records(profile) == _records(packed) != {}
            assert ffi.cast("pp_match_opponent *", profile.own).deficit == pytest.approx(-0.6)


def test_a_profile_learns_what_beats_an_opponent_before_anything_shows(tmp_path):
    games = skirmish.matches(120).filter(t=3).with_columns(pl.col("^n_.*$") * 0)
    pack = Pack(pp.StrategyModel().fit(games), tmp_path)
    for kind in KINDS:
        profile = pack.profile()
        for _ in range(30):
            match = Match(pack, profile)
            chosen = match.observe(0, opening(phase=1), opening(phase=1))
            match.finish(chosen == COUNTER[kind])
        assert chosen == COUNTER[kind]


def test_a_win_rate_is_held_through_saved_games(pack):
    rng, saved, outcomes = np.random.default_rng(0), None, []
    for _ in range(60):
        profile = pack.profile(saved=saved)
        outcomes.append(_play(pack, profile, "riders", rng, win_rate=0.3))
        saved = _saved(profile)
    assert np.mean(outcomes) == pytest.approx(0.3, abs=0.07)


def test_a_saved_profile_outlives_more_games_and_a_new_fit(novice, tmp_path):
    pack = Pack(novice, tmp_path)
    _play(pack, profile := pack.profile(), "pikes", np.random.default_rng(0), win_rate=0.5)
    skirmish.series(novice, 2, learn=True)
    novice.update(
        skirmish.matches(10, seed=1).with_columns(pl.col("strategy").replace("idle", "a"))
    )
    assert _saved(Pack(novice, tmp_path).profile(saved=_saved(profile))) == _saved(profile)
    assert set(_records(profile)) <= set(novice._fitted.record_keys("").ravel())


def test_a_full_profile_drops_the_record_that_was_added_to_longest_ago(pack):
    profile, most = pack.profile(), lib.PP_OPPONENT_MAX_RECORDS
    for key in (*range(most), 0, most):
        lib.pp_match_opponent_learn(profile.own, key, 1, 0)
    records = _records(pack.profile(saved=_saved(profile)))
    assert set(records) == set(range(most + 1)) - {1}
    assert records[0] == [2, 2, 0]


def test_a_copy_learns_apart_from_its_original(novice, few, tmp_path):
    before, other = Pack(novice, tmp_path).bytes, copy.deepcopy(novice)
    skirmish.series(other, 12, learn=True, skill=5)
    learned, game = Pack(other, tmp_path), few.filter(game="g0000")
    assert _answers(other.start(), game) == _answers(Match(learned), game)
    assert _answers(other.start(), game) != _answers(novice.start(), game)
    assert Pack(novice, tmp_path).bytes == before != learned.bytes


def test_a_pack_names_only_the_chosen_players_and_no_game(veteran, pack, tmp_path):
    assert pack.names(lib.PP_PLAYERS) == ["likes pikes"]
    assert "600 games" in pack.notice
    assert b"likes riders" not in pack.bytes
    assert b"g0001" not in pack.bytes
    with pytest.raises(pp.InputError, match="no player nobody"):
        veteran.pack(tmp_path / "m.pack", players=["nobody"])


def test_a_model_without_strategies_cannot_be_packed(few, tmp_path):
    with pytest.raises(pp.InputError, match="no strategies to choose from"):
        pp.StrategyModel().fit(few.drop("strategy")).pack(tmp_path / "m.pack")


@pytest.mark.parametrize("settings", [{"map": 1}, {"win_rate": 1.5}, {"win_rate": -math.inf}])
def test_a_match_with_a_bad_map_or_win_rate_is_refused(pack, settings):
    with pytest.raises(pp.InputError, match=r"map|win rate"):
        Match(pack, **settings)


def test_a_refused_call_changes_nothing(pack):
    match = Match(pack)
    assert math.isnan(match.win_probability)
    assert match.style is None
    match.observe(5, opening(n_pikes=2), opening())
    before = match.win_probability
    for t, theirs in ((4, opening()), (math.nan, opening()), (1e308, opening()), (6, None)):
        with pytest.raises(pp.InputError):
            match.observe(t, opening(), theirs)
    with pytest.raises(pp.InputError, match="outcome"):
        match.finish(math.nan)
    assert match.win_probability == before
    match.finish(1)
    with pytest.raises(pp.InputError, match="finished"):
        match.observe(6, opening(), opening())


@pytest.mark.parametrize("value", [math.nan, math.inf, 1e308, -1e308])
def test_any_number_gives_a_strategy_and_a_probability(pack, value):
    match = Match(pack)
    for t in (-9e14, 0, 9e14):
        strategy = match.observe(t, opening(n_pikes=value), opening(phase=2, safety=value))
        assert strategy in skirmish.STRATEGIES
        assert 0 <= match.win_probability <= 1
        assert match.style
