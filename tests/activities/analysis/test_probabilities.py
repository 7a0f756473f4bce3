import numpy as np
import polars as pl
import pytest
from playthings import routines

import playprint as pp


@pytest.mark.parametrize("method", ["auto", "cave"])
def test_the_probabilities_sum_to_one_and_agree_with_predict(method):
    model = pp.ActivityModel(method=method).fit(routines(), classifier_only=True)
    episodes = routines(seed=1).drop("label")
    found, best = model.predict_proba(episodes), model.predict(episodes)
    assert found.columns == ["episode", *model.labels]
    assert found["episode"].equals(best["episode"])
    odds = found.drop("episode").to_numpy()
    np.testing.assert_allclose(odds.sum(axis=1), 1)
    assert [model.labels[at] for at in odds.argmax(axis=1)] == best["label"].to_list()
    assert odds.max(axis=1).tolist() == best["probability"].to_list()


@pytest.mark.parametrize(
    ("labels", "columns"),
    [
        (["episode", "episode_", "player"], ["episode__", "episode_", "player_"]),
        (["*", "^.*$", "label"], ["*", "^.*$", "label"]),
    ],
)
def test_any_label_gets_a_column_of_its_own(labels, columns):
    renamed = pl.col("label").replace(["feint", "greet", "leave"], labels)
    episodes = routines(each=2).with_columns(renamed, player=pl.lit("ann"))
    found = pp.ActivityModel().fit(episodes, classifier_only=True).predict_proba(episodes)
    assert found.columns == ["player", "episode", *columns]
    assert set(found["episode"]) == set(episodes["episode"])
