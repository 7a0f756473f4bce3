import pytest

import playprint as pp

HEADER = "game,player,t,outcome,n_units\n"


def _sides(table, column="outcome"):
    return table.frame.select("game", "player", column).unique(maintain_order=True).rows()


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ("1", "0", 1),
        ("Win", "LOSS", 1),
        ("FALSE", "TRUE", 0),
        ("draw", "tie", 0.5),
        ("0.5", "", 0.5),
        ("", "victory", 0),
    ],
)
def test_an_outcome_may_be_a_word_and_one_sides_is_enough(file, first, second, outcome):
    text = f"{HEADER}0,a,0,,1\n0,a,1,{first},2\n0,b,0,,1\n0,b,1,{second},3\n"
    assert _sides(pp.read_matches(file(text))) == [("0", "a", outcome), ("0", "b", 1 - outcome)]


@pytest.mark.parametrize("outcome", ["-1", "2", "maybe"])
def test_another_outcome_is_refused_with_its_line(file, outcome):
    with pytest.raises(pp.InputError, match=f"line 3: outcome is .*{outcome}"):
        pp.read_matches(file(f"{HEADER}0,a,0,1,1\n1,a,0,{outcome},1\n"))


def test_two_winners_are_no_outcome(file):
    with pytest.warns(pp.PlayprintWarning, match="outcomes of 1 game in which they do not add up"):
        table = pp.read_matches(file(f"{HEADER}0,a,0,1,1\n0,b,0,1,1\n1,a,0,1,1\n"))
    assert table.frame["outcome"].to_list() == [None, None, 1]


def test_a_third_side_is_refused(file):
    with pytest.raises(pp.InputError, match=r"line 4: game .0. has the players a, b, c"):
        pp.read_matches(file(f"{HEADER}0,a,0,,1\n0,b,0,,1\n0,c,0,,1\n"))


def test_ids_and_strategies_stay_as_typed(file):
    text = "game,player,t,strategy,phase,hp\n007,NA,0,01,1,5\n7,NA,0,1,1,5\n"
    found = pp.read_matches(file(text)).frame.select("game", "player", "strategy", "phase")
    assert found.rows() == [("007", "NA", "01", "1"), ("7", "NA", "1", "1")]


def test_a_whole_phase_is_the_same_with_a_decimal_point(file):
    table = pp.read_matches(file("game,player,t,phase\n0,a,0,1.0\n0,a,1,\n0,a,2,1.5\n0,a,3,10\n"))
    assert table.frame["phase"].to_list() == ["1", None, "1.5", "10"]


def test_a_map_that_is_logged_once_holds_for_the_game(file):
    table = pp.read_matches(file("game,player,t,map\n0,a,0,\n0,b,0,ring\n0,b,1,\n1,a,0,\n"))
    assert table.frame["map"].to_list() == ["ring", "ring", "ring", None]


def test_one_game_on_two_maps_is_refused(file):
    with pytest.raises(pp.InputError, match=r"line 3: game .0. is on the map .isle., but also"):
        pp.read_matches(file("game,player,t,map\n0,a,0,ring\n0,a,0,isle\n"))


def _log(players, times, map="ring"):
    rows = (f"0,{player},{t},{map}\n" for player in players for t in times)
    return "game,player,t,map\n" + "".join(rows)


@pytest.mark.parametrize(
    "other",
    [_log("cd", (0, 1)), _log("ab", (0, 1)), _log("ab", (900, 901)), _log("ab", (2, 3), "isle")],
    ids=["other players", "the same times", "much later", "another map"],
)
def test_two_files_that_both_hold_game_0_are_kept_apart(file, other):
    with pytest.warns(pp.PlayprintWarning, match="several files hold a game"):
        table = pp.read_matches([file(_log("ab", (0, 1)), "mon.csv"), file(other, "tue.csv")])
    assert table.frame["game"].to_list() == ["mon/0"] * 4 + ["tue/0"] * 4


@pytest.mark.parametrize(
    "logs",
    [(_log("a", (0, 1)), _log("b", (0, 1))), (_log("ab", (0, 1)), _log("ab", (2, 3)))],
    ids=["a file a side", "rolled over"],
)
def test_one_game_may_lie_in_two_files(file, logs):
    table = pp.read_matches([file(log, f"{at}.csv") for at, log in enumerate(logs)])
    assert _sides(table, "map") == [("0", "a", "ring"), ("0", "b", "ring")]
