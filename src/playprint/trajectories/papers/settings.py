"""The settings of the two papers' methods."""

import math
from collections.abc import Mapping
from dataclasses import fields
from numbers import Integral, Real
from typing import Any

from playprint.errors import InputError
from playprint.storage.layout import storable, stored

_WHOLE = ("state_clusters", "response_clusters", "min_players", "k", "database_size")


@storable(kw_only=True)
class PaperSettings:
    """Settings for the methods `clusters` and `neighbours`. None means: derive it from the data.

    Attributes:
        state_clusters: How many clusters of states (the papers: 500 for 63,030 strokes).
        response_clusters: The same, of responses.
        prune_share: The share of clusters, smallest first, whose strokes are left out.
        min_players: A state cluster that fewer players have met is left out.
        k: How many strokes are combined into an answer.
        zone_falloff: How quickly an object's weight falls with its distance from the chord (eta).
        influence: `neighbours`: how much more the nearest strokes weigh; 0 weighs all alike.
        database_size: `neighbours`: the strokes in a player's database (the paper: 1,500).
        update_increment: `clusters`: how far one stroke moves a player's model, per trait (q).
        population_threshold: `clusters`: the size above which a state cluster has the first trait
            (the paper: 240).
        variance_threshold: `clusters`: the same for its variance (the paper: 17).
        utility_threshold: `clusters`: the same for its utility (the paper: 3).
    """

    state_clusters: int | None = stored("state_clusters", default=None)
    response_clusters: int | None = stored("response_clusters", default=None)
    prune_share: float = stored("prune_share", default=0.25)
    min_players: int | None = stored("min_players", default=None)
    k: int = stored("k", default=5)
    zone_falloff: float = stored("zone_falloff", default=1.0)
    influence: float = stored("influence", default=1.0)
    database_size: int | None = stored("database_size", default=None)
    update_increment: float = stored("update_increment", default=0.01)
    population_threshold: float | None = stored("population_threshold", default=None)
    variance_threshold: float | None = stored("variance_threshold", default=None)
    utility_threshold: float | None = stored("utility_threshold", default=None)

    @classmethod
    def of(cls, given: "PaperSettings | Mapping[str, Any] | None") -> "PaperSettings":
        """Take the settings as they are, or from a mapping of their names."""
        if isinstance(given, PaperSettings):
            return given
        known = [field.name for field in fields(cls)]
        if unknown := [str(name) for name in given or () if name not in known]:
            raise InputError(f"{', '.join(unknown)}: no such setting; there are {', '.join(known)}")
        return cls(**(given or {}))

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if value is None and field.default is None:
                continue
            if field.name in _WHOLE:
                if not isinstance(value, Integral) or int(value) < 1:
                    raise InputError(f"{field.name} is {value!r}, not a whole number above 0")
            elif not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise InputError(f"{field.name} is {value!r}, not a number of at least 0")
            object.__setattr__(self, field.name, (int if field.name in _WHOLE else float)(value))
        if self.prune_share >= 1:
            raise InputError(f"prune_share is {self.prune_share}, but must be below 1")
