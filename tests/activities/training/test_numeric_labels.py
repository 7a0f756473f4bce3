import numpy as np
import polars as pl
import pytest

import playprint as pp


def fitted(labels):
    episodes = pl.DataFrame({"label": labels, "fluent": "f", "start": 0, "end": 9})
    return pp.ActivityModel().fit(episodes.with_row_index("episode"), classifier_only=True)


@pytest.mark.parametrize(
    "labels",
    [[0.25, 0.5] * 3, ["0,5", "1,5", "NA"], ["1e-3", "2"], np.arange(20), np.arange(12) * 37],
    ids=["fractions", "decimal commas", "an exponent", "one each", "points"],
)
def test_a_score_is_said_to_need_bins(labels):
    with pytest.warns(pp.PlayprintWarning, match="measurement or a score.*classification.*Bin it"):
        fitted(labels)


def test_other_numbers_are_said_to_become_text():
    with pytest.warns(pp.PlayprintWarning, match="number, from 50 to 200.*come back as text"):
        assert fitted([50, 100, 200] * 4).labels == ["100", "200", "50"]


@pytest.mark.parametrize(
    "labels", [[0, 1, 2], [1.0, 2.0], ["2", "1", "none"], ["007", "012"], ["1.5", "jump"]]
)
def test_class_ids_and_names_draw_no_warning(labels, recwarn):
    assert len(fitted(labels * 4).labels) == len(labels)
    assert not recwarn


def test_the_advice_can_be_run_as_it_is_given():
    scores = pl.DataFrame({"label": np.linspace(0, 1, 12)})
    with pytest.warns(pp.PlayprintWarning) as caught:
        fitted(scores["label"])
    advice = str(caught[0].message).partition("as with label=")[2]
    assert fitted(scores.select(label=eval(advice))["label"]).labels == ["high", "low"]
