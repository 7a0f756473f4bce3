import math

import numpy as np
import polars as pl
import pytest
from bot_cases import laps, roaming

import playprint as pp
from playprint.bots.evaluation.laps import lap_times
from playprint.reports.bots import figures
from playprint.reports.bots.chapter import evaluation_chapter
from playprint.reports.players import Selection


def rows_of(bot, people):
    found = lap_times(pp.read_tracks(bot), [pp.read_tracks(people)], [""])
    return {row["who"]: row for row in found.to_dicts()}


def test_laps_are_counted_and_timed_for_the_bot_beside_people():
    rows = rows_of(laps("bot", count=2.5, speed=100, radius=195), laps(count=3))
    assert (rows["bot"]["laps"], rows["people"]["laps"]) == (2, 3)
    assert rows["bot"]["median_seconds"] == pytest.approx(math.tau * 1.95, rel=0.01)
    assert rows["people"]["best_seconds"] == pytest.approx(math.tau, rel=0.01)


def test_going_the_wrong_way_finishes_no_lap():
    bot = rows_of(laps("bot", count=1.5, way=-1), laps(count=1))["bot"]
    assert (bot["laps"], bot["median_seconds"]) == (0, None)


def test_a_figure_of_eight_is_one_lap():
    t = np.arange(0, 31, 0.1)
    eight = pl.DataFrame({"t": t, "x": np.sin(math.tau * t / 10), "y": np.sin(math.tau * t / 5)})
    people = rows_of(eight, eight)["people"]
    assert (people["laps"], people["median_seconds"]) == (3, pytest.approx(10, rel=0.01))


def test_a_map_that_people_roam_has_no_laps():
    assert not rows_of(roaming().head(100), roaming())


def test_laps_are_in_the_terminals_findings_and_in_the_report():
    evaluation = pp.evaluate_bots(laps("bot", count=1), laps(count=2))
    assert "usual lap time" in figures.findings(evaluation)[-1].meaning
    [table] = [
        each
        for each in evaluation_chapter(evaluation, Selection()).sections
        if each.title == "Laps"
    ]
    assert table.rows[2] == ["the players", "2", "6.3", "6.3"]
