import gzip
import sys
import warnings

import polars as pl
import pytest
from formats.replay_cases import damaged
from formats.starcraft2_cases import (
    begun,
    born,
    changed,
    died,
    finished,
    player,
    record,
    records,
    replay,
    tracker,
    upgraded,
)
from polars.testing import assert_frame_equal

from playprint.errors import InputError, MissingPartError, PlayprintWarning
from playprint.formats import read_recordings
from playprint.formats.starcraft2 import archive

GAME = [born(0, 1, "SCV"), born(0, 2, "Drone", 2), *records(1, 160, 320)]


@pytest.fixture
def write(tmp_path):
    def write_file(data, name="final.SC2Replay"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write_file


@pytest.fixture
def first_side(write):
    def read(*events):
        return read_recordings(write(replay([*GAME, *events]))).filter(player="ann")

    return read


def counts(side):
    return {column.name: column.to_list() for column in side.select("^n_.*$") if column.max()}


@pytest.mark.parametrize("game", ["g0212", "g0301", "g0365"])
def test_a_real_replay_agrees_with_its_published_rows(real_data, game):
    ours = read_recordings(real_data / f"strategy/replays/{game}.SC2Replay")
    published = pl.read_parquet(real_data / "strategy/sc2_train.parquet").filter(game=game)
    assert ours.columns == published.columns
    assert ours["player"].n_unique() == 2
    ours, published = (each.drop("player").sort("outcome", "t") for each in (ours, published))
    # The published rows count a drone or a templar until what it becomes is finished.
    used_up = ["n_Drone", "n_HighTemplar"]
    assert_frame_equal(ours.drop(used_up), published.drop(used_up), check_exact=True)
    assert (ours["n_Drone"] + ours["n_Probe"] + ours["n_SCV"]).equals(ours["workers"])
    merging = (published["n_HighTemplar"] - ours["n_HighTemplar"]).to_list()
    assert [count for count in merging if count] == ([4, 4] if game == "g0212" else [])


def test_a_row_is_one_side_at_one_record(write):
    matches = read_recordings(write(replay(GAME)))
    assert matches.select("game", "map", "player", "race", "t", "outcome").rows() == [
        ("final", "Ring LE", name, race, t, outcome)
        for name, race, outcome in [("ann", "Terran", 1), ("bob", "Zerg", 0)]
        for t in (0, 7.1, 14.3)
    ]


def test_figures_are_sums_in_which_no_field_is_negative(first_side):
    fields = {11: 100, 14: 25, 17: 50, 18: -107, 29: 51200}
    side = first_side(record(480, 1, fields), record(480, 2))
    assert side.select("army_value", "value_lost", "supply_used").row(-1) == (125, 50, 12.5)


@pytest.mark.parametrize(
    "leaving",
    [
        [record(400, 2), record(400, 2), record(400, 1)],
        records(400),
        [*records(480), record(480, 2)],
        [record(400, 2), record(480, 1), record(640, 1)],
    ],
)
def test_records_from_a_players_leaving_on_are_left_out(write, leaving):
    assert read_recordings(write(replay(GAME + leaving)))["t"].to_list() == [0, 7.1, 14.3] * 2


def test_only_finished_living_units_count(first_side):
    barracks = [begun(5, 3, "Barracks"), finished(200, 3)]
    cancelled = [begun(5, 4, "Bunker"), died(100, 4)]
    side = first_side(*barracks, *cancelled, born(9, 5, "MULE"), died(200, 1), died(200, 99))
    assert counts(side) == {"n_Barracks": [0, 0, 1], "n_SCV": [1, 1, 0]}


FORMS = {
    "AssimilatorRich": "Assimilator",
    "GreaterSpire": "Spire",
    "HellionTank": "Hellion",
    "LurkerDenMP": "LurkerDen",
    "LurkerMPBurrowed": "Lurker",
    "OrbitalCommandFlying": "OrbitalCommand",
    "OverlordTransport": "Overlord",
    "OverseerSiegeMode": "Overseer",
    "SiegeTankSieged": "SiegeTank",
    "SporeCrawlerUprooted": "SporeCrawler",
    "SwarmHostBurrowedMP": "SwarmHost",
    "ThorAP": "Thor",
    "VikingAssault": "Viking",
}


def test_a_form_counts_as_its_kind_and_a_lookalike_as_none(first_side):
    others = ["AdeptPhaseShift", "BarracksReactor", "DisruptorPhased", "InfestorTerranBurrowed"]
    side = first_side(*(born(0, n, name) for n, name in enumerate([*FORMS, *others], 3)))
    assert counts(side) == {f"n_{kind}": [1, 1, 1] for kind in [*FORMS.values(), "SCV"]}


def test_a_morphing_unit_counts_as_neither_kind(first_side):
    morph = [born(0, 3, "Roach"), changed(99, 3, "RavagerCocoon"), changed(200, 3, "Ravager")]
    side = first_side(*morph)
    assert side.select("n_Roach", "n_Ravager").rows() == [(1, 0), (0, 0), (0, 1)]


DRONES = [born(0, n, "Drone") for n in (3, 4, 5)]


@pytest.mark.parametrize(
    ("events", "drones"),
    [
        ([finished(200, 9), died(201, 3)], [3, 2, 2]),
        ([finished(160, 9), died(161, 3)], [3, 2, 2]),
        ([finished(159, 9), died(160, 3)], [3, 2, 2]),
        ([died(200, 3), finished(200, 9)], [3, 2, 2]),
        ([died(200, 9)], [3, 2, 3]),
        ([died(200, 9, 2), died(200, 3)], [3, 2, 2]),
        ([finished(120, 9), died(121, 3), died(200, 9, 2)], [3, 2, 2]),
        ([died(200, 4, 2)], [3, 2, 1]),
        ([begun(200, 8, "NydusCanal"), begun(200, 7, "CreepTumor")], [3, 2, 2]),
    ],
    ids=[
        "finished",
        "finished at a record",
        "reported dead at a record",
        "reported dead first",
        "cancelled",
        "destroyed unfinished",
        "destroyed later",
        "another is killed",
        "others need no drone",
    ],
)
def test_a_drone_is_gone_once_its_building_is_begun(write, events, drones):
    game = replay([*DRONES, begun(100, 9, "ExtractorRich"), *events, *GAME])
    assert read_recordings(write(game)).filter(player="ann")["n_Drone"].to_list() == drones


@pytest.mark.parametrize(("pair", "left"), [((3, 4), (0, 2)), ((5, 6), (2, 0)), ((3, 5), (1, 1))])
def test_the_templars_that_merge_are_gone_once_they_begin(first_side, pair, left):
    kinds = ["HighTemplar"] * 2 + ["DarkTemplar"] * 2
    templars = [born(0, n, kind) for n, kind in enumerate(kinds, 3)]
    merging = [begun(100, 9, "Archon"), finished(292, 9), *(died(292, n) for n in pair)]
    side = first_side(*templars, *merging).select("n_HighTemplar", "n_DarkTemplar", "n_Archon")
    assert side.rows() == [(2, 2, 0), (*left, 0), (*left, 1)]


@pytest.mark.parametrize("kind", ["Probe", "Nexus"])
def test_counts_are_empty_if_the_events_begin_in_mid_game(write, kind):
    stats = [record(loop, side, {4: 15}) for loop in (3200, 3360) for side in (1, 2)]
    late = write(replay([*stats, born(3300, 1, kind), born(3300, 2, kind, 2)]), "late.SC2Replay")
    with pytest.warns(PlayprintWarning, match=r"late\.SC2Replay: its records begin at 142\.9 s"):
        matches = read_recordings([late, write(replay(GAME))])
    unknown = matches.filter(game="late")
    assert unknown["workers"].to_list() == [15] * 4
    assert not any(unknown.select("upgrades", "workers_killed", "^n_.*$").count().row(0))
    assert matches.filter(game="final")["n_SCV"].to_list() == [1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("teams", [(0, 1, 2, 3), (0, 0, 0, 0), (0, 0, 1, 1)])
def test_a_tournament_game_is_between_the_two_who_get_a_base(write, teams):
    players = list(map(player, ["caster", "ann", "referee", "bob"], teams, [0, 2, 0, 1]))
    lobby = [born(0, n, "BeaconArmy", n) for n in (1, 2, 3, 4)] + [upgraded(50, "Ready", 2)]
    stats = [record(loop, n) for loop in (1, 160, 320, 480) for n in (1, 2, 3, 4)]
    units = [("Nexus", 2), ("Probe", 2), ("Hatchery", 4), ("Drone", 4)]
    start = [born(208, n, *unit) for n, unit in enumerate(units, 5)]
    with pytest.warns(PlayprintWarning) as caught:
        matches = read_recordings(
            write(replay([*lobby, *stats[:-4], *stats[-3:], *start], players))
        )
    assert matches.select("player", "race", "t", "outcome", "upgrades", "n_Nexus").rows() == [
        (name, race, t, outcome, 0, 1 - outcome)
        for name, race, outcome in [("ann", "Protoss", 0), ("bob", "Zerg", 1)]
        for t in (5.0, 12.1)
    ]
    assert "left out 2 observers" in str(caught[0].message)
    assert "t starts after 9.3 s" in str(caught[1].message)


def test_a_team_game_with_a_lobby_is_still_refused(write):
    bases = [born(208, n, "Nexus", n) for n in (1, 2, 3, 4)]
    players = [player("a", n % 2, 1) for n in range(4)]
    with pytest.raises(InputError, match="4 players in 2 teams"):
        read_recordings(write(replay([*bases, *records(1, 320)], players)))


def test_a_unit_under_neural_parasite_stays_with_its_owner(first_side):
    assert counts(first_side((99, 3, {0: 2, 1: 1, 2: 1, 3: 1}))) == {"n_SCV": [1, 1, 1]}


def test_only_the_opponents_workers_count_as_killed(first_side):
    victims = [born(0, n, name, 2) for n, name in enumerate(["DroneBurrowed", "MULE"], 3)]
    side = first_side(*victims, died(9, 1, 1), died(9, 2), died(9, 4, 1), died(200, 3, 1))
    assert side["workers_killed"].to_list() == [0, 0, 1]


def test_only_research_counts_as_an_upgrade(first_side):
    cosmetics = [upgraded(0, "MarineSkin"), upgraded(9, "SprayTerran")]
    side = first_side(*cosmetics, upgraded(9, "Burrow", 2), upgraded(200, "Stimpack"))
    assert side["upgrades"].to_list() == [0, 0, 1]


@pytest.mark.parametrize("results", [(0, 0), (1, 0), (1, 1)])
def test_an_unknown_result_gives_an_empty_outcome(write, results):
    players = [player("ann", 0, results[0]), player("bob", 1, results[1])]
    with pytest.warns(PlayprintWarning, match=r"final\.SC2Replay does not say who won"):
        assert read_recordings(write(replay(GAME, players)))["outcome"].to_list() == [None] * 6


def test_a_tie_is_half_a_win_also_beside_other_games(write):
    tie = write(replay(GAME, [player("ann", 0, 3), player("bob", 1, 3)]), "tie.SC2Replay")
    outcomes = read_recordings([write(replay(GAME)), tie])["outcome"]
    assert outcomes.to_list() == [1] * 3 + [0] * 3 + [0.5] * 6


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["&lt;T&gt;<sp/>名前", "007"], ["名前", "007"]),
        (["ann", "ann"], ["ann", "ann#2"]),
        (["", ""], ["player 1", "player 2"]),
    ],
)
def test_the_two_sides_have_distinct_names(write, names, expected):
    players = [player(names[0], 0, 1), player(names[1], 1, 2), player("eve", 2, 0, watches=1)]
    matches = read_recordings(write(replay(GAME, players)))
    assert matches["player"].unique(maintain_order=True).to_list() == expected


def test_files_of_one_name_are_distinct_games(write, run, tmp_path):
    write(replay(GAME), "a/7.SC2Replay")
    write(gzip.compress(replay(GAME)), "b/7.sc2replay.gz")
    run("convert", "a", "b", "--ignore", "n_*", "--out", "matches.parquet")
    matches = pl.read_parquet(tmp_path / "matches.parquet")
    assert matches["game"].to_list() == ["7"] * 6 + ["7#2"] * 6
    assert "n_SCV" not in matches.columns
    assert read_recordings(tmp_path / "a")["game"][0] == "7"


def test_a_replay_rewritten_by_another_tool_reads_the_same(write):
    rewritten = read_recordings(write(replay(GAME, details="replay.details.backup", sectors=True)))
    assert_frame_equal(rewritten, read_recordings(write(replay(GAME))))


REFUSALS = {
    "is empty": b"",
    "does not begin as a StarCraft II replay": b"game,player,t\n",
    "cut short or damaged: its index": replay(GAME)[:-1],
    r"no tracker events.* is of version 1\.5\.3": replay(None, version=(1, 5, 3)),
    "no tracker events.* it is damaged": replay(None),
    "4 players in 2 teams": replay(GAME, [player("a", n % 2, 1) for n in range(4)]),
    "2 players in 1 team": replay(GAME, [player("a", 0, 1), player("b", 0, 1)]),
    "1 player in 1 team": replay(GAME, [player("a", 0, 1)]),
    "no moment with statistics": replay(GAME[:2]),
    "its details cannot be read": replay(GAME, details="other"),
    "its tracker events cannot be read": replay(tracker(GAME)[:-1]),
    "damaged: its tracker events": replay(b"\x09" + b"\xff" * 2**21),
    "damaged: its tracker": replay([*GAME, record(480, 1, {0: 2**40}), record(480, 2)]),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(write, message):
    with pytest.raises(InputError, match=rf"final\.SC2Replay .*{message}"):
        read_recordings(write(REFUSALS[message]))


def test_a_replay_past_the_limit_is_refused_with_the_limit(write, monkeypatch):
    monkeypatch.setattr(archive, "LARGEST_PART", 2**20)
    for data in (replay(bytes(2**21)), replay(GAME) + bytes(2**20)):
        with pytest.raises(InputError, match="limit of 1 MiB"):
            read_recordings(write(data))


def test_a_missing_extra_is_answered_with_its_command(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "sc2reader", None)
    with pytest.raises(MissingPartError, match="pip install sc2reader"):
        read_recordings(write(replay(GAME)))


def is_read(path):
    with warnings.catch_warnings(action="ignore", category=PlayprintWarning):
        try:
            matches = read_recordings(path)
        except InputError as error:
            refusal = str(error)
        else:
            assert set(matches.group_by("t").agg(pl.col("player").n_unique())["player"]) == {2}
            return True
    assert str(path) in refusal
    return False


def test_any_damage_to_a_small_replay_gives_matches_or_a_quiet_refusal(write, capfd):
    copies = [*damaged(replay(GAME), 200), *map(replay, damaged(tracker(GAME), 200))]
    assert {is_read(write(each)) for each in copies} == {True, False}
    assert capfd.readouterr() == ("", "")


def test_any_damage_to_a_real_replay_gives_matches_or_a_quiet_refusal(real_data, write, capfd):
    data = (real_data / "strategy/replays/g0301.SC2Replay").read_bytes()
    assert {is_read(write(each)) for each in damaged(data, 60)} == {True, False}
    assert capfd.readouterr() == ("", "")
