"""Which opponent a bot attends to: noticing them, picking one, and going after one who is lost."""

import cmath
import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from playprint.angles import wrap_radians
from playprint.bots.live.body import Body, MotionScales
from playprint.bots.live.combat import (
    FIELD_OF_VIEW,
    MEMORY_SECONDS,
    CombatModel,
    Skill,
    target_features,
)
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.live.route import Target

CHASE_SECONDS = 3.0  # a chase is given up after this long
_CHASE_CELLS = 3.0  # or this near to where the opponent was last seen
_DELAY_SPREAD = 0.3  # of the logarithm; people's reaction times are about log-normal
PICK_SECONDS = 0.2  # between choices among several opponents

Others = Mapping[Hashable, tuple[complex, float]]
"""The place and the height of each opponent in sight."""


@dataclass(slots=True)
class Contact:
    """An opponent as last seen. Times are the body's ticks, and `bearing_rate` is by the tick."""

    place: complex
    height: float
    first_seen: int
    last_seen: int
    noticed_at: float = math.inf
    bearing: float = 0.0
    bearing_rate: float = 0.0


class Attention:
    def __init__(
        self,
        model: CombatModel,
        skill: Skill,
        nav: NavGraph,
        scales: MotionScales,
        rng: np.random.Generator,
    ) -> None:
        self._model, self._nav, self._scales, self._rng = model, nav, scales, rng
        self._delay = skill.delay * model.delay / scales.tick
        self._turn_round = model.turn_round * scales.tick / skill.delay
        self._contacts: dict[Hashable, Contact] = {}
        self._opponent: Contact | None = None
        self._chase: Target | None = None
        self._pick_at = self._chase_until = 0

    def opponent(self, body: Body, others: Others) -> Contact | None:
        """Take in who is in sight, and say whom to fight."""
        if body.teleported:
            self._contacts, self._opponent, self._chase = {}, None, None
        self._update(body, others)
        present = self._opponent
        ready = [c for c in self._contacts.values() if c.noticed_at <= c.last_seen == body.now]
        if ready and (not present or present.last_seen < body.now or body.now >= self._pick_at):
            self._opponent, self._chase = self._pick(body, ready), None
            self._pick_at = body.now + self._scales.ticks(PICK_SECONDS)
        elif present and self._is_forgotten(present, body):
            self._opponent = None
            if self._rng.random() < self._model.chase:
                self._begin_chase(body, present)
        return self._opponent

    def chase(self, body: Body) -> Target | None:
        """Where the opponent was last seen, while the bot is after them."""
        if self._chase:
            near = abs(self._chase.places[0] - body.place) < _CHASE_CELLS * self._nav.cell
            self._chase = None if near or body.now > self._chase_until else self._chase
        return self._chase

    def _update(self, body: Body, others: Others) -> None:
        contacts = {k: c for k, c in self._contacts.items() if not self._is_forgotten(c, body)}
        for key, (place, height) in others.items():
            contact = contacts.setdefault(key, Contact(place, height, body.now, body.now))
            leapt = body.now - contact.last_seen > body.passed
            if leapt:
                contact.bearing = math.nan
            contact.place, contact.height, contact.last_seen = place, height, body.now
        for contact in contacts.values():
            bearing = cmath.phase(contact.place - body.place)
            known = contact.first_seen < body.now and not math.isnan(contact.bearing)
            change = wrap_radians(bearing - contact.bearing) if known else 0.0
            contact.bearing, contact.bearing_rate = bearing, change / body.passed
            if contact.noticed_at == math.inf and self._notices(body, contact):
                spread = math.exp(_DELAY_SPREAD * self._rng.normal())
                contact.noticed_at = body.now + round(self._delay * spread)
        self._contacts = contacts

    def _notices(self, body: Body, contact: Contact) -> bool:
        in_view = abs(wrap_radians(contact.bearing - body.heading)) < FIELD_OF_VIEW
        return in_view or self._rng.random() < self._turn_round * body.passed

    def _is_forgotten(self, contact: Contact, body: Body) -> bool:
        return body.now - contact.last_seen > self._scales.ticks(MEMORY_SECONDS)

    def _pick(self, body: Body, ready: list[Contact]) -> Contact:
        if len(ready) == 1:
            return ready[0]
        features = target_features(
            np.array([wrap_radians(each.bearing - body.heading) for each in ready]),
            np.array([max(abs(each.place - body.place), self._nav.cell) for each in ready]),
            np.array([each is self._opponent for each in ready]),
        )
        return ready[int((features @ self._model.preference).argmax())]

    def _begin_chase(self, body: Body, lost: Contact) -> None:
        nav = self._nav
        row = nav.rows[nav.bounds[nav.nearest(lost.place, lost.height)]]
        self._chase = Target(np.array([lost.place]), np.array([row]))
        self._chase_until = body.now + self._scales.ticks(CHASE_SECONDS)
