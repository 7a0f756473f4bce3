"""A simulated player's hands: one on the mouse, one on the keys."""

from random import Random

from playprint.games.maze_arena.body import TICK_RATE, TOP_TURN, clipped
from playprint.games.maze_arena.habits import Habits

_HAND_LAG = 0.5  # the share of the last tick's turn that carries on
_TREMOR_LAG = 0.8
_MOUSE_STEP = 0.125  # degrees; a mouse reports whole counts
_DEAD_ZONE = 3.0  # degrees off the wanted view at which the hand rests
_HOLD_TICKS = (3, 6)
_WALK = 0.6  # of the full push
_WALK_TICKS = 20  # the mean length of a stretch at a walk
_FORWARD_WITHIN = 65.0  # degrees between the view and the way
_STRAFE_BEYOND = (60.0, 18.0)  # degrees, for the least and the most given to strafing
_STRAFE_WITHIN = 140.0
_KEEP_STRAFING = 0.6  # of the angle that began it
_PAUSE_TICKS = (6, 18)


class Mouse:
    """Turns that build up and die down, with a slow tremor."""

    def __init__(self, habits: Habits, random: Random) -> None:
        self._habits, self._random = habits, random
        self._turn = self._tremor = 0.0

    def turn(self, off: float) -> float:
        """The turn of this tick, when the wanted view is `off` degrees to the left."""
        self._tremor = _TREMOR_LAG * self._tremor + self._random.gauss(0.0, self._habits.tremor)
        wanted = self._habits.turn_gain * off + self._tremor if abs(off) > _DEAD_ZONE else 0.0
        self._turn = clipped(_HAND_LAG * self._turn + (1 - _HAND_LAG) * wanted, TOP_TURN)
        return round(self._turn / _MOUSE_STEP) * _MOUSE_STEP


class Keys:
    """Forward, left, right and walk. Whatever is pressed stays so for a few ticks."""

    def __init__(self, habits: Habits, random: Random) -> None:
        self._habits, self._random = habits, random
        least, most = _STRAFE_BEYOND
        self._strafe_beyond = least + (most - least) * habits.strafing
        self._pressed = (0.0, 0.0)
        self._walking = False
        self._hold = round(habits.reaction) + random.randint(*_HOLD_TICKS)

    def press(self, off: float) -> tuple[float, float]:
        """The forward and rightward push, when the way lies `off` degrees left of the view."""
        random, walking = self._random, self._habits.walking
        if random.random() < (1.0 if self._walking else walking / (1 - walking)) / _WALK_TICKS:
            self._walking = not self._walking
        self._hold -= 1
        if self._hold > 0:
            return self._pressed
        if random.random() < self._habits.pausing / TICK_RATE:
            self._pressed, self._hold = (0.0, 0.0), random.randint(*_PAUSE_TICKS)
        elif (wanted := self._wanted(off)) != self._pressed:
            self._pressed, self._hold = wanted, random.randint(*_HOLD_TICKS)
        return self._pressed

    def _wanted(self, off: float) -> tuple[float, float]:
        push = _WALK if self._walking else 1.0
        beyond = self._strafe_beyond * (_KEEP_STRAFING if self._pressed[1] * off < 0 else 1.0)
        forward = push if abs(off) < _FORWARD_WITHIN else 0.0
        strafe = (-push if off > 0 else push) if beyond < abs(off) < _STRAFE_WITHIN else 0.0
        return forward, strafe
