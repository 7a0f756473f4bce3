"""The public class of decisions, which checks its input and calls the fitted model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Self, Unpack

import numpy as np
import polars as pl

from playprint.arguments import checked_choice, checked_seed
from playprint.core.contents import Contents
from playprint.core.library import lib, seed_of
from playprint.decisions.analysis.identification import best_matches
from playprint.decisions.analysis.predictions import log_odds_of, probability_table
from playprint.decisions.analysis.styles import player_types, styles
from playprint.decisions.analysis.vectors import episode_vectors, player_vectors
from playprint.decisions.encoding.decisions import Decisions
from playprint.decisions.encoding.encoder import Options, State, checked_action
from playprint.decisions.fitted import FittedDecisions
from playprint.decisions.session import Ghost, Playing
from playprint.decisions.training.checks import warn_of_leakage
from playprint.decisions.training.encoder import fit_encoder
from playprint.decisions.training.pipeline import METHODS, fit_decisions
from playprint.errors import InputError, warn
from playprint.messages import count_of, listing, shown
from playprint.model import Model, Origin, checked_players
from playprint.single_calls import as_category
from playprint.tables import RoleOptions, Source, Table, read_decisions


class DecisionModel(Model[FittedDecisions]):
    """Predicts which option a given player would choose, and plays as they would.

    Args:
        method: "auto", or "clusters", from Bindewald, Peterson and Miller, "Clustering-Based
            Real-Time Player Modeling", with actions as the responses.
        seed: The same seed and input give the same model.

    Raises:
        InputError: A value is not allowed.

    Example:
        >>> hands = pl.DataFrame({"player": "ann", "pot": [10, 900] * 20})
        >>> hands = hands.with_columns(action=pl.Series(["call", "fold"] * 20))
        >>> odds = DecisionModel().fit(hands).predict_one(player="ann", state={"pot": 10})
        >>> max(odds, key=odds.get)
        'call'
    """

    kind = "decisions"
    _layout = FittedDecisions

    def __init__(self, *, method: str = "auto", seed: int = 0) -> None:
        super().__init__(seed)
        self.method = checked_choice("method", method, METHODS)
        self._spawned = 0
        self._live: Playing | None = None

    def fit(self, decisions: Source, **roles: Unpack[RoleOptions]) -> Self:
        """Learn the population and each player. Whatever was learned before is replaced.

        Args:
            decisions: Files or a frame, in either form of `read_decisions`. Further columns are
                features, and must be known before the decision is made.
            **roles: How to read the table, such as `columns={"action": "move"}`. The model
                remembers them. `playprint.tables.RoleOptions` has all.

        Returns:
            The model itself.

        Raises:
            InputError: The table cannot be read, lacks a column, or has no usable decision.

        Example:
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> DecisionModel().fit(hands).actions
            ['call', 'fold']
        """
        table = read_decisions(decisions, **roles)
        encoder = fit_encoder(table)
        usable = encoder.decisions(table, {}, to_learn=True)
        warn_of_leakage(encoder, usable, table.source)
        origin = Origin.of(table)
        del table  # It takes more memory than all that follows.
        self._adopt(fit_decisions(self.method, encoder, usable, self.seed), origin)
        self._spawned = 0
        return self

    def update(self, decisions: Source, **roles: Unpack[RoleOptions]) -> Self:
        """Do `learn_one` for each decision of a table, in order of play.

        Args:
            decisions: As for `fit`. Decisions that the model has already learned count again.
            **roles: How to read the table, where that differs from training.

        Returns:
            The model itself.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, lacks a column, or has no usable decision.

        Example:
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> DecisionModel().fit(hands).update(hands.with_columns(player=pl.lit("bob"))).players
            ['ann', 'bob']
        """
        fitted, table = self._fitted, read_decisions(decisions, roles=self._roles, **roles)
        usable = self._decisions(table, to_learn=True)
        with self._lock:
            fitted.learn_all(usable)
        return self

    def predict(self, decisions: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Give the probability of each option of each decision in a table. Nothing is learned.

        Args:
            decisions: As for `fit`. `action` or `chosen` may be missing or empty; where it is
                there, it joins the history of the episode's later decisions.
            **roles: How to read the table, where that differs from training.

        Returns:
            A row for each legal option: the keys, `t` (or without it `row`, which counts the
            table's decisions from 1), `action` and `probability`.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, or lacks a column.

        Example:
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> DecisionModel().fit(hands).predict(hands.head(1)).columns
            ['player', 'row', 'action', 'probability']
        """
        fitted, table = self._fitted, read_decisions(decisions, roles=self._roles, **roles)
        asked = self._decisions(table, to_learn=False)
        with self._lock:
            return probability_table(table, asked, log_odds_of(fitted, asked))

    def predict_one(
        self,
        *,
        player: str | None = None,
        episode: str | None = None,
        state: State | None = None,
        options: Options | None = None,
    ) -> dict[str, float]:
        """Give the probability of each option. It changes nothing, and any thread may call it.

        Args:
            player: Who decides. An unknown player, or None, gets the population's answer.
            episode: The game that the decision is in, whose history `learn_one` has kept.
            state: A value, or None, for each of `summary()["features"]`.
            options: The legal actions, by default all; or for a model of options, a mapping from
                each one's name to its `summary()["option_features"]`.

        Returns:
            Each option's name with its probability.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: A feature is missing or malformed, or there is no option.

        Example:
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> DecisionModel().fit(hands).predict_one(player="ann", options=["call"])
            {'call': 1.0}
        """
        fitted, encoder, calls, history = self._playing
        name = None if player is None else as_category(player)
        names, choice = encoder.choice(state, options, fitted.new_actions(name))
        with self._lock:
            if name in fitted.profiles:
                history = fitted.profiles[name].episodes.get(_episode(episode), history)
            odds = calls.predict(fitted.method_profile(name), history, choice)
        return dict(zip(names, odds, strict=False))

    def learn_one(
        self,
        *,
        player: str,
        action: str,
        episode: str | None = None,
        state: State | None = None,
        options: Options | None = None,
    ) -> None:
        """Learn one decision of a known or a new player, and add it to its episode's history.

        Args:
            player: Who decided.
            action: The name of the option that they took.
            episode: The game that the decision is in. A player's 16 latest are remembered.
            state: As for `predict_one`.
            options: As for `predict_one`.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The player has no name, a feature is missing or malformed, or the action
                is not among the options. Nothing has been learned then.

        Example:
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> model = DecisionModel().fit(hands)
            >>> model.learn_one(player="bob", episode="g7", action="fold")
            >>> model.players
            ['ann', 'bob']
        """
        self._prepare_learning(player, episode, state, action, options)()

    def spawn(
        self,
        *,
        player: str | None = None,
        temperature: float = 1.0,
        weights: Mapping[str, float] | None = None,
        seed: int | None = None,
    ) -> Ghost:
        """Make a ghost for one episode. A model can drive any number of them at once.

        Args:
            player: Whom to play like, as they are known now. None is the population.
            temperature: 1 varies as the player does, less keeps to their favourites, and 0 takes
                the likeliest option, until the ghost is caught in a loop.
            weights: A factor on the odds of each action named. 0 forbids it.
            seed: Fixes the ghost's draws. Without it, each gets the next of the model's series.

        Returns:
            The ghost, whose `act` chooses.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The temperature or a weight is not a number from 0 up.

        Example:
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> DecisionModel().fit(hands).spawn(player="ann", weights={"call": 0}).act()
            'fold'
        """
        playing, name = self._playing, None if player is None else as_category(player)
        with self._lock:
            if name is not None and name not in playing.fitted.profiles:
                warn(f"there is no player {shown(name)}, so the ghost plays as people in general")
            if seed is None:
                self._spawned += 1
                seed = seed_of(np.random.default_rng([self.seed, self._spawned]))
            return Ghost(playing, name, temperature, weights, checked_seed(seed))

    def forget(self, player: str) -> None:
        """Drop a player's profile, so that they get the population's answer.

        What they added to the population in `fit` stays; to remove that, fit again without them.

        Args:
            player: Whom to forget. An unknown name changes nothing.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> model = DecisionModel().fit(pl.DataFrame({"player": "ann", "action": ["call"]}))
            >>> model.forget("ann")
            >>> model.players
            []
        """
        with self._lock:
            self._fitted.profiles.pop(as_category(player), None)

    def identify(self, decisions: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Find the known player who best matches each episode's decisions.

        Args:
            decisions: As for `fit`. Without an `episode` column, all are one episode. A `player`
                column only keeps episodes apart, and comes back as `recorded_player`.
            **roles: How to read the table, where that differs from training.

        Returns:
            A row an episode: episode, player, probability (among the known players) and decisions.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table has no usable decision, or the model has no players left.

        Example:
            >>> hands = pl.DataFrame({"player": ["ann", "bob"] * 9, "action": ["call", "fold"] * 9})
            >>> DecisionModel().fit(hands).identify(hands.head(1).drop("player")).columns
            ['episode', 'player', 'probability', 'decisions']
        """
        fitted, table = self._fitted, read_decisions(decisions, roles=self._roles, **roles)
        if not fitted.profiles:
            raise InputError("the model has forgotten all its players, so it can name none")
        with self._lock:
            return best_matches(fitted, table)

    def styles(self) -> pl.DataFrame:
        """Say in plain words how each player differs from the rest, and of which type they are.

        Returns:
            A row a player: player, decisions, type and description.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> DecisionModel().fit(hands).styles().columns
            ['player', 'decisions', 'type', 'description']
        """
        with self._lock:
            return styles(self._fitted)

    def types(self) -> pl.DataFrame:
        """Group the players into types that decide alike.

        Returns:
            A row a type, the commonest first: type, players (how many) and description.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> hands = pl.DataFrame({"player": "ann", "action": ["call", "fold"] * 9})
            >>> DecisionModel().fit(hands).types().columns
            ['type', 'players', 'description']
        """
        with self._lock:
            return player_types(self._fitted)

    def vectors(
        self, decisions: Source | None = None, **roles: Unpack[RoleOptions]
    ) -> pl.DataFrame:
        """Give the model's players, or a table's episodes, as vectors to cluster or to plot.

        A column is a trait, such as "chooses raise when hand is weak". Its value says how much
        more the player shows it than the population does, in standard deviations of one decision,
        and counts less in a rare situation. For "clusters", only the direction is kept: the length
        nears 1 with more decisions. Few decisions stay near zero. Euclidean distance needs no
        further scaling. Vectors of two fits cannot be compared.

        Args:
            decisions: As for `fit`, of any players. Nothing is learned. By default, the model's
                own.
            **roles: How to read the table, where that differs from training.

        Returns:
            A row a player: player, then the traits. For a table, a row for each value of those of
            player and episode that it has. With neither, all is the episode "all".

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, lacks a column, or has no usable decision.

        Example:
            >>> hands = pl.DataFrame({"player": ["ann", "bob"] * 9, "action": ["call", "fold"] * 9})
            >>> DecisionModel().fit(hands).vectors().columns[:3]
            ['player', 'chooses call', 'chooses fold']
        """
        if decisions is None:
            with self._lock:
                return player_vectors(self._fitted)
        return episode_vectors(self._fitted, read_decisions(decisions, roles=self._roles, **roles))

    @property
    def players(self) -> list[str]:
        """The players whom the model has learned from, in the order in which they were met."""
        return list(self._fitted.profiles)

    @property
    def actions(self) -> list[str]:
        """The actions of the training table, the commonest first."""
        return list(self._fitted.encoder.actions)

    def summary(self) -> dict[str, Any]:
        """Say what the model holds.

        Returns:
            Plain JSON values: kind, method, seed, time_unit and columns; the form, "choices" or
            "options"; the numbers of players, decisions and actions; and the names of the state's
            features and of the option_features.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> model = DecisionModel().fit(pl.DataFrame({"player": "ann", "action": ["call"]}))
            >>> model.summary()["form"]
            'choices'
        """
        with self._lock:
            encoder, profiles = self._fitted.encoder, self._fitted.profiles
            names = [column.name for column in encoder.features]
            return {
                **self._summary(),
                "form": "options" if encoder.options else "choices",
                "players": len(profiles),
                "decisions": sum(profile.decisions for profile in profiles.values()),
                "actions": len(encoder.actions),
                "features": [name for name in names if name not in encoder.per_option],
                "option_features": list(encoder.per_option),
            }

    def _settings(self) -> dict[str, Any]:
        return {"method": self.method, "seed": self.seed}

    def _adopt(self, fitted: FittedDecisions, origin: Origin) -> None:
        playing = Playing.of(fitted, origin.roles.columns)
        with self._lock:
            super()._adopt(fitted, origin)
            self._live = playing

    @property
    def _playing(self) -> Playing:
        # Before a fit, asking for what was fitted raises the error.
        return self._live or Playing.of(self._fitted, self._roles.columns)

    def _pack_contents(self, players: list[str]) -> Contents:
        fitted, contents = self._fitted, self._fitted.contents()
        habits = [
            fitted.profiles[name].method for name in checked_players(players, fitted.profiles)
        ]
        names = {**contents.names, lib.PP_PLAYERS: players}
        return replace(contents, names=names, profiles=habits, notice=_notice(len(players)))

    def _decisions(self, table: Table, *, to_learn: bool) -> Decisions:
        """A table's decisions, whose episodes go on from where their profiles have them."""
        players = table.frame["player"].unique().to_list() if "player" in table.keys else []
        with self._lock:
            earlier, further = self._fitted.histories(players), self._fitted.further(players)
        return self._fitted.encoder.decisions(table, earlier, to_learn=to_learn, further=further)

    def _prepare_learning(
        self,
        player: str,
        episode: str | None,
        state: State | None,
        action: str,
        options: Options | None,
    ) -> Callable[[], None]:
        """Check one decision. The function that is returned learns it."""
        (fitted, encoder, calls, _), taken = self._playing, checked_action(action)
        if player is None or not (name := as_category(player)):
            raise InputError(f"player is {player!r}; a decision is learned as some player's")
        further = fitted.new_actions(name)
        further += () if taken in fitted.encoder.ids else (taken,)
        names, choice = encoder.choice(state, options, further)
        if taken not in names:
            raise InputError(f"action is {shown(taken)}, but the options are {listing(names)}")

        def learn() -> None:
            with self._lock:
                fitted.learn(calls, name, _episode(episode), choice, names.index(taken), taken)

        return learn


def with_fitted(model: DecisionModel, fitted: FittedDecisions, origin: Origin) -> DecisionModel:
    """Give a model what an evaluation has fitted on a part of a table."""
    model._adopt(fitted, origin)
    return model


def _notice(players: int) -> str:
    named = (
        f"It has the name and the habits of {count_of(players, 'player')}: how much more or less "
        "often than others they took each option, summed by situation."
        if players
        else "It has no player's profile."
    )
    return (
        "This pack holds no recorded decision or episode. Its networks and the bins of its "
        "features were fitted to the decisions of all players, and it spells the actions and the "
        f"values of text features as the table did. {named}"
    )


def _episode(episode: object) -> str:
    return "" if episode is None else as_category(episode)
