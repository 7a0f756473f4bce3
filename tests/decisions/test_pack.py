"""A game that opens a pack gets the answers that Python gives."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from card_table import deal, drafts, hands, offer

import playprint as pp
from playprint.core.library import call, created, ffi, lib

FORMS = pytest.mark.parametrize(("game", "draw"), [(hands, deal), (drafts, offer)])
WEAK = {"hand": "weak", "pot": 100}


@cache
def fitted(game):
    return pp.DecisionModel().fit(game(each=60))


class Game:
    """The public C calls, on a pack with a model's first player."""

    def __init__(self, model, folder):
        self.player = model.players[0]
        model.pack(folder / "ghost.pack", players=[self.player])
        self.pack = (folder / "ghost.pack").read_bytes()
        opening = lib.pp_model_open, lib.pp_model_destroy, self.pack, len(self.pack), ffi.NULL
        self.model = created("pp_model", *opening)
        self.profile = self.made("profile", lib.pp_profile_create, self.model, 0)

    def made(self, kind, create, *arguments):
        destroy = getattr(lib, f"pp_{kind}_destroy")
        return created(f"pp_{kind}", create, destroy, *arguments, needs=self.model)

    def numbers(self, group, values):
        for slot in range(lib.pp_model_count(self.model, group)):
            value = values[ffi.string(lib.pp_model_name(self.model, group, slot)).decode()]
            if isinstance(value, str):
                value = lib.pp_model_category(self.model, group, slot, value.encode())
            yield math.nan if value is None else value

    def decision(self, state, options):
        slots = [lib.pp_model_slot(self.model, lib.PP_ACTIONS, name.encode()) for name in options]
        rows = options.values() if isinstance(options, dict) else ()
        self.arrays = (
            ffi.new("double[]", list(self.numbers(lib.PP_FEATURES, state))),
            ffi.new("int32_t[]", slots),
            ffi.new("double[]", [n for r in rows for n in self.numbers(lib.PP_OPTION_FEATURES, r)]),
        )
        return ffi.new("pp_decision *", (*self.arrays, len(options)))

    def predict(self, state, options):
        found = ffi.new("double[]", len(options))
        call(lib.pp_decision_predict, self.profile, self.decision(state, options), found)
        return dict(zip(options, found, strict=True))

    def learn(self, state, options, chosen):
        call(lib.pp_decision_learn, self.profile, self.decision(state, options), chosen)

    def spawn(self, temperature, seed):
        return self.made("ghost", lib.pp_ghost_create, self.profile, temperature, seed)

    def act(self, ghost, state, options, weights):
        chosen = ffi.new("int32_t *")
        call(lib.pp_ghost_act, ghost, self.decision(state, options), weights, chosen)
        return list(options)[chosen[0]]

    def saved(self):
        buffer = ffi.new("char[]", size := lib.pp_profile_size(self.profile))
        call(lib.pp_profile_save, self.profile, buffer, size)
        return ffi.buffer(buffer)[:]

    def load(self, saved):
        self.profile = self.made("profile", lib.pp_profile_load, self.model, saved, len(saved))


@FORMS
@pytest.mark.parametrize("known", [True, False])
def test_a_game_learns_as_python_does_through_episodes_and_saves(game, draw, known, tmp_path):
    model, rng = copy.deepcopy(fitted(game)), np.random.default_rng(0)
    own = Game(model, tmp_path)
    if not known:
        own.player, own.profile = "new", own.made("profile", lib.pp_profile_create, own.model, -1)
    for t in range(120):
        state, options = draw(rng)
        if t % 7 == 0:
            state[list(state)[-1]] = None
        if t % 25 == 24:
            own.load(own.saved())
        if t % 40 == 0:
            call(lib.pp_episode_begin, own.profile)
        asked = {"player": own.player, "episode": t // 40, "state": state, "options": options}
        assert own.predict(state, options) == model.predict_one(**asked)
        own.learn(state, options, chosen := int(rng.integers(2)))
        model.learn_one(**asked, action=list(options)[chosen])


@FORMS
def test_a_games_ghost_draws_as_pythons_does_for_the_same_seed(game, draw, tmp_path):
    own, rng = Game(fitted(game), tmp_path), np.random.default_rng(0)
    ours, theirs = own.spawn(0.8, 7), fitted(game).spawn(player=own.player, temperature=0.8, seed=7)
    own.profile = None
    for state, options in (draw(rng) for _ in range(100)):
        weights = dict(zip(options, rng.random(len(options)).tolist(), strict=True))
        found = own.act(ours, state, options, list(weights.values()))
        assert found == theirs.act(state, options, weights=weights)


def test_a_pack_names_only_the_players_asked_for(tmp_path):
    own = Game(model := fitted(hands), tmp_path)
    assert [name for name in model.players if name.encode() in own.pack] == [own.player]
    with pytest.raises(pp.InputError, match="there is no player"):
        model.pack(tmp_path / "other.pack", players=["nobody"])


@pytest.mark.parametrize("pot", [math.nan, math.inf, -1e308])
def test_a_wild_value_or_a_new_action_is_answered_and_can_be_saved(pot, tmp_path):
    own, options = Game(fitted(hands), tmp_path), ["fold", "sulk"]
    own.learn(state := {"hand": pot, "pot": pot}, options, 1)
    own.load(own.saved())
    assert sum(own.predict(state, options).values()) == pytest.approx(1)


def test_a_refused_call_changes_nothing(tmp_path):
    own, options = Game(fitted(hands), tmp_path), ["fold", "call"]
    before, ghost = own.saved(), own.spawn(1, 0)
    for message, refused in {
        "not among the options": lambda: own.learn(WEAK, options, 2),
        "from 1 to 1,000": lambda: own.learn(WEAK, options * 501, 0),
        "NULL": lambda: call(lib.pp_decision_learn, own.profile, ffi.NULL, 0),
        "temperature": lambda: own.spawn(math.nan, 0),
        "weight 0": lambda: own.act(ghost, WEAK, options, [0, 0]),
        "a weight is not": lambda: own.act(ghost, WEAK, options, [1, -1]),
    }.items():
        with pytest.raises(pp.InputError, match=message):
            refused()
    assert own.saved() == before


def test_a_pickled_ghost_goes_on_as_it_would_have():
    ghost = fitted(hands).spawn(player="bold", seed=0)
    ghost.act(WEAK)
    twin = pickle.loads(pickle.dumps(ghost))
    assert [twin.act(WEAK) for _ in range(50)] == [ghost.act(WEAK) for _ in range(50)]


def test_ghosts_on_several_threads_play_as_they_do_on_one():
    def play(seed):
        ghost, rng = model.spawn(seed=seed), np.random.default_rng(seed)
        return [ghost.act(*offer(rng)) for _ in range(100)]

    model = fitted(drafts)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(play, range(4))) == list(map(play, range(4)))
