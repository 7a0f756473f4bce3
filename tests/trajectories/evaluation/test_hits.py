import json

import numpy as np
import polars as pl
import pytest
import scenery
from playthings import arcs

import playprint as pp
from playprint.trajectories.evaluation.hits import gaps_by_kind


def errands(count, seed):
    """A simulated player who goes round rocks only when carrying eggs."""
    rng = np.random.default_rng(seed)
    return [
        ("p", *scenery.stroke(rng, berth=berth, greedy=True), {"load": pl.lit(load)})
        for _ in range(count)
        for load, berth in (("eggs", 60), ("nothing", 0))
    ]


TRAIN, TEST = scenery.tables(errands(200, 0)), errands(40, 1)


def evaluated(**options):
    test = scenery.tables(TEST)
    return pp.evaluate_trajectories(
        **TRAIN, test=test["strokes"], test_objects=test["objects"], **options
    )


@pytest.fixture(scope="module")
def evaluation():
    return evaluated(methods=["auto", "neighbours"], hit_distance={"rock": 40})


def test_a_gap_is_measured_along_segments_and_from_the_edge():
    line = np.array([[0.0, 0], [0, 0], [10, 0]])
    objects = np.array([[0, 5, 3, 1], [0, 14, 3, 0], [2, 5, 1, 2.5]])
    assert gaps_by_kind(line, objects, 3).tolist() == [2, np.inf, -1.5]


def test_hits_equal_a_plain_calculation(evaluation):
    test = scenery.tables(TEST)
    ends = {f"start_{axis}": pl.first(axis) for axis in "xy"}
    ends |= {f"goal_{axis}": pl.last(axis) for axis in "xy"}
    queries = test["strokes"].group_by("stroke").agg(pl.first("player", "load"), **ends)
    paths = evaluation.model.predict(queries, objects=test["objects"])
    lines = {
        "people": [points for _, points, _, _ in TEST],
        "straight line": [points[[0, -1]] for _, points, _, _ in TEST],
        "auto": [paths.filter(stroke=str(at))["x", "y"].to_numpy() for at in range(len(TEST))],
    }
    overall = evaluation.hits.filter(pl.col("context").is_null(), kind="rock")
    for name, own in lines.items():
        gaps = [scenery.gap(line, row[2][:1]) for line, row in zip(own, TEST, strict=True)]
        assert overall.filter(paths=name)["share"].item() == np.mean(np.array(gaps) <= 40)
    assert {"neighbours", "auto samples"} <= set(overall["paths"])
    assert json.loads(json.dumps(evaluation.to_dict(), allow_nan=False))["hits"]


def test_hits_are_broken_down_by_the_context_that_changes_a_reaction(evaluation):
    people = evaluation.hits.filter(kind="rock", context="load", paths="people")
    eggs, nothing = people.rows(named=True)
    assert (eggs["value"], eggs["reaction"], eggs["strokes"]) == ("eggs", "avoids", 40)
    assert eggs["share"] < 0.1 < 0.5 < nothing["share"]


def test_a_sought_kind_gets_a_distance_that_tells_people_from_straight_lines(evaluation):
    coins = evaluation.hits.filter(pl.col("context").is_null(), kind="coin")
    assert coins.select("reaction", "distance_from").row(0) == ("seeks", "training")
    share = dict(coins.select("paths", "share").rows())
    assert share["people"] > share["straight line"] + 0.2


def test_objects_with_a_radius_are_hit_by_touching_them_in_every_fold():
    walks = scenery.walks(each=40)
    objects = walks["objects"].with_columns(radius=20)
    hits = pp.evaluate_trajectories(walks["strokes"], objects=objects, methods="auto", folds=2).hits
    rocks = hits.filter(kind="rock").select("distance", "distance_from", "strokes").unique()
    assert rocks.rows() == [(0, "touching", 160)]


def test_without_auto_only_the_named_kinds_are_measured():
    hits = evaluated(methods="neighbours", hit_distance={"rock": 40}).hits
    assert hits.select("kind", "reaction").unique().rows() == [("rock", None)]
    assert pp.evaluate_trajectories(arcs(each=10), methods="neighbours").hits.is_empty()


@pytest.mark.parametrize(
    ("given", "cause"),
    [({"rok": 1}, "rok, but .* coin, rock"), ({"rock": -1}, "from 0 up"), (3, "for each kind")],
)
def test_a_bad_hit_distance_is_refused(given, cause):
    with pytest.raises(pp.InputError, match=cause):
        evaluated(hit_distance=given)


def test_the_report_has_reactions_ways_round_and_hits(evaluation, tmp_path):
    pp.write_report(evaluation, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for words in ("load is eggs", "avoids it: keeps about", "avoiding rock", "auto samples"):
        assert words in page
