import pytest

import playprint as pp
from benchmarks.many_labels import combos, share_right, share_watched


@pytest.fixture(scope="module")
def model():
    return pp.ActivityModel().fit(combos(range(160), each=4))


def test_segment_names_each_of_many_labels(model):
    assert share_right(model, combos(range(160), each=1, seed=1)) > 0.95


def test_what_is_none_of_many_labels_is_still_none(model):
    labels = model.segment(combos(range(1000, 1050), each=1))["label"]
    assert (labels == "none").mean() > 0.8


def test_a_watch_names_each_of_many_labels_by_its_end(model):
    assert share_watched(model, combos(range(160), each=1, seed=1)) > 0.85
