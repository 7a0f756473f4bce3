"""Every frame of the public API reaches pandas by `to_pandas()`, with its values and its types."""

from pathlib import Path

import card_table
import pandas as pd
import playthings
import polars as pl
import pytest
import skirmish
from formats import replay_cases, starcraft2_cases
from model_cases import CASES, SMALL
from pandas.api import types

import playprint as pp
from playprint.games.maze_arena import simulate

STORED = Path(__file__).parent / "released" / "format_2"
# What `Case.answers` and `Case.vectors` leave out.
FURTHER = {
    "trajectories": lambda model, table: [model.insights(), model.reactions()],
    "decisions": lambda model, table: [model.types()],
    "activities": lambda model, table: [model.predict_proba(table)],
}

pytestmark = pytest.mark.filterwarnings("ignore::playprint.PlayprintWarning")


def assert_converts(*frames):
    for frame in frames:
        converted = frame.to_pandas()
        assert (list(converted.columns), len(converted)) == (frame.columns, len(frame))
        for ours in frame:
            theirs, place = converted[ours.name], (ours.name, ours.dtype, frame.columns)
            assert ours.dtype.is_numeric() or ours.dtype in (pl.String, pl.Boolean), place
            if ours.dtype.is_numeric():
                assert types.is_numeric_dtype(theirs), place
            values = ours.fill_nan(None) if ours.dtype.is_float() else ours
            assert [None if pd.isna(each) else each for each in theirs] == values.to_list(), place


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_models_answers_convert(case):
    model = pp.load(STORED / f"{case.name}.playprint")
    further = FURTHER[model.kind](model, case.table) if model.kind in FURTHER else []
    assert_converts(*case.answers(model), *case.vectors(model), *further)


def _tracks(seed=0):
    return simulate("courtyard", players=2, lives=2, seconds=4, seed=seed)


EVALUATIONS = {
    "trajectories": lambda: pp.evaluate_trajectories(playthings.arcs(each=20)),
    "decisions": lambda: pp.evaluate_decisions(card_table.hands(60)),
    "activities": lambda: pp.evaluate_activities(playthings.routines(each=2), folds=2),
    "bots": lambda: pp.evaluate_bots(_tracks(1), _tracks()),
    "strategy": lambda: pp.evaluate_strategy(skirmish.matches(30)),
}


@pytest.mark.parametrize("job", EVALUATIONS)
def test_an_evaluations_frames_convert(job, monkeypatch):
    for name, value in SMALL.items():
        monkeypatch.setattr(f"playprint.{name}", value)
    frames = [each for each in vars(EVALUATIONS[job]()).values() if isinstance(each, pl.DataFrame)]
    assert frames
    assert_converts(*frames)


def test_checked_tables_convert():
    strokes = playthings.arcs(each=2)
    tables = [
        pp.read_strokes(strokes),
        pp.read_objects(playthings.objects_of(strokes)),
        pp.read_queries(playthings.queries_of(strokes)),
        pp.read_tracks(_tracks()),
        pp.read_decisions(card_table.hands(5)),
        pp.read_decisions(card_table.drafts(5)),
        pp.read_intervals(playthings.routines(each=1)),
        pp.read_series(playthings.pursuits(each=1)),
        pp.read_matches(skirmish.matches(2)),
    ]
    assert_converts(*(each.frame for each in tables), *(each.firsts() for each in tables))


def test_cut_strokes_and_discovered_activities_convert():
    assert_converts(pp.cut_strokes(_tracks()), pp.discover_activities(playthings.routines(each=2)))


def test_recordings_convert(tmp_path):
    tics = [[(50, 0, 1, 1)] * 2] * 3
    frames = [replay_cases.frame(n, x=n, move=0, view=(0, 0, 0)) for n in (1, 2)]
    events = [*starcraft2_cases.records(0, 160), starcraft2_cases.born(0, 1, "Probe")]
    files = {
        "doom.gst": replay_cases.gst(tics),
        "doom.lmp": replay_cases.lmp(tics),
        "quake.dm2": replay_cases.blocks(replay_cases.level(), *frames) + replay_cases.END,
        "game.SC2Replay": starcraft2_cases.replay(events),
        "table.csv": b"player,t,x,y\nann,0,1,2\n",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert_converts(*(pp.read_recordings(tmp_path / name) for name in list(files)[1:]))
