"""Radii, demands and reactions, on a service in this process."""

import asyncio
import threading

import numpy as np
import pytest
import scenery

from playprint.server.calls.trajectories import Query, Stroke
from playprint.server.exporting import as_tables
from playprint.server.refusal import status_and_message
from playprint.trajectories import fitted

WAY = {"player": "careful", "start": [0, 0], "goal": [500, 0]}
PIT = [["pit", 250, 0, 80]]


@pytest.fixture
def serve(serve, tmp_path):
    scenery.walkers().save(path := tmp_path / "ghost.playprint")
    return lambda: serve(path).served


@pytest.mark.parametrize("never_touch", ["pit", ["pit"], {"pit": 10}])
def test_a_demanding_path_is_the_models_own(serve, never_touch):
    query = WAY | {"objects": PIT, "never_touch": never_touch, "bounds": [0, -200, 500, 20]}
    path = asyncio.run(serve().predict(Query(**query)))
    assert np.array_equal(path, scenery.walkers().predict_one(**query))
    assert scenery.gap(path, PIT) > 80


def test_no_way_is_a_422_that_says_so(serve):
    query = Query(**WAY, objects=PIT, never_touch=["pit"], bounds=[0, -50, 500, 50])
    with pytest.raises(Exception, match="no path") as caught:
        asyncio.run(serve().predict(query))
    assert status_and_message(caught.value)[0] == 422


def test_other_calls_are_answered_during_a_search(serve, monkeypatch):
    served, begun, released = serve(), threading.Event(), threading.Event()

    def held_search(points, situation):
        begun.set()
        assert released.wait(60), "the other call never came through"
        return points

    monkeypatch.setattr(fitted, "meet_demands", held_search)

    async def both():
        search = asyncio.create_task(served.predict(Query(**WAY, objects=PIT, never_touch="pit")))
        await asyncio.to_thread(begun.wait, 60)
        plain = await served.predict(Query(**WAY | {"player": "close"}))
        assert not search.done()
        released.set()
        return plain, await search

    assert [len(path) for path in asyncio.run(both())] == [50, 50]


def test_a_radius_is_stored_replayed_and_exported(serve):
    points = [[0, 0, 0], [0.2, 250, 90], [0.5, 500, 0]]
    objects = [["rock", 250, 0, 60], ["coin", 9, 9], ["coin", 5, 5, None]]
    query, first = Query(**WAY | {"player": "new"}, objects=objects), serve()

    async def learned():
        await first.learn(Stroke(player="new", id="1", points=points, objects=objects))
        return await first.predict(query)

    assert np.array_equal(asyncio.run(learned()), asyncio.run(serve().predict(query)))
    exported = as_tables(first.store)["ghost", "objects"]
    assert exported["radius"].to_list() == [60, None, None]


def test_a_style_has_the_models_own_reactions(serve):
    expected = scenery.walkers().reactions().filter(player="careful").drop("player").to_dicts()
    assert asyncio.run(serve().style("careful"))["reactions"] == expected
    assert asyncio.run(serve().style("nobody"))["reactions"] == []
