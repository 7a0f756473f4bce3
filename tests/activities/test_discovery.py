import polars as pl
import pytest
from playthings import pursuits, routines
from sklearn.metrics import adjusted_rand_score

import playprint as pp


def agreement(found):
    return adjusted_rand_score(found["episode"].str.extract("([a-z]+)"), found["cluster"])


@pytest.mark.parametrize("method", ["auto", "cave"])
@pytest.mark.parametrize("clusters", [3, None])
def test_activities_are_found_and_described(method, clusters):
    episodes = routines(each=15).filter(pl.col("fluent") != "wind").drop("label")
    found = pp.discover_activities(episodes, clusters=clusters, method=method)
    assert agreement(found) == 1
    assert "early on, a holds" in found.filter(episode="greet0")["description"].item().lower()


def test_activities_are_found_in_a_series():
    assert (
        agreement(pp.discover_activities(pursuits(each=15), clusters=3, ignore=["mood", "armed"]))
        > 0.8
    )


def test_labels_are_not_read():
    episodes = routines()
    assert pp.discover_activities(episodes).equals(pp.discover_activities(episodes.drop("label")))


def test_real_activities_are_found(real_data):
    found = pp.discover_activities(real_data / "activities" / "ww3d.parquet", clusters=6)
    assert adjusted_rand_score(found["episode"].str.extract(r"(.*)-\d+"), found["cluster"]) > 0.6
