import copy
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from playthings import arc, arcs

import playprint as pp
from playprint.model import from_file
from playprint.storage.model_file import read_model_file

STROKES = arcs(each=10)
ASKED = {"start": (0, 0), "goal": (100, 0)}


def test_more_players_are_saved_than_a_header_could_list_arrays_for(tmp_path):
    # With arrays of their own, about 113,000 such profiles fill the header's 100 MB.
    model = pp.TrajectoryModel(method="clusters").fit(STROKES)
    profiles = model._fitted.profiles
    profiles.update(dict.fromkeys(map(str, range(115_000)), profiles["left"]))
    model.save(tmp_path / "many")
    loaded = pp.load(tmp_path / "many")
    assert loaded.players == model.players
    assert np.array_equal(
        loaded.predict_one(player="114999", **ASKED), model.predict_one(player="left", **ASKED)
    )


@pytest.mark.parametrize("method", ["auto", "clusters", "neighbours"])
def test_a_loaded_profile_learns_alike_and_leaves_the_others_alone(method, tmp_path):
    model = pp.TrajectoryModel(method=method).fit(STROKES)
    model.save(tmp_path / "model")
    loaded = pp.load(tmp_path / "model")
    for name, each in (("first", model), ("second", loaded)):
        each.learn_one(player="right", points=arc(0.1, (0, 0), (100, 0)))
        each.save(tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_a_model_with_no_players_left_is_saved(tmp_path):
    model = pp.TrajectoryModel(method="clusters").fit(STROKES)
    for player in model.players:
        model.forget(player)
    model.save(tmp_path / "model")
    assert pp.load(tmp_path / "model").players == []


def test_a_profile_of_another_method_is_refused(tmp_path):
    model, other = (pp.TrajectoryModel(method=m).fit(STROKES) for m in ("clusters", "neighbours"))
    profiles = model._fitted.profiles
    profiles["left"] = replace(profiles["left"], method=other._fitted.profiles["left"].method)
    model.save(tmp_path / "model")
    with pytest.raises(pp.ModelFileError, match="damaged"):
        pp.load(tmp_path / "model")


@pytest.mark.parametrize(
    ("part", "setting"),
    [("prior", "trend_alarm"), ("prior", "inflation"), ("featurizer", "near_reach")],
)
def test_a_model_goes_by_the_settings_in_its_file(part, setting, tmp_path):
    rocks = STROKES.group_by("stroke").agg(pl.mean("x", "y"), kind=pl.lit("rock"))
    pp.TrajectoryModel().fit(STROKES, objects=rocks).save(tmp_path / "model")
    contents = read_model_file(tmp_path / "model")
    settings = contents.state["method"][part]["settings"]
    rock = [("rock", 50, 10)]
    if setting == "inflation":  # It acts in an alarm, which a change point would forestall.
        settings["trend_alarm"] = 0.1

    def path_after_a_change_of_habit():
        model = from_file(pp.TrajectoryModel, copy.deepcopy(contents), "model")
        for _ in range(20):
            model.learn_one(player="left", points=arc(-0.2, (0, 0), (100, 0)), objects=rock)
        return model.predict_one(player="left", objects=rock, **ASKED)

    usual = path_after_a_change_of_habit()
    settings[setting] /= 4
    assert not np.array_equal(path_after_a_change_of_habit(), usual)
    settings[setting] = 0.0
    with pytest.raises(pp.ModelFileError, match="above zero"):
        from_file(pp.TrajectoryModel, contents, "model")
