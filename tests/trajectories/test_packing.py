"""The runtime's public calls on a pack, against the model that it was written from."""

import copy
import math

import numpy as np
import playthings
import polars as pl
import pytest
import scenery

import playprint as pp
from playprint.core.library import call, created, ffi, lib, pointer

ENDS = [300, 500, 700, 500]
ASKED = {"start": ENDS[:2], "goal": ENDS[2:]}


class Player:
    """One profile in the runtime."""

    def __init__(self, pack, name=None, saved=None):
        self.model = created(
            "pp_model", lib.pp_model_open, lib.pp_model_destroy, pack, len(pack), ffi.NULL
        )
        source = (
            (lib.pp_profile_load, saved, len(saved))
            if saved
            else (lib.pp_profile_create, self.slot(lib.PP_PLAYERS, name or ""))
        )
        self.profile = created(
            "pp_profile",
            source[0],
            lib.pp_profile_destroy,
            self.model,
            *source[1:],
            needs=self.model,
        )

    def slot(self, group, name):
        return lib.pp_model_slot(self.model, group, name.encode())

    def scene(self, features=(), objects=(), forbidden=(), bounds=()):
        rows = [(self.slot(lib.PP_OBJECT_KINDS, kind), x, y, math.nan) for kind, x, y in objects]
        lists = features, rows, forbidden, bounds
        self.held = [pointer(np.array(each, float)) if len(each) else ffi.NULL for each in lists]
        return ffi.new("pp_scene *", (*self.held, len(rows), len(forbidden)))

    def path(self, ends=ENDS, seed=None, **scene):
        points, asked = np.zeros((50, 3)), (self.profile, ends, self.scene(**scene))
        if seed is None:
            call(lib.pp_path_predict, *asked, pointer(points))
        else:
            call(lib.pp_path_sample, *asked, seed, pointer(points))
        return points

    def learn(self, points, **scene):
        learned, rows = ffi.new("bool *"), pointer(np.array(points, float))
        call(lib.pp_stroke_learn, self.profile, rows, len(points), self.scene(**scene), learned)
        return learned[0]

    def saved(self):
        buffer = bytearray(lib.pp_profile_size(self.profile))
        call(lib.pp_profile_save, self.profile, ffi.from_buffer(buffer), len(buffer))
        return bytes(buffer)


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    path = tmp_path_factory.mktemp("packs") / "walkers.pack"
    scenery.walkers().pack(path, players=["careful"])
    return path.read_bytes()


@pytest.mark.parametrize("name", ["careful", None])
def test_the_runtime_guesses_samples_and_learns_as_the_model_does(pack, name):
    model, player = copy.deepcopy(scenery.walkers()), Player(pack, name)
    rng, name = np.random.default_rng(0), name or "new"
    for seed in range(12):
        points, objects = scenery.stroke(rng, 60)
        asked = {"start": points[0, 1:], "goal": points[-1, 1:], "objects": objects}
        ends = points[[0, -1], 1:].ravel().tolist()
        assert np.array_equal(
            player.path(ends, objects=objects), model.predict_one(player=name, **asked)
        )
        sample = model.predict_one(player=name, **asked, sample=True, seed=seed)
        assert np.array_equal(player.path(ends, seed, objects=objects), sample)
        assert player.learn(points, objects=objects)
        model.learn_one(player=name, points=points, objects=objects)


def test_raw_features_are_encoded_as_the_model_encodes_them(tmp_path):
    strokes = playthings.arcs({"wet": 0.2, "dry": -0.2}, each=30, wind=0.1).with_columns(
        road="player", player=pl.lit("p"), yaw=pl.col("wind") * 90
    )
    model = pp.TrajectoryModel().fit(strokes)
    model.pack(tmp_path / "pack")
    player = Player((tmp_path / "pack").read_bytes())
    for context in (
        {"road": "wet", "wind": 1, "yaw": 30},
        {"road": "ice", "wind": None, "yaw": None},
    ):
        features = [0.0] * len(context)
        for name, value in context.items():
            slot = player.slot(lib.PP_FEATURES, name)
            if isinstance(value, str):
                value = lib.pp_model_category(player.model, lib.PP_FEATURES, slot, value.encode())
            features[slot] = math.nan if value is None else value
        assert np.array_equal(
            player.path(features=features), model.predict_one(**ASKED, context=context)
        )


def test_demands_are_met_or_refused_as_by_the_model(pack):
    player, demands = Player(pack, "careful"), {"bounds": (0, 450, 900, 900)}
    pit = {"objects": [("pit", 500, 500, 80)], "never_touch": "pit"}
    expected = scenery.walkers().predict_one(player="careful", **ASKED, **pit, **demands)
    assert np.array_equal(player.path(forbidden=[(500, 500, 80)], **demands), expected)
    with pytest.raises(pp.NoPathError, match="bar the goal"):
        player.path(forbidden=[(700, 500, 5)])
    with pytest.raises(pp.NoPathError, match="no path"):
        player.path(forbidden=[(500, 500, 80)], bounds=(0, 450, 900, 550))


def test_a_full_profile_is_small_and_loads_without_loss(pack):
    player, rng = Player(pack), np.random.default_rng(0)
    for _ in range(2100):
        points, objects = scenery.stroke(rng, 60)
        player.learn(points, objects=objects)
    saved = player.saved()
    loaded = Player(pack, saved=saved)
    assert len(saved) < 256_000
    assert loaded.saved() == saved
    for seed in (None, *range(20)):
        assert np.array_equal(
            loaded.path(seed=seed, objects=objects), player.path(seed=seed, objects=objects)
        )


@pytest.mark.parametrize(
    ("points", "scene"),
    [
        ([(0, 0, 0), (1, math.nan, 0)], {}),
        ([(1, 0, 0), (0, 9, 0)], {}),
        ([(0, 0, 0), (1, 1e308, 0)], {}),
        ([(0, 0, 0), (1, 9, 0)], {"objects": [("rock", math.inf, 0)]}),
        ([(0, 0, 0), (1, 9, 0)], {"objects": [("rock", 1, 0)] * 1001}),
        ([(0, 0, 0), (1, 9, 0)], {"forbidden": [(1, 1, 0)]}),
    ],
)
def test_a_refused_stroke_changes_nothing(pack, points, scene):
    player = Player(pack, "careful")
    before = player.saved()
    with pytest.raises(pp.InputError):
        player.learn(points, **scene)
    assert not player.learn([(0, 1, 1), (1, 5, 5), (2, 1, 1)])
    assert player.saved() == before


def test_strokes_of_wild_sizes_leave_a_profile_that_answers_and_loads(pack):
    player, rng = Player(pack), np.random.default_rng(0)
    for _ in range(100):
        points = rng.uniform(-1, 1, (3, 3)) * 10.0 ** rng.integers(-9, 15, (3, 1))
        points[:, 0].sort()
        objects = [("rock", *(points[1, 1:] / 2))]
        player.learn(points, objects=objects)
        for seed in (None, 0):
            ends = points[[0, -1], 1:].ravel().tolist()
            assert np.isfinite(player.path(ends, seed, objects=objects)).all()
    assert Player(pack, saved=player.saved()).saved() == player.saved()


def test_a_pack_names_only_the_chosen_players(pack, tmp_path):
    assert [name for name in scenery.HABITS if name.encode() in pack] == ["careful"]
    assert "480 recorded strokes" in scenery.walkers().pack(tmp_path / "pack")
    with pytest.raises(pp.InputError, match="no player carefull"):
        scenery.walkers().pack(tmp_path / "pack", players=["carefull"])
