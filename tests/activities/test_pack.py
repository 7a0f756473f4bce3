"""A pack, as a game uses it: through the runtime's public calls."""

import math
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from playthings import pursuits, routines

import playprint as pp
from playprint.core.contents import Container
from playprint.core.library import call, created, ffi, lib

STORED = Path(__file__).parents[1] / "released" / "format_2"


def opened(pack):
    return created("pp_model", lib.pp_model_open, lib.pp_model_destroy, pack, len(pack), ffi.NULL)


class Game:
    def __init__(self, pack):
        self.model = model = opened(pack)
        self.watch = created(
            "pp_watch", lib.pp_watch_create, lib.pp_watch_destroy, model, needs=model
        )
        self.features, self.labels = self.names(lib.PP_FEATURES), self.names(lib.PP_LABELS)

    def names(self, group):
        slots = range(lib.pp_model_count(self.model, group))
        return [ffi.string(lib.pp_model_name(self.model, group, slot)).decode() for slot in slots]

    def observe(self, seconds, values):
        label, found = ffi.new("int32_t *"), ffi.new("double[]", len(self.labels))
        call(lib.pp_watch_observe, self.watch, seconds, values, label, found)
        by_label = dict(zip(self.labels, found, strict=True))
        return pp.Recognition(self.labels[label[0]], found[label[0]], by_label)


@pytest.fixture
def packed(tmp_path):
    def pack(model):
        model.pack(tmp_path / "model.pack")
        return (tmp_path / "model.pack").read_bytes()

    return pack


@pytest.fixture(scope="module")
def of_series():
    return pp.load(STORED / "activities-auto-series.playprint")


@pytest.fixture(scope="module")
def of_intervals():
    return pp.load(STORED / "activities-auto-intervals.playprint")


def test_a_pack_of_intervals_answers_as_its_model_does(of_intervals, packed):
    game, watch = Game(packed(of_intervals)), of_intervals.watch()
    assert game.labels == [*of_intervals.labels, "none"]
    for t in (0, 1, 2.5, 10, 11, 20, 29):
        holding = ["abc"[int(t) // 10], "wind"]
        values = [1 if name in holding else (0, math.nan)[t > 5] for name in game.features]
        assert game.observe(t, values) == watch.observe(t, holding)


def test_a_pack_of_series_takes_seconds_and_the_numbers_of_categories(packed):
    weapon = pl.when("armed").then(pl.lit("bow")).otherwise(pl.lit("axe"))
    rows = pursuits(each=2).select("episode", "label", "x", t=pl.col("t") * 1000, weapon=weapon)
    model = pp.ActivityModel().fit(rows, time_unit="ms")
    game, watch = Game(packed(model)), model.watch()
    assert game.features == ["weapon", "x"]
    for at, name in enumerate(["axe", "bow", "bow", "sling", "axe"] * 4):
        number = lib.pp_model_category(game.model, lib.PP_FEATURES, 0, name.encode())
        expected = watch.observe(at * 125, {"x": at, "weapon": name})
        assert game.observe(at / 8, [number, at]) == expected


@pytest.mark.parametrize("value", [math.inf, -1e308, 1e15])
def test_a_vast_value_counts_as_missing(of_series, packed, value):
    vast, missing = Game(packed(of_series)), Game(packed(of_series))
    for t, own in enumerate([1, 2, None, 3, None]):
        found = vast.observe(t / 10, [own or value] * len(vast.features))
        assert found == missing.observe(t / 10, [own or math.nan] * len(vast.features))
        assert sum(found.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("t", [0.5, math.nan, math.inf, 1e308])
def test_a_refused_time_changes_nothing(of_series, packed, t):
    disturbed, calm = Game(packed(of_series)), Game(packed(of_series))
    ones, twos = ([value] * len(calm.features) for value in (1, 2))
    assert disturbed.observe(1, ones) == calm.observe(1, ones)
    with pytest.raises(pp.InputError, match="t must be a number"):
        disturbed.observe(t, twos)
    assert disturbed.observe(2, ones) == calm.observe(2, ones)


def test_only_the_probabilities_may_be_null(of_intervals, packed):
    game, label = Game(packed(of_intervals)), ffi.new("int32_t *")
    needed = game.watch, [0] * len(game.features), label
    for lacking in range(4):
        watch, values, out = (ffi.NULL if at == lacking else own for at, own in enumerate(needed))
        status = lib.pp_watch_observe(watch, 0, values, out, ffi.NULL, ffi.NULL)
        assert status == (lib.PP_INVALID if lacking < 3 else lib.PP_OK)


def test_none_has_one_slot_even_if_examples_are_labelled_so(packed):
    rows = routines(each=3).with_columns(pl.col("label").replace("greet", "none"))
    model = pp.ActivityModel().fit(rows.filter(~pl.col("hidden")))
    labels = Game(packed(model)).labels
    assert (labels.index("none"), len(labels)) == (len(labels) - 1, len(model.labels))
    assert sum(model.watch().observe(0, ["a"]).probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("tick", lambda own: 0 * own),
        ("max_ticks_per_call", lambda own: own << 30),
        ("traces/chosen", lambda own: own + 10_000),
        ("traces/chosen", lambda own: own[1:]),
        ("traces/spans", lambda own: -own),
        ("series/types", lambda own: own + 4),
        ("series/bodies", lambda own: own + 100),
        ("series/bodies", lambda own: own.repeat(9, axis=0)),
        ("series/pairs", lambda own: own + 8),
        ("series/rules", lambda own: own + np.array([0, 1, 0])),
        ("series/breaks", lambda own: own[:, :1].copy()),
    ],
)
def test_a_pack_whose_parts_do_not_fit_is_refused(of_series, name, change):
    arrays = of_series._pack_contents([]).arrays()
    arrays[name] = change(arrays[name])
    with pytest.raises(pp.InputError, match="damaged"):
        opened(Container("activities", arrays).to_bytes(lib.PP_PACK))


def test_a_pack_names_nothing_hidden_and_says_what_it_holds(of_series, tmp_path):
    notice = of_series.pack(tmp_path / "model.pack")
    pack = (tmp_path / "model.pack").read_bytes()
    assert "no recorded episode" in notice
    assert notice.encode() in pack
    assert of_series.summary()["hidden_features"] == ["mood"]
    assert b"mood" not in pack


def test_players_and_a_model_that_cannot_watch_are_refused(of_intervals, tmp_path):
    with pytest.raises(pp.InputError, match="no profiles"):
        of_intervals.pack(tmp_path / "model.pack", players=["ann"])
    with pytest.raises(pp.InputError, match="classifier_only"):
        pp.ActivityModel().fit(routines(each=2), classifier_only=True).pack(tmp_path / "model.pack")
    assert not list(tmp_path.iterdir())
