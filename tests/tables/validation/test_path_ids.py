import pytest

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import read_tracks


@pytest.fixture
def study(file, tmp_path):
    file("t,x,y\n0,0,0\n1,1,0\n", "kim/logs/run.csv")
    file("t,x,y\n50,0,0\n51,1,0\n", "lee/logs/run.csv")
    return tmp_path


def test_folders_joined_under_one_id_are_pointed_out(study):
    with pytest.warns(PlayprintWarning, match='joined as player "logs".* player=@folder2'):
        read_tracks(study, columns={"player": "@folder", "episode": "@file"})


@pytest.mark.parametrize("episode", ["@file", "@folder"])
def test_an_id_comes_from_a_higher_folder(study, episode):
    table = read_tracks(study, columns={"player": "@folder2", "episode": episode})
    assert (table.firsts()["player"].to_list(), table.notes) == (["kim", "lee"], ())


def test_a_folder_above_the_root_is_refused(study):
    with pytest.raises(InputError, match="not that many folders deep"):
        read_tracks(study, columns={"player": "@folder99"})
