"""Choosing a vehicle's inputs for a move, and getting it going again when it is stuck."""

import cmath
import math

from playprint.angles import wrap_radians
from playprint.bots.live.body import Body, MotionScales, Move
from playprint.bots.live.inputs import InputModel
from playprint.bots.live.racing_lines import RacingLines

_ROLLING_SPEED = 0.03  # of the cruising speed; a slower step says nothing of the course
_DRIVING_SPEED = 0.3  # below this share of it, yaw is a better guide than the last step
_PEDAL_SECONDS = 0.25  # to make up a difference in speed

_MAX_KEY_SETTINGS = 9  # steering with more is a wheel or a stick
_TAP_SECONDS = 0.08  # about the shortest press of a finger

_GAIN_SECONDS = 6.0  # the memory of the steering's measured gain
_GAIN_PRIOR = 0.1  # the recorded gain counts as much as steering held at this share of full lock
_GAIN_RANGE = 3.0  # the measured gain stays within this factor of the recorded one
_BLOW_LOCKS = 1.5  # a turn that is off by more than so many times full lock is a collision

_DRIFT_SLACK = 0.3  # of full lock; a drift ends if it turns so much more than is wanted
_DRIFT_ENTRY = 0.2  # of full lock; the least steering that gives a drift its side
_DRIFT_PACE = 1.05  # no drift is begun above this multiple of the wanted speed, unless it is needed

_STUCK_SECONDS = 1.5  # a vehicle is stuck if in this time
_STUCK_SPEED = 0.06  # it gets no further than at this share of the cruising speed
_ESCAPE_SECONDS = 1.2  # how long each try at getting free lasts
_FORWARD_TRY = 3  # every so many tries go forwards, as there may be no reverse, or a wall behind
_TRIES_BEFORE_BUTTONS = 3  # after so many in a row, other buttons are tried, such as a reset


class Driver:
    """Chooses one bot's inputs. Those that do not drive are pressed as in the move's row."""

    def __init__(
        self,
        model: InputModel,
        lines: RacingLines,
        scales: MotionScales,
        *,
        has_yaw: bool,
    ) -> None:
        vehicle = lines.vehicle
        self.model, self._vehicle, self._lines, self._scales = model, vehicle, lines, scales
        self._has_yaw, self._pursuit = has_yaw, vehicle.pursuit_ticks(scales.tick)
        self._lock = float(abs(vehicle.steering.effects).max())
        self._course, self._speed, self._side = 0.0, 0.0, 0
        self._steered = self._expected = self._products = self._squares = 0.0
        self._tap, self._tap_until, self._owed = 0, 0, 0.0
        self._drift_began, self._swing, self._swing_until = 0, 0.0, 0
        self._anchor, self._anchored_at, self._tries, self._escape_until = 0j, 0, 0, 0

    def press(self, body: Body, move: Move) -> list[int]:
        """The level of each input."""
        vehicle = self._vehicle
        levels: list[int] = self._lines.clips.inputs[move.row].tolist()
        self._observe(body, move)
        speed = vehicle.steered_speed(body.velocity)
        turn = move.turn
        if move.command:
            angle = wrap_radians(cmath.phase(move.command) - self._course)
            turn = move.curvature * speed + 2 * angle / self._pursuit
        effect = turn / (vehicle.gain(speed) * self._measured_gain())
        push = self._lines.push[move.row]
        push += (abs(move.command) - self._speed) / self._scales.ticks(_PEDAL_SECONDS)
        if self._is_escaping(body):
            effect, push = self._escape(effect, levels)
        self._steer(body, effect, move, levels)
        if vehicle.pedals:
            vehicle.pedals.apply(vehicle.pedals.nearest(push), levels)
        return levels

    def _observe(self, body: Body, move: Move) -> None:
        """Update the course and the speed, which is negative in reverse."""
        speed, before = abs(body.velocity), self._course
        share, course = speed / self._vehicle.cruise, cmath.phase(body.velocity)
        if self._has_yaw:
            before = body.heading
        elif body.teleported or speed > abs(self._speed) + self._vehicle.cruise:
            # A vehicle that is put back on the track is set along it.
            before, share = cmath.phase(move.command), 0.0
        # Without yaw, only a vehicle that has just been put in reverse is taken to go backwards.
        may_back = self._has_yaw or body.now < self._escape_until + self._pursuit * bool(
            self._tries
        )
        backing = may_back and math.cos(course - before) < 0
        if share > _DRIVING_SPEED and not backing and self._speed > 0:
            # The last step shows the course of half a tick ago.
            course += self._expected / 2
            self._measure_gain(wrap_radians(course - self._course) / body.passed, speed)
            self._course = course
        elif self._has_yaw or share < _ROLLING_SPEED:
            self._course = before
        else:
            self._course = course + math.pi * backing
        self._speed = -speed if backing else speed

    def _measure_gain(self, turn: float, speed: float) -> None:
        """Least squares with forgetting, of the turns that were made on the expected ones."""
        gain = self._vehicle.gain(speed)
        self._expected += (gain * self._steered - self._expected) / (self._vehicle.delay + 1)
        if not self._side and abs(turn - self._expected) < _BLOW_LOCKS * gain * self._lock:
            rate = 1 / self._scales.ticks(_GAIN_SECONDS)
            self._products += rate * (turn * self._expected - self._products)
            self._squares += rate * (self._expected**2 - self._squares)

    def _measured_gain(self) -> float:
        prior = (_GAIN_PRIOR * self._lock) ** 2
        gain = (self._products + prior) / (self._squares + prior)
        return min(max(gain, 1 / _GAIN_RANGE), _GAIN_RANGE)

    def _steer(self, body: Body, effect: float, move: Move, levels: list[int]) -> None:
        steering, drift = self._vehicle.steering, self._vehicle.drift
        scale, pull = 1.0, 0.0
        if drift:
            side = self._drift_side(effect, move, drift.pull - drift.scale * self._lock)
            if side and not self._side:
                self._drift_began = body.now
                effect = side * max(
                    side * effect, drift.pull + drift.scale * _DRIFT_ENTRY * self._lock
                )
            elif self._side and not side:
                self._swing = drift.carry * self._steered
                self._swing_until = body.now + min(drift.carry_ticks, body.now - self._drift_began)
            self._side, levels[drift.column] = side, abs(side)
            if side:
                scale, pull = drift.scale, side * drift.pull
            if body.now < self._swing_until:
                pull += self._swing
        setting = self._tapped((effect - pull) / scale, body)
        steering.apply(setting, levels)
        self._steered = pull + scale * float(steering.effects[setting])

    def _tapped(self, effect: float, body: Body) -> int:
        """The nearest setting. Keys are tapped, so that on average they give what lies between."""
        steering = self._vehicle.steering
        if len(steering.effects) > _MAX_KEY_SETTINGS:
            return steering.nearest(effect)
        ticks = self._scales.ticks(_TAP_SECONDS)
        effect = min(max(effect, steering.effects[0]), steering.effects[-1])
        if body.now >= self._tap_until:
            self._tap, self._tap_until = steering.nearest(effect + self._owed), body.now + ticks
        self._owed += (effect - steering.effects[self._tap]) / ticks
        return self._tap

    def _drift_side(self, effect: float, move: Move, widest: float) -> int:
        """The recorded driver's, as long as the drift can turn as little as is wanted."""
        # The vehicle is somewhere past its row, and a late release misses the bend.
        side = int(self._lines.drift[self._lines.clips.ahead(move.row, 1)])
        if self._speed < _DRIVING_SPEED * self._vehicle.cruise or side == -self._side:
            return 0
        if self._side:
            return side if side * effect > widest - _DRIFT_SLACK * self._lock else 0
        wanted = self._speed < _DRIFT_PACE * abs(move.command) or abs(effect) > self._lock
        return side if wanted and side * effect > widest else 0

    def _is_escaping(self, body: Body) -> bool:
        patience = self._scales.ticks(_STUCK_SECONDS)
        if body.teleported:
            self._escape_until = 0
        if body.now < self._escape_until:
            self._anchor, self._anchored_at = body.place, body.now
        elif abs(body.place - self._anchor) > _STUCK_SPEED * self._vehicle.cruise * patience:
            self._anchor, self._anchored_at = body.place, body.now
            if self._speed > _DRIVING_SPEED * self._vehicle.cruise:
                self._tries = 0
        elif body.now - self._anchored_at > patience:
            self._tries += 1
            self._escape_until = body.now + self._scales.ticks(_ESCAPE_SECONDS)
        return body.now < self._escape_until

    def _escape(self, effect: float, levels: list[int]) -> tuple[float, float]:
        """The turn and the push of a try: reverse on opposite lock, or else full power on it."""
        bounds = self.model.bounds
        if self._tries > _TRIES_BEFORE_BUTTONS:
            # The controls are set afterwards, so this changes only the other inputs.
            for column, level in enumerate(levels):
                levels[column] = (level + 1) % int(bounds[column + 1] - bounds[column])
        return math.copysign(self._lock, -effect), self._vehicle.cruise * (
            -1 if self._tries % _FORWARD_TRY else 1
        )
