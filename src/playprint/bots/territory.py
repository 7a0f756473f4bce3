"""One map, ready for bots: what was recorded on it, and what follows from that."""

from functools import cached_property

import numpy as np

from playprint.bots.columns import Columns
from playprint.bots.controls import Controls
from playprint.bots.floor import Floor
from playprint.bots.recording import Recording
from playprint.kernels import Ints

# The quantiles of people's drives and turns that count as full and as brisk.
_FULL, _BRISK = 0.9, 0.95
# A map has a finish if this share of lives, and at least this many, end within so many cells.
_FINISHING, _FEWEST_FINISHES, _FINISH_CELLS = 0.6, 3, 5
_MOST_ENDS = 500


class Territory:
    """Nothing here is stored: it is worked out again when a model is opened. All bots share it."""

    def __init__(self, recording: Recording, columns: Columns, controls: Controls, tick: float):
        self.recording, self.columns, self.controls, self.tick = recording, columns, controls, tick
        self.floor = Floor(recording, tick)
        self.everyone = (0, len(recording))
        self.drive = controls.drives(recording)
        self.climb = recording.changes(recording.position[:, 2])
        self.nod = recording.changes(recording.pitch)
        self.full_drive = max(float(np.quantile(np.abs(self.drive), _FULL)), self.floor.cruise)
        turns = np.abs(recording.turn[recording.turn != 0])
        self.brisk_turn = float(np.quantile(turns, _BRISK)) if len(turns) else 1e-3
        self.texts = np.array([each.kind == "text" for each in columns.conditions], dtype=np.bool_)

    def ticks(self, seconds: float) -> int:
        return max(round(seconds / self.tick), 1)

    @cached_property
    def starts(self) -> Ints:
        """The rows at which lives began."""
        return self.recording.offsets[:-1][~self.recording.warped]

    @cached_property
    def finish(self) -> Ints:
        """The last rows of lives, if most lives end at one place, as in a race. Otherwise none."""
        recording = self.recording
        ends = recording.offsets[1:][~np.append(recording.warped[1:], False)] - 1
        ends = ends[:: len(ends) // _MOST_ENDS + 1]
        near = (
            np.abs(recording.place[ends, None] - recording.place[ends])
            < _FINISH_CELLS * self.floor.cell
        )
        together = near[near.sum(axis=1).argmax()]
        enough = together.sum() >= max(_FINISHING * len(ends), _FEWEST_FINISHES)
        return np.compress(together & enough, ends)

    @cached_property
    def events(self) -> list[Ints]:
        """For each condition, the rows at which it has just changed, as when an item is taken."""
        within = self.recording.age[1:] > 0
        return [np.flatnonzero(within & (c[1:] != c[:-1])) + 1 for c in self.recording.conditions.T]
