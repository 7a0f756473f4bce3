import numpy as np
import polars as pl
import pytest
from closeness import agreement, points_of
from playthings import pursuits, routines
from scipy.spatial.distance import pdist, squareform

import playprint as pp


def kinds(vectors):
    return vectors["episode"].str.strip_chars("0123456789")


@pytest.mark.parametrize("method", ["auto", "cave"])
def test_episodes_of_one_activity_lie_together(method):
    model = pp.ActivityModel(method=method).fit(routines(), classifier_only=True)
    vectors = model.vectors(routines(seed=1).drop("label"))
    assert agreement(vectors, kinds(vectors)) == 1


# The paper's classifier itself names only 7 in 10 of these.
@pytest.mark.parametrize(("method", "least"), [("auto", 1), ("cave", 0.7)])
def test_the_nearest_series_is_of_the_same_activity(method, least):
    model = pp.ActivityModel(method=method).fit(pursuits().drop("mood"), classifier_only=True)
    vectors = model.vectors(pursuits(seed=1).drop("label", "mood"))
    distances = squareform(pdist(points_of(vectors)))
    np.fill_diagonal(distances, np.inf)
    assert (kinds(vectors).gather(distances.argmin(axis=1)) == kinds(vectors)).mean() >= least


def test_one_label_for_all_episodes_will_do():
    with pytest.warns(pp.PlayprintWarning, match="one label"):
        model = pp.ActivityModel().fit(
            routines().with_columns(label=pl.lit("any")), classifier_only=True
        )
    vectors = model.vectors(routines(seed=1))
    assert agreement(vectors, kinds(vectors)) == 1


def test_a_sample_of_many_examples_spans_the_space(monkeypatch):
    monkeypatch.setattr("playprint.activities.analysis.vectors.MAX_LANDMARKS", 10)
    vectors = pp.ActivityModel().fit(routines(), classifier_only=True).vectors(routines(seed=1))
    assert vectors.columns[-1] == "component_8"
    assert agreement(vectors, kinds(vectors)) == 1


@pytest.mark.filterwarnings("ignore:.*one label")
def test_a_model_of_one_episode_has_one_column_of_zeros():
    episode = routines(["greet"], each=1)
    model = pp.ActivityModel().fit(episode, classifier_only=True)
    assert model.vectors(episode).rows() == [("greet0", 0.0)]
