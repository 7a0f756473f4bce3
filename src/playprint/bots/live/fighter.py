"""A bot in a fight does what somebody did in a like one, corrected for its own opponent."""

import cmath
import math

import numpy as np

from playprint.angles import wrap_radians
from playprint.bots.live.attention import Attention, Contact
from playprint.bots.live.body import Body, MotionScales, Move
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.combat import MapFights, Skill
from playprint.bots.live.fight_matching import fight_mismatch, situation
from playprint.bots.live.nav_graph import NavGraph
from playprint.kernels import Ints

_SEARCH_SECONDS = 0.15  # between searches for a better moment
_CANDIDATES = 1500  # the most that a search looks at, so that more data costs no time
_CONTINUE_BONUS = 8.0  # in units of mismatch, so that the bot does not flit between fights
_OTHER_PLAYER_COST = 6.0  # keeps the bot to its player's style
_MOST_GAIN = 0.6  # a tracker with more would ring
_FASTEST_BEARING = 2.0  # in fast turns; an opponent who passes closer cannot be followed
_DEAD_ZONE = math.radians(10)  # of error, for which a hand at rest stays at rest
_WOBBLE_SECONDS = 1.0  # the time constant of a poor player's drift
_BURST_SECONDS = 1.0  # shots at nobody are kept or left out in stretches of this length


class Fighter:
    """`player` is the place of the one whose style to keep to among the model's, if any."""

    def __init__(
        self,
        fights: MapFights,
        clips: ClipIndex,
        nav: NavGraph,
        scales: MotionScales,
        player: int | None,
        skill: Skill,
        rng: np.random.Generator,
    ) -> None:
        self._model, self._fights, self._engaged = model, index, _ = fights
        self._clips, self._nav, self._scales = clips, nav, scales
        self._player, self._skill, self._rng = player, skill, rng
        self.attention = Attention(model, skill, nav, scales, rng)
        self._own = np.flatnonzero(index.player == player)
        self._gain = min(model.gain * skill.gain, _MOST_GAIN)
        self._lead = model.lead + skill.lead * (1 - model.lead if skill.lead > 0 else model.lead)
        self._opponent: Contact | None = None
        self._row: int | None = None
        self._search_at = self._burst_until = 0
        self._correction = self._wobble = 0.0
        self._was_firing = self._fires_at_nobody = False

    def move(self, body: Body, opponent: Contact) -> Move:
        fights, way = self._fights, opponent.place - body.place
        angle = wrap_radians(opponent.bearing - body.heading) + self._wobbled()
        elevation = math.degrees(math.atan2(opponent.height - body.height, abs(way)))
        pitch_error = body.pitch_to(self._model.pitch_sign * elevation)
        row = self._followed(body, opponent, angle, pitch_error)
        tilt = self._gain * (pitch_error - self._skill.error * fights.pitch_error[row])
        self._was_firing = self._fires(fights.inputs[row])
        return Move(
            command=complex(fights.command[row]) * cmath.rect(1, opponent.bearing),
            turn=self._turn(row, angle, opponent.bearing_rate),
            row=0,
            climb=fights.climb[row],
            pitch_change=self._skill.error * fights.pitch_change[row] + tilt,
            inputs=fights.inputs[row],
        )

    def at_peace(self, body: Body, move: Move) -> Move:
        """A move with nobody to fight. What its recorded player shot at is not there now."""
        self._opponent, inputs = None, self._clips.inputs[move.row]
        if body.now >= self._burst_until:
            self._burst_until = body.now + self._scales.ticks(_BURST_SECONDS)
            self._fires_at_nobody = self._rng.random() < self._skill.stray_fire
        if self._fires(inputs) and (self._engaged[move.row] or not self._fires_at_nobody):
            move.inputs = inputs = inputs.copy()
            inputs[self._model.trigger] = self._model.rest
        self._was_firing = self._fires(inputs)
        return move

    def _fires(self, inputs: np.ndarray) -> bool:
        return self._model.trigger >= 0 and bool(inputs[self._model.trigger] != self._model.rest)

    def _turn(self, row: int, angle: float, bearing_rate: float) -> float:
        """The recorded turn, and what people's tracker adds for the difference in situation."""
        fights, error, limit = self._fights, self._skill.error, self._scales.fast_turn
        gap = wrap_radians(angle - error * float(fights.angle[row]))
        drift = bearing_rate - error * float(fights.bearing_rate[row])
        drift = max(-_FASTEST_BEARING * limit, min(_FASTEST_BEARING * limit, drift))
        wanted = self._gain * gap + self._lead * drift
        self._correction += (1 - self._model.smoothing) * (wanted - self._correction)
        if not fights.turn[row] and abs(gap) < error * _DEAD_ZONE:
            return 0.0
        return error * float(fights.turn[row]) + self._correction

    def _wobbled(self) -> float:
        if self._skill.wobble:
            fading = 1 / self._scales.ticks(_WOBBLE_SECONDS)
            self._wobble += math.sqrt(2 * fading) * self._rng.normal() - fading * self._wobble
        return self._skill.wobble * self._wobble

    def _followed(self, body: Body, opponent: Contact, angle: float, pitch_error: float) -> int:
        if opponent is not self._opponent:
            self._opponent, self._row, self._correction = opponent, None, 0.0
        if self._row is not None:
            ended = self._row + body.passed > self._fights.last[self._row]
            self._row = None if ended else self._row + body.passed
        if self._row is None or body.now >= self._search_at:
            self._search_at = body.now + self._scales.ticks(_SEARCH_SECONDS)
            self._row = self._search(body, opponent, angle, pitch_error)
        return self._row

    def _search(self, body: Body, opponent: Contact, angle: float, pitch_error: float) -> int:
        fights, rows = self._fights, self._candidates()
        # A better player's small error stands where a larger one of the recorded people's did.
        widening = 1 / math.sqrt(self._skill.error)
        features = situation(
            self._scales,
            angle=angle * widening,
            distance=abs(opponent.place - body.place),
            pitch_error=pitch_error * widening,
            bearing_rate=opponent.bearing_rate,
            turning=body.turning,
            velocity=body.velocity * cmath.rect(1, -opponent.bearing),
            is_unseen=opponent.last_seen < body.now,
            was_firing=self._was_firing,
            age=body.now - opponent.first_seen,
        )
        here = (self._clips, self._nav, self._scales, body, opponent.bearing)
        costs = fight_mismatch(fights, *here, features, rows)
        costs -= self._skill.quality * fights.quality[rows] + self._rng.gumbel(size=len(rows))
        if len(self._own):
            costs += _OTHER_PLAYER_COST * (fights.player[rows] != self._player)
        if self._row is not None:
            costs[-1] -= _CONTINUE_BONUS
        return int(rows[costs.argmin()])

    def _candidates(self) -> Ints:
        """Evenly spread rows of everyone's and of the player's own, and last the present one."""
        spread = (np.arange(_CANDIDATES) + self._rng.random()) / _CANDIDATES
        parts = [(spread * len(self._fights.last)).astype(np.int64)]
        if len(self._own):
            parts.append(self._own[(spread * len(self._own)).astype(np.int64)])
        if self._row is not None:
            parts.append(np.array([self._row]))
        return np.concatenate(parts)
