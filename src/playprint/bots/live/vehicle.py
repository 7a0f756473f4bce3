"""What inputs do to a vehicle: a body that goes where it points, and turns only as it goes."""

import numpy as np

from playprint.kernels import Floats, Indices
from playprint.storage.layout import Shape, expect, storable, stored


@storable
class Control:
    """Inputs that are worked together, such as a left and a right key, or a throttle and a brake.

    Each row of `settings` has a level for each of the `columns`, as people held them at one time.
    `effects` says what each setting does, in rising order.
    """

    columns: Indices = stored("columns", Shape("control_inputs", into="inputs"))
    settings: Indices = stored("settings", Shape("settings", "control_inputs"))
    effects: Floats = stored("effects", Shape("settings"))

    def check(self) -> None:
        expect(len(self.effects) > 1 and self.effects[0] < self.effects[-1], "unlike settings")
        expect((np.diff(self.effects) >= 0).all(), "settings in order of effect")


@storable
class Drift:
    """A button that changes how the steering acts, such as a handbrake.

    While it is held at level 1, the steering's effect is multiplied by `scale`, and `pull` is
    added towards the side to which the vehicle was steered when the button went down. Once it
    is let go, the vehicle swings on by `carry` times its last turn, for up to `carry_ticks`.
    """

    column: int = stored("column")
    scale: float = stored("scale")
    pull: float = stored("pull")
    carry: float = stored("carry")
    carry_ticks: int = stored("carry_ticks")

    def check(self) -> None:
        expect(self.scale > 0, "steering that works in a drift")


@storable
class VehicleModel:
    """Speeds are by the tick, and turns in radians a tick.

    Attributes:
        cruise: The median speed of recorded driving.
        steering: Its effects are the turns of the course at that speed.
        exponent: Turns grow with this power of the speed: 1 for wheels that never slip.
        delay: The ticks that the course takes, on average, to follow the steering.
        chord: The ticks over which the recorded course must be measured to show through noise.
        pedals: The inputs that change the speed, if any do. Their effects are accelerations.
        drift: The button that changes how the steering acts, if there is one.
    """

    cruise: float = stored("cruise")
    steering: Control = stored("steering")
    exponent: float = stored("exponent")
    delay: float = stored("delay")
    chord: int = stored("chord")
    pedals: Control | None = stored("pedals", default=None)
    drift: Drift | None = stored("drift", default=None)

    def check(self) -> None:
        expect(
            self.cruise > 0 and self.delay >= 0 and self.chord > 0, "a speed, a delay and a chord"
        )
        expect(abs(self.exponent) <= 1, "an exponent from -1 to 1")

    def fits(self, counts: list[int]) -> bool:
        """Whether it names only inputs and levels that exist, given the levels of each input."""
        controls = [each for each in (self.steering, self.pedals) if each]
        known = all(
            0 <= column < len(counts) and levels.min() >= 0 and levels.max() < counts[column]
            for each in controls
            for column, levels in zip(each.columns, each.settings.T, strict=True)
        )
        buttons = [column for column, count in enumerate(counts) if count == 2]
        return known and (self.drift is None or self.drift.column in buttons)
