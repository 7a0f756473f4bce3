import numpy as np
import pytest
from playthings import arc, arcs

import playprint as pp
from playprint.model import snapshot_profile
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


@pytest.mark.parametrize("player", ["left", "new"])
def test_a_snapshot_undoes_later_learning(model, saved, player):
    before, restore = saved(), snapshot_profile(model, player)
    model.learn_one(player=player, points=POINTS)
    assert saved() != before
    restore()
    assert saved() == before


def test_warming_up_leaves_no_trace(model, saved):
    before = saved()
    interface.warm_up(model)
    assert saved() == before
