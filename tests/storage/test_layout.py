import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

from playprint.kernels import Floats
from playprint.storage.layout import LayoutError, Shape, storable, stored
from playprint.storage.model_file import ModelFile, read_model_file, write_model_file
from playprint.storage.tree import from_tree, to_tree


@storable(tag="dot")
class Dot:
    size: float = stored("size")


@storable(tag="line")
class Line:
    points: Floats = stored("points", Shape("points", 2))


@storable
class Profile:
    mark: Dot | Line | None = stored("mark")
    titles: tuple[str, ...] = stored("titles")
    scores: dict[str, int] = stored("scores")
    active: bool = stored("active", default=True)


@storable
class Listed:
    players: dict[str, Profile] = stored("profiles")


@storable
class Stacked:
    renamed: dict[str, Profile] = stored("profiles", stacked=True)


names = st.text(max_size=3) | st.sampled_from(["$array", "$tag", "\ud800"])
lines = st.integers(0, 3).map(lambda count: Line(np.arange(2.0 * count).reshape(-1, 2)))
profiles = st.builds(
    Profile,
    st.none() | st.builds(Dot, st.floats(-9, 9)) | lines,
    st.lists(names, max_size=2).map(tuple),
    st.dictionaries(names, st.integers(-9, 9), max_size=2),
    st.booleans(),
)


def through_a_file(record, path):
    write_model_file(ModelFile("test", {}, {}, {}, to_tree(record)), path)
    return from_tree(type(record), read_model_file(path).state)


@given(
    players=st.dictionaries(names, profiles, max_size=4), layout=st.sampled_from([Listed, Stacked])
)
def test_any_record_comes_back_as_it_was(players, layout, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "record"
    assert repr(through_a_file(layout(players), path)) == repr(layout(players))


def test_stacked_players_take_as_many_arrays_as_one_does(tmp_path):
    counts = set()
    for players in (1, 60_000):
        profile = Profile(Line(np.ones((3, 2))), ("a",), {"b": 1})
        record = Stacked(dict.fromkeys(map(str, range(players)), profile))
        assert len(through_a_file(record, tmp_path / "m").renamed) == players
        counts.add(len(load_file(tmp_path / "m")))
    assert len(counts) == 1


def test_python_names_are_no_part_of_the_file():
    players = {"ann": Profile(Dot(1.0), (), {})}
    assert from_tree(Stacked, to_tree(Listed(players))).renamed == players


def test_a_key_that_a_file_lacks_gets_its_default_and_an_unknown_one_is_refused():
    tree = {"mark": None, "titles": [], "scores": []}
    assert from_tree(Profile, tree).active
    with pytest.raises(LayoutError, match="no age"):
        from_tree(Profile, tree | {"age": 3})
    with pytest.raises(LayoutError, match="a known tag"):
        from_tree(Profile, tree | {"mark": {"$tag": "square"}})
