"""Finding out what the columns of tracks are: pose, conditions and inputs."""

import numpy as np
import polars as pl

from playprint.bots.encoding.encoder import INPUT_PREFIX, Encoder, InputColumn
from playprint.bots.encoding.opponents import NPC
from playprint.tables import Table, coded_cells, coded_column

_MAX_LEVELS = 256  # keys and sticks keep every value that they have; a mouse is quantised
# Motion is worked out from the positions, so logged velocities are no part of the state.
_RATES = ("vx", "vy", "vz", "yaw_rate", "pitch_rate")
_CLOCKWISE_FACTOR = 1.1  # yaw is anticlockwise unless the other way fits the course so much better
_CLOCKWISE_MARGIN = 0.02  # and by this margin too
_MIN_AGREEMENT = 0.1  # below this, people do not go where they look


def fit_encoder(table: Table) -> Encoder:
    frame = table.frame
    used = [name for name in table.features if frame[name].count() and name not in table.hidden]
    used = [name for name in used if name != NPC or frame.schema[name] != pl.Boolean]
    pose = [n for n in ("z", "yaw", "pitch") if n in used and frame.schema[n] != pl.String]
    further = [name for name in used if name not in (*pose, *_RATES, *table.angles)]
    sign, zero = _yaw_convention(table) if "yaw" in pose else (1.0, 0.0)
    return Encoder(
        has_z="z" in pose,
        has_yaw="yaw" in pose,
        has_pitch="pitch" in pose,
        yaw_sign=sign,
        yaw_zero=zero,
        conditions=tuple(coded_column(frame[n]) for n in further if not n.startswith(INPUT_PREFIX)),
        inputs=tuple(_input_column(frame[n]) for n in further if n.startswith(INPUT_PREFIX)),
    )


def _input_column(cells: pl.Series) -> InputColumn:
    column = coded_column(cells)
    numbers = coded_cells(column, cells).drop_nulls().to_numpy()
    levels = np.unique(numbers)
    if len(levels) > _MAX_LEVELS and column.kind != "text":
        # Quantiles serve the small moves, which are most, and even steps the rare flicks.
        shares = np.linspace(0, 1, _MAX_LEVELS // 2)
        even = levels[np.searchsorted(levels, np.interp(shares, [0, 1], levels[[0, -1]]))]
        rest = levels[np.abs(levels).argmin()]
        levels = np.unique(np.r_[np.quantile(numbers, shares, method="lower"), even, rest])
    return InputColumn(column, levels)


def _yaw_convention(table: Table) -> tuple[float, float]:
    """People mostly go where they look, which shows the game's convention for yaw."""
    frame = table.frame
    steps = np.diff(frame["x"].to_numpy()) + 1j * np.diff(frame["y"].to_numpy())
    yaw = np.radians(frame["yaw"].cast(pl.Float64).to_numpy()[1:])
    moving = (steps != 0) & np.isfinite(yaw)
    if not moving.any():
        return 1.0, 0.0
    ways = steps[moving] / np.abs(steps[moving])
    along, against = (np.mean(ways * np.exp(-1j * sign * yaw[moving])) for sign in (1, -1))
    clockwise = abs(against) > _CLOCKWISE_FACTOR * abs(along) + _CLOCKWISE_MARGIN
    sign, agreement = (-1.0, against) if clockwise else (1.0, along)
    if abs(agreement) < _MIN_AGREEMENT:
        return 1.0, 0.0
    return sign, 90.0 * round(float(np.angle(agreement, deg=True)) / 90)
