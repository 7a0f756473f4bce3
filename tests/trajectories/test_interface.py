import numpy as np
import pytest
from playthings import arc, arcs

import playprint as pp
from playprint.model import profiles_of
from playprint.storage.record_bytes import from_bytes, to_bytes
from playprint.trajectories import interface

POINTS = arc(-0.1, (0, 0), (100, 0))


@pytest.fixture(params=["auto", "clusters", "neighbours"])
def model(request):
    return pp.TrajectoryModel(method=request.param).fit(arcs(each=10))


@pytest.fixture
def saved(model, tmp_path):
    def contents():
        model.save(tmp_path / "model")
        return (tmp_path / "model").read_bytes()

    return contents


def test_a_prepared_stroke_is_learned_only_when_asked_and_as_by_learn_one(model):
    model.learn_one(player="at once", points=POINTS)
    learn = interface.prepare_learning(model, "later", POINTS, None, None)
    assert not interface.has_profile(model, "later")
    learn()
    paths = [model.predict_one(player=p, start=(0, 0), goal=(90, 0)) for p in ("at once", "later")]
    assert np.array_equal(*paths)


def test_a_profile_goes_on_from_its_bytes_as_it_would_have(model):
    profiles = profiles_of(model)
    profiles["twin"] = from_bytes(interface.Profile, to_bytes(profiles["left"]))
    for player in ("left", "twin"):
        model.learn_one(player=player, points=POINTS)
    paths = [model.predict_one(player=p, start=(0, 0), goal=(90, 0)) for p in ("left", "twin")]
    assert np.array_equal(*paths)


def test_warming_up_leaves_no_trace(model, saved):
    before = saved()
    interface.warm_up(model)
    assert saved() == before
