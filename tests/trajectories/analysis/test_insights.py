import pytest
from playthings import arcs, objects_of

import playprint as pp


@pytest.mark.parametrize("method", ["auto", "clusters", "neighbours"])
def test_with_fewer_than_two_players_there_are_no_correlations(method):
    strokes = arcs(each=10)
    model = pp.TrajectoryModel(method=method).fit(strokes, objects=objects_of(strokes))
    before = model.insights()
    first, *others = model.players
    for forgotten in (others, [first]):
        for player in forgotten:
            model.forget(player)
        found = model.insights()
        assert found.schema == before.schema
        assert found["feature"].equals(before["feature"])
        assert found["r"].is_null().all()
        assert found["p"].is_null().all()
    assert model.styles().is_empty()
