import copy
import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from playthings import pursuits, routines

import playprint as pp

STORED = Path(__file__).parents[1] / "released" / "format_2"


@pytest.fixture(scope="module", params=["auto", "cave"])
def model(request):
    return pp.ActivityModel(method=request.param).fit(routines(each=12))


def test_a_watch_names_the_activity_once_it_can_be_known(model):
    first, second = model.watch(), model.watch()
    for t in range(28):
        greeting = first.observe(t, ["abc"[t // 10], "unheard of"])
        leaving = second.observe(t, {name: name == "cba"[t // 10] for name in "abc"})
    assert (greeting.label, leaving.label) == ("greet", "leave")
    assert sum(greeting.probabilities.values()) == pytest.approx(1)


def test_a_watch_may_be_told_of_changes_only(model):
    every, changes = model.watch(), model.watch()
    dense = [every.observe(t, ["abc"[t // 10]]) for t in range(26)][-1]
    sparse = [changes.observe(t, ["abc"[t // 10]]) for t in (0, 10, 20, 25)][-1]
    assert sparse.probabilities == pytest.approx(dense.probabilities, abs=1e-4)


@pytest.mark.parametrize(("t", "channels"), [(4, ["a"]), (float("nan"), ["a"]), (6, "a"), (6, 3)])
def test_a_bad_sample_is_refused_and_changes_nothing(model, t, channels):
    disturbed, calm = model.watch(), model.watch()
    assert disturbed.observe(5, ["a"]) == calm.observe(5, ["a"])
    with pytest.raises(pp.InputError):
        disturbed.observe(t, channels)
    assert disturbed.observe(7, ["b"]) == calm.observe(7, ["b"])


def test_a_watch_takes_the_rows_of_the_table_that_was_learned():
    rows = pursuits().drop("mood").rename({"x": "East"})
    rows = rows.with_columns(
        t=pl.datetime(2024, 1, 1)
        + pl.duration(milliseconds=(pl.col("t") * 1000).round().cast(int)),
        armed=pl.col("armed").cast(pl.String),
    )
    watch = pp.ActivityModel().fit(rows, columns={"x": "East"}).watch()
    now = [watch.observe(row["t"], row) for row in rows.filter(episode="near0").rows(named=True)][
        -1
    ]
    assert (now.label, now.probability) == ("near", now.probabilities["near"])


@pytest.fixture(scope="module")
def of_series():
    return pp.load(STORED / "activities-auto-series.playprint")


def test_a_copy_of_a_watch_goes_on_alone_from_the_same_moment(of_series):
    rows, watch = pursuits(each=1, rate=23).head(30).rows(named=True), of_series.watch()
    for row in rows[:20]:
        watch.observe(row["t"] + 5, row)
    watches = watch, copy.deepcopy(watch), pickle.loads(pickle.dumps(watch))
    first, *others = ([own.observe(row["t"] + 5, row) for row in rows[20:]] for own in watches)
    assert others == [first, first]


def test_channels_may_change_their_order_spelling_and_type(of_series):
    plain, varied = of_series.watch(), of_series.watch()
    for at, row in enumerate(pursuits(each=1).head(15).rows(named=True)):
        spelled = {name.upper(): str(value) for name, value in reversed(row.items())}
        other = (row, spelled, {**row, "x": np.float64(row["x"])})[at % 3]
        for bad in ("far", 10**400, [1]):
            with pytest.raises(pp.InputError, match=r"channel x is .*, not a number"):
                varied.observe(row["t"], {**row, "x": bad})
        assert varied.observe(row["t"], other) == plain.observe(row["t"], row)
