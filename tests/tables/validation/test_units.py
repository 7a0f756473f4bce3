import numpy as np
import polars as pl
import pytest

from playprint.errors import PlayprintWarning
from playprint.tables import describe, read_tracks, warn_of_units
from playprint.trajectories.cutting import cut_strokes

T = np.arange(40) / 10
WALK = pl.DataFrame({"t": T, "x": 3 * np.cos(T), "y": 1.6 + np.sin(9 * T) / 50, "z": 3 * np.sin(T)})


@pytest.mark.parametrize("prefix", ["", "head_"])
def test_a_y_that_is_height_is_pointed_out_with_a_mapping_that_works(prefix):
    walk = WALK.rename({axis: prefix + axis for axis in "xyz"})
    columns = {axis: prefix + axis for axis in "xy"}
    advice = f"y looks like height.* --column y={prefix}z,z={prefix}y"
    with pytest.warns(PlayprintWarning, match=advice):
        warn_of_units(read_tracks(walk, columns=columns))
    with pytest.warns(PlayprintWarning, match=advice):
        cut_strokes(walk, columns=columns)
    assert "looks like height" in describe(walk, columns=columns).problems[0]
    assert describe(walk, columns=columns | {"y": prefix + "z", "z": prefix + "y"}).problems == ()


@pytest.mark.parametrize("uptime", [10**10, 2 * 10**12])
def test_a_stopwatch_is_pointed_out_even_where_it_looks_like_a_date(uptime):
    walk = WALK.drop("z").with_columns(t=uptime + np.arange(40) * 166_667)
    assert "--time-unit 100ns" in describe(walk).problems[-1]
    assert describe(walk, time_unit="100ns").sample_rate == pytest.approx(60, rel=1e-4)
