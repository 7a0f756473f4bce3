"""The public activity model. It checks input, and calls the layers below."""

from numbers import Real
from typing import Any, Self, Unpack

import polars as pl

from playprint.activities.analysis.explanations import reasons
from playprint.activities.analysis.tables import (
    episode_keys,
    probability_table,
    signature_table,
    spans,
)
from playprint.activities.analysis.vectors import episode_vectors
from playprint.activities.encoding.contents import core_contents
from playprint.activities.fitted import METHODS, FittedActivities
from playprint.activities.format_1 import UPGRADES
from playprint.activities.live.discretizer import LEVELS
from playprint.activities.live.episodes import Episode
from playprint.activities.papers.allen import WINDOW
from playprint.activities.session import Watch
from playprint.activities.training.pipeline import fit_classifier, training_set, with_all_parts
from playprint.arguments import checked_choice
from playprint.core.contents import Contents, CoreModel
from playprint.errors import InputError, warn
from playprint.messages import listing
from playprint.model import Model, Origin
from playprint.progress import counted
from playprint.tables import RoleOptions, Source, Table, read_episodes


class ActivityModel(Model[FittedActivities]):
    """Recognises what a player is doing, and infers what cannot be seen, such as their goal.

    It learns from intervals or from series.

    Args:
        method: `auto`, or `cave`, the method of Kerr, Cohen and Adams, "Recognizing Players'
            Activities and Hidden State".
        seed: Fixes every random choice.
        window: Intervals fewer ticks apart than this are related.
        levels: How many levels a number is graded into: 3 or 5.

    Raises:
        InputError: A setting is not one of its allowed values.

    Example:
        >>> import playprint as pp
        >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
        >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
        >>> pp.ActivityModel().fit(log).predict(log.drop("label"))["label"].to_list()
        ['jump', 'fall']
    """

    kind = "activities"
    _layout = FittedActivities
    _from_format_1 = UPGRADES

    def __init__(
        self, *, method: str = "auto", seed: int = 0, window: float = WINDOW, levels: int = 5
    ) -> None:
        super().__init__(seed)
        self.method = checked_choice("method", method, METHODS)
        if not isinstance(window, Real) or not window >= 0:
            raise InputError(f"window is {window!r}, not a number of ticks from 0 up")
        if levels not in LEVELS:
            raise InputError(f"levels is {levels!r}; choose 3 or 5")
        # JSON has no infinity, and no episode is this long.
        self.window: float = min(float(window), 1e18)
        self.levels: int = int(levels)
        self._core: CoreModel | None = None

    def fit(
        self, episodes: Source, *, classifier_only: bool = False, **roles: Unpack[RoleOptions]
    ) -> Self:
        """Learn from labelled episodes, or from long recordings whose label changes.

        All training happens here, and replaces what the model knew.

        Args:
            episodes: Intervals or a series, with a column `label`: a frame, or files.
            classifier_only: Learn only what `predict`, `predict_proba` and `vectors` need, which
                is many times quicker. `explain`, `infer`, `segment`, `watch`, `signatures` and
                `pack` then refuse.
            **roles: How to read the columns, as for `read_episodes`.
                `hidden` names the state that `infer` is to learn.

        Returns:
            The model itself.

        Raises:
            InputError: The table cannot be read, has no labels or nothing observable, or is
                beyond a limit of size.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> pp.ActivityModel().fit(log, classifier_only=True).labels
            ['fall', 'jump']
        """
        if classifier_only not in (True, False):
            raise InputError(f"classifier_only is {classifier_only!r}, not True or False")
        table = read_episodes(episodes, **roles)
        data = training_set(table, self.method, self.levels, self.seed)
        if len(data.labels) == 1:
            warn(f"{table.source} has one label, so predict always gives it; add other activities")
        fitted = fit_classifier(data, self.method, self.window)
        if not classifier_only:
            try:
                fitted = with_all_parts(fitted, data)
            except InputError as error:
                # The other parts have limits of size that the classifier has not.
                warn(f"the model has only its classifier, so it can only predict: {error}")
        adopt(self, fitted, table)
        return self

    def predict(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Name the activity of each episode.

        Args:
            episodes: Intervals or a series, whichever the model learned from: a frame, or files.
            **roles: How to read the columns, as for `read_episodes`.
                By default, as in `fit`.

        Returns:
            One row an episode: its keys, the likeliest `label`, and its `probability`.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, is of the other kind, or lacks a channel.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> pp.ActivityModel().fit(log, classifier_only=True).predict(log)["label"].to_list()
            ['jump', 'fall']
        """
        fitted = self._fitted
        table, found = self._read(episodes, roles)
        probabilities = fitted.method.predict(found).probabilities
        labels = pl.Series(fitted.labels).gather(probabilities.argmax(axis=1))
        return episode_keys(table).with_columns(label=labels, probability=probabilities.max(axis=1))

    def predict_proba(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Give the probability of every activity for each episode. `predict` names the highest.

        Args:
            episodes: Intervals or a series, whichever the model learned from: a frame, or files.
            **roles: How to read the columns, as for `read_episodes`.
                By default, as in `fit`.

        Returns:
            One row an episode: its keys, and a column for each of `labels`, in that order, which
            sum to 1. A label that is also the name of one of these keys gets an underscore at its
            end, as in `player_`.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, is of the other kind, or lacks a channel.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> pp.ActivityModel().fit(log, classifier_only=True).predict_proba(log).columns
            ['episode', 'fall', 'jump']
        """
        fitted, (table, found) = self._fitted, self._read(episodes, roles)
        return probability_table(table, fitted.labels, fitted.method.predict(found).probabilities)

    def vectors(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Give episodes as vectors to cluster or to plot. Their labels are not read.

        For `auto` they are up to 60 principal components of the classifier's kernel. For `cave`
        they are the similarity to each label's signature, scaled to unit length. Euclidean distance
        needs no further scaling. Vectors of two fits cannot be compared.

        Args:
            episodes: Intervals or a series, whichever the model learned from: a frame, or files.
            **roles: How to read the columns, as for `read_episodes`.
                By default, as in `fit`.

        Returns:
            One row an episode: its keys, then `component_0` and so on, or for `cave` a column
            such as `similarity_jump` for each label.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, is of the other kind, or lacks a channel.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> pp.ActivityModel().fit(log, classifier_only=True).vectors(log).columns
            ['episode', 'component_0']
        """
        return episode_vectors(self._fitted, *self._read(episodes, roles))

    def explain(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Say what each episode shares with the signature of the label that it is given.

        Args:
            episodes: Intervals or a series, whichever the model learned from: a frame, or files.
            **roles: How to read the columns, as for `read_episodes`.
                By default, as in `fit`.

        Returns:
            Up to four rows an episode: its keys, `label`, `reason`, `start` and `end`.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, is of the other kind, or lacks a channel.
                Or the model was fitted with `classifier_only`.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> pp.ActivityModel().fit(log).explain(log)["reason"].to_list()
            ['up holds', 'down holds']
        """
        fitted, (table, found) = self._whole("explain"), self._read(episodes, roles)
        classes = fitted.method.predict(found).probabilities.argmax(axis=1)
        rows = [
            (episode.row, fitted.labels[label], *reason)
            for episode, label in zip(found, classes, strict=True)
            for reason in reasons(fitted, episode, label)
        ]
        return spans(table, fitted.encoder.tick, ["label", "reason"], rows)

    def infer(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Say when each hidden fluent held, judging by the observable ones alone.

        Args:
            episodes: Intervals or a series, whichever the model learned from: a frame, or files.
            **roles: How to read the columns, as for `read_episodes`.
                By default, as in `fit`.

        Returns:
            One row an interval: the episode's keys, `fluent`, `start` and `end`.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, is of the other kind, or lacks a channel.
                Or the model knows no hidden fluents, or was fitted with `classifier_only`.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> goals = log.with_columns(fluent="goal=" + pl.col("label"))
            >>> model = pp.ActivityModel().fit(pl.concat([log, goals]), hidden="goal")
            >>> model.infer(log)["fluent"].to_list()
            ['goal=jump', 'goal=fall']
        """
        fitted, (table, found) = self._whole("infer"), self._read(episodes, roles)
        if not fitted.encoder.hidden:
            raise InputError(
                "the model knows no hidden fluents; fit it with --hidden, or with a column hidden"
            )
        rows = [
            (episode.row, fitted.encoder.hidden[fluent], start, end)
            for episode, own in zip(found, fitted.infer(found), strict=True)
            for start, end, fluent in sorted(zip(own.start, own.end, own.fluent, strict=True))
        ]
        return spans(table, fitted.encoder.tick, ["fluent"], rows)

    def segment(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Cut long recordings into consecutive activities.

        Args:
            episodes: Intervals or a series, whichever the model learned from: a frame, or files.
            **roles: How to read the columns, as for `read_episodes`.
                By default, as in `fit`.

        Returns:
            One row an activity: the episode's keys, `label`, `start` and `end`. What is like no
            known activity has the label "none".

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, is of the other kind, or lacks a channel.
                Or the model was fitted with `classifier_only`.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> pp.ActivityModel().fit(log).segment(log).select("label", "start", "end").row(0)
            ('jump', 0, 9)
        """
        fitted, (table, found) = self._whole("segment"), self._read(episodes, roles)
        rows = [
            (episode.row, *activity)
            for episode in counted("Segmenting", found)
            for activity in fitted.segment(episode)
        ]
        return spans(table, fitted.encoder.tick, ["label"], rows)

    def watch(self) -> Watch:
        """Start to follow one player. A model can serve any number of watches at once.

        Returns:
            A `Watch` that has seen nothing yet.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The model was fitted with `classifier_only`.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> watch = pp.ActivityModel().fit(log).watch()
            >>> [watch.observe(t, ["up"]).label for t in range(5)][-1]
            'jump'
        """
        with self._lock:
            encoder = self._whole("watch").encoder
            assert self._core
            return Watch(self._core, encoder, self._clock.per_second, self._roles.columns)

    def signatures(self) -> pl.DataFrame:
        """List the relations between fluents that mark each activity.

        For `auto` they are the few that tell it apart. For `cave` they are its whole signature, in
        order, and then the hidden relations that it infers, which have no share.

        Returns:
            One row a relation: `label`, `first`, `relation`, `second`, the `share` of the
            activity's examples that have it, and whether it is `hidden`.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The model was fitted with `classifier_only`.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> landings = log.with_columns(fluent=pl.lit("land"), start=9, end=12)
            >>> both = pl.concat([log, landings], how="vertical_relaxed")
            >>> pp.ActivityModel(method="cave").fit(both).signatures().row(0)
            ('fall', 'down', 'meets', 'land', 1.0, False)
        """
        return signature_table(self._whole("signatures"))

    @property
    def labels(self) -> list[str]:
        """The activities that the model knows.

        Returns:
            Their labels, sorted.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> pp.ActivityModel().fit(log, classifier_only=True).labels
            ['fall', 'jump']
        """
        return list(self._fitted.labels)

    def summary(self) -> dict[str, Any]:
        """Say what the model holds.

        Returns:
            Plain JSON values: the settings, the kind of table that it `takes`, its `labels`, the
            `tick` in that table's unit, counts of examples and fluents, and a series' channels
            and bodies.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> pp.ActivityModel().fit(log, classifier_only=True).summary()["takes"]
            'intervals'
        """
        fitted = self._fitted
        discretizer, hidden = fitted.encoder.discretizer, fitted.encoder.hidden_discretizer
        return {
            **self._summary(),
            "takes": fitted.encoder.kind,
            "labels": self.labels,
            "examples": int(fitted.counts.sum()),
            "tick": float(f"{fitted.encoder.tick * self._clock.per_second:.6g}"),
            "fluents": len(fitted.encoder.observable),
            "hidden_fluents": len(fitted.encoder.hidden),
            "features": discretizer.channels.names if discretizer else [],
            "hidden_features": hidden.channels.names if hidden else [],
            "bodies": list(discretizer.motion.names) if discretizer else [],
        }

    def _settings(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "seed": self.seed,
            "window": self.window,
            "levels": self.levels,
        }

    def _adopt(self, fitted: FittedActivities, origin: Origin) -> None:
        core, examples = None, int(fitted.counts.sum())
        if fitted.watcher:
            core = CoreModel(core_contents(fitted.encoder, fitted.watcher, fitted.labels, examples))
        with self._lock:
            super()._adopt(fitted, origin)
            self._core = core

    def _pack_contents(self, players: list[str]) -> Contents:
        self._whole("pack")
        if players:
            raise InputError(
                f"a model of activities has no profiles, so {listing(players)} cannot be packed; "
                "name no player"
            )
        assert self._core
        return self._core.contents

    def _whole(self, verb: str) -> FittedActivities:
        fitted = self._fitted
        if not fitted.summaries:
            raise InputError(
                "the model has only its classifier, by classifier_only=True or by a limit that "
                f"fit warned of; to use {verb}, fit it again without that"
            )
        return fitted

    def _read(self, episodes: Source, roles: RoleOptions) -> tuple[Table, list[Episode]]:
        encoder = self._fitted.encoder
        table = read_episodes(episodes, roles=self._roles, **roles)
        return table, encoder.episodes(table)


def adopt(model: ActivityModel, fitted: FittedActivities, table: Table) -> None:
    """Give a model what was learned from `table`, or from one fold of it."""
    model._adopt(fitted, Origin.of(table))
