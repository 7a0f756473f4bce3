"""A ghost that plays on its own, as one player would."""

import math
from collections.abc import Mapping
from copy import deepcopy

import numpy as np

from playprint.decisions.encoding.encoder import Options, State, checked_action
from playprint.decisions.fitted import FittedDecisions
from playprint.decisions.live.auto import AutoMethod
from playprint.decisions.live.choice import Batch, History
from playprint.decisions.live.ghost import Sampler, levels_of
from playprint.errors import InputError


class Ghost:
    """Made by `DecisionModel.spawn`. It keeps its own history, and teaches the model nothing.

    It breaks out of loops at any temperature. Where the commonest action is to wait, it also
    keeps to its player's likelier moves, and waits somewhat less than they do.

    Use each from one thread at a time.
    """

    def __init__(
        self,
        fitted: FittedDecisions,
        player: str | None,
        mapped: Mapping[str, str],
        temperature: float,
        weights: Mapping[str, float] | None,
        rng: np.random.Generator,
    ) -> None:
        self._encoder, self._mapped = fitted.encoder, mapped
        method = fitted.method
        self._method = method.without_moods() if isinstance(method, AutoMethod) else method
        self._profile = deepcopy(fitted.method_profile(player))
        self._new_actions = fitted.new_actions(player)
        self._history = History.empty(len(fitted.encoder.features))
        self._sampler = Sampler(_checked_size("temperature", temperature), rng)
        self._weights = _checked_weights(weights)

    def act(
        self,
        state: State | None = None,
        options: Options | None = None,
        *,
        weights: Mapping[str, float] | None = None,
    ) -> str:
        """Choose an action, and take it that it is played.

        Args:
            state: A value, or None, for each of the model's features.
            options: The legal actions, or a mapping from each option's name to its features.
            weights: For this decision only, as for `spawn`. The two multiply.

        Returns:
            The name of one of the options.

        Raises:
            InputError: A feature is missing or malformed, or every option is forbidden.

        Example:
            >>> import playprint as pp, polars as pl
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> pp.DecisionModel().fit(hands).spawn(player="ann").act(weights={"fold": 0})
            'call'
        """
        names, choice = self._encoder.choice(state, options, self._mapped, self._new_actions)
        further = _checked_weights(weights)
        factors = np.array(
            [self._weights.get(name, 1.0) * further.get(name, 1.0) for name in names]
        )
        if not factors.any():
            raise InputError("every legal action has the weight 0, so none can be chosen")
        batch = Batch.of(choice, self._history)
        log_odds = self._method.predict(self._profile, batch)
        levels = levels_of(self._method, batch, log_odds)
        chosen = self._sampler.draw(batch, levels, log_odds, factors)
        self._history = self._history.after(choice, chosen)
        return names[chosen]


def _checked_size(name: str, value: object) -> float:
    if not isinstance(value, int | float | np.number) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is {value!r}, not a number from 0 up")
    return float(value)


def _checked_weights(weights: object) -> dict[str, float]:
    if not isinstance(weights, Mapping | None):
        raise InputError(f'weights is {weights!r}, not a mapping such as {{"fold": 0.5}}')
    pairs = weights.items() if weights else ()
    return {checked_action(name): _checked_size(f"the weight of {name}", w) for name, w in pairs}
