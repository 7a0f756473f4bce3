import json
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import Clock, Roles, read_series


def timed(times, **options):
    return read_series(pl.DataFrame({"episode": "e", "t": times}), **options)


@pytest.mark.parametrize(
    ("times", "unit"),
    [
        ([0, 16], "ms"),
        ([0, 16_000], "Microseconds"),
        ([0, 2], "125hz"),
        ([0, 2], 125),
        ([1_700_000_000.1, 1_700_000_000.116], None),
        (["2024-03-01T10:00:00Z", "2024-03-01T10:00:00.016Z"], None),
        (["2024-03-01 10:00:00", "2024-03-01 10:00:00,016"], None),
        (["2024-03-31T01:59:59.990+01:00", "2024-03-31T03:00:00.006+0200"], None),
        (["00:00:00", "00:00:00.016"], None),
        ([timedelta(0), timedelta(milliseconds=16)], None),
    ],
)
def test_every_way_of_telling_time_gives_the_same_duration(times, unit):
    first, second = timed(times, time_unit=unit).frame["t"]
    assert second - first == pytest.approx(0.016, abs=1e-15)


@pytest.mark.parametrize("per_second", [10**3, 10**6, 10**9])
def test_epoch_values_are_recognised_and_restored_exactly(per_second):
    times = [1_700_000_000 * per_second + step for step in (1, 2, 18)]
    with pytest.warns(PlayprintWarning, match="seconds since 1970"):
        table = timed(times)
    assert table.frame["t"].to_list() == [0.0, 1 / per_second, 17 / per_second]
    clock = Clock.from_dict(json.loads(json.dumps(table.clock.to_dict())))
    assert clock.restore(table.frame["t"]).to_list() == times
    assert clock.durations(pl.Series([0.5])).to_list() == [per_second / 2]


@given(st.lists(st.integers(0, 10**8), min_size=1), st.sampled_from(["ms", "ns", 35, 22.4]))
def test_ticks_are_restored_exactly(ticks, unit):
    table = timed(sorted(ticks), time_unit=unit)
    restored = table.clock.restore(table.frame["t"])
    assert (restored.dtype, restored.to_list()) == (pl.Int64, sorted(ticks))


def test_timestamps_are_restored_in_their_zone_and_ignore_a_remembered_unit():
    table = timed(
        ["2024-03-01T10:00:00+02:00", "2024-03-01T10:00:01+02:00"], roles=Roles(time_unit="ms")
    )
    restored = table.clock.restore(pl.Series([0.5]))[0]
    assert table.frame["t"].to_list() == [0.0, 1.0]
    assert restored == datetime(2024, 3, 1, 8, 0, 0, 500_000, tzinfo=UTC)
    assert restored.utcoffset() == timedelta(hours=2)


def test_one_path_at_two_tick_rates_has_the_same_times():
    slow, fast = timed(range(5), time_unit=64), timed(range(9), time_unit="128")
    assert slow.frame["t"].to_list() == fast.frame["t"].to_list()[::2]


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["01/02/2024 10:00"], "row 1: .* its day or its month first"),
        (["2024-02-28T10:00:00", "2024-02-30T10:00:00"], "row 2: .* not a timestamp"),
        (["2024-03-01T10:00:00Z", "2024-03-01T10:00:01"], "row 2: .* without the time zone"),
        ([1_700_000_000_000, 0], "row 2: t is 0, but other times look like milliseconds"),
    ],
)
def test_an_unclear_time_is_refused(times, message):
    with pytest.raises(InputError, match=message):
        timed(times)


@pytest.mark.parametrize(
    ("times", "seconds"),
    [
        (["0 days", "0 days 00:00:00.250000", "1 days 00:00:01"], [0, 0.25, 86_401]),
        (["-1 days +23:59:59.500000", "0:00:01", "1 day, 0:00:00"], [-0.5, 1, 86_400]),
        (["-00:00:01.5000000", "+00:00:02.000", "1.00:00:01.25"], [-1.5, 2, 86_401.25]),
        (["1.00:00:01", "1.00:00:02"], [86_401, 86_402]),
        (["0:00:00:01.5000000", "1:00:00:00.0000000"], [1.5, 86_400]),
        (["P0D", "PT0.25S", "P0DT0H1M2.5S", "PT1H"], [0, 0.25, 62.5, 3600]),
        (["0:59.750", "01:00", "75:00,5"], [59.75, 60, 4500.5]),
        (["00:00:01:250", "00:00:02:000"], [1.25, 2]),
        (["2024.03.01-14.30.00:250", "2024.03.01-14.30.01:000"], [0, 0.75]),
        (["2024/03/01", "2024/03/01 0:01", "2024/03/01 00:01:60"], [0, 60, 120]),
        (["2024-03-01 10:00 UTC", "2024-03-01T15:30:01.0000000001+05:30"], [0, 1]),
    ],
)
def test_times_are_read_as_languages_and_engines_print_them(times, seconds):
    assert timed(times).frame["t"].to_list() == seconds


def test_two_numbers_with_a_colon_are_said_to_have_two_readings():
    with pytest.warns(PlayprintWarning, match="minutes:seconds; if it is hours:minutes"):
        assert timed(["1:00", "1:30"]).frame["t"].to_list() == [60, 90]


@pytest.mark.parametrize(
    ("first", "step", "words"),
    [
        (638_500_000_000_000_001, 200_000, r"\.NET.*for nanoseconds.* --time-unit ns"),
        (638_500_000_000_000_001 + 2**62, 200_000, "ToBinary"),
        (133_500_000_000_000_001, 200_000, "FILETIME"),
        (63_850_000_000_001, 20, "milliseconds since the year 1"),
    ],
)
def test_clocks_of_platforms_are_recognised_and_restored_exactly(first, step, words):
    with pytest.warns(PlayprintWarning, match=words):
        table = timed([first, first + step])
    assert table.frame["t"].to_list() == [0, 0.02]
    assert table.clock.restore(table.frame["t"]).to_list() == [first, first + step]


def test_a_time_unit_settles_which_of_two_clocks_it_is():
    times = [638_500_000_000_000_000, 638_500_000_001_000_000]
    assert timed(times, time_unit="ns").frame["t"][1] == 0.001
    assert timed(times, time_unit="dotnet").frame["t"][1] == 0.1


def test_dates_of_a_spreadsheet_are_pointed_out_and_read_as_days():
    times = [45_400.5 + step / 86_400 for step in range(3)]
    with pytest.warns(PlayprintWarning, match="--time-unit days"):
        timed(times)
    table = timed(times, time_unit="days")
    assert table.frame["t"].diff()[1:].to_list() == pytest.approx([1, 1], abs=1e-5)
    assert table.clock.restore(table.frame["t"]).to_list() == pytest.approx(times, abs=1e-10)
