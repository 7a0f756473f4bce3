"""What every model has: a seed, a memory of how its tables are read, and a file."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

import polars as pl

from playprint.arguments import checked_names, checked_seed
from playprint.core.contents import Contents
from playprint.core.packs import pack_bytes
from playprint.errors import InputError, ModelFileError, NotFittedError
from playprint.files import StrPath, atomic_path
from playprint.messages import listing
from playprint.storage.format_1 import Upgrade, upgraded
from playprint.storage.layout import LayoutError
from playprint.storage.model_file import ModelFile, damaged, read_model_file, write_model_file
from playprint.storage.tree import from_tree, to_tree
from playprint.tables import Clock, Roles, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Fitted = TypeVar("_Fitted")
_Model = TypeVar("_Model", bound="Model[Any]")


@dataclass(frozen=True)
class Origin:
    """How the training table was read, and its title, for reports."""

    roles: Roles = field(default_factory=Roles)
    clock: Clock = field(default_factory=Clock)
    data: str = ""

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(table.lasting_roles, table.clock, table.title)


class NotebookDisplay:
    """What a notebook shows of a model or an evaluation. The reports draw it, when it is asked."""

    def plots(self, *, players: Iterable[str] = ()) -> dict[str, "Figure"]:
        """Draw the report's pictures, to show, restyle or save. Replays are left out.

        Args:
            players: Whom to set beside the typical player. By default, the few with most play.

        Returns:
            Each Matplotlib figure, by its title. pyplot does not hold them.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: A player is unknown.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk).plots()["Where they go: the bot"].savefig("bot.png")
        """
        from playprint.reports.notebook import plots

        return plots(self, players)

    def _repr_html_(self) -> str | None:
        from playprint.reports.notebook import summary_html

        return summary_html(self)


class Model(NotebookDisplay, ABC, Generic[_Fitted]):
    """The base of all models. What was learned lives in one dataclass, which is what is saved.

    Members with an underscore belong to the job. The server, the reports and the command use the
    functions of this module, and the job's `interface.py`.
    """

    kind: ClassVar[str]
    _layout: ClassVar[type]
    _from_format_1: ClassVar[Mapping[str, Upgrade]] = {}

    def __init__(self, seed: int) -> None:
        self.seed = checked_seed(seed)
        self._origin = Origin()
        self._file = ""  # the name under which it was last loaded or saved
        self._state: _Fitted | None = None
        # Learning changes profiles in place, and one model may serve many threads.
        self._lock = threading.RLock()

    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """What the model holds, as plain JSON values."""

    @abstractmethod
    def _settings(self) -> dict[str, Any]:
        """The constructor's keywords, as plain JSON values."""

    def _pack_contents(self, players: list[str]) -> Contents:
        """What the core needs to play on its own, with these players, whom it checks."""
        raise NotImplementedError

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Give the constructor's keywords, as scikit-learn's estimators do.

        Args:
            deep: Has no effect, as no setting is itself a model.

        Returns:
            Each setting, by its name.

        Example:
            >>> import playprint as pp
            >>> pp.DecisionModel(seed=3).get_params()
            {'method': 'auto', 'seed': 3}
        """
        return self._settings()

    def set_params(self, **params: Any) -> Self:
        """Change some settings. What was learned under the earlier ones is forgotten.

        Args:
            **params: Any of the constructor's keywords.

        Returns:
            The model itself, to be fitted.

        Raises:
            InputError: A setting is unknown or wrong. The model stays as it was.

        Example:
            >>> import playprint as pp
            >>> pp.DecisionModel().set_params(seed=3)
            DecisionModel(method='auto', seed=3)
        """
        settings = self._settings()
        if unknown := [name for name in params if name not in settings]:
            raise InputError(f"there is no setting {listing(unknown)}; choose {listing(settings)}")
        if params:
            fresh = type(self)(**settings | params)
            with self._lock:
                self.__dict__ = vars(fresh) | {"_lock": self._lock}
        return self

    def __sklearn_clone__(self) -> Self:
        """scikit-learn's own way demands that a constructor leaves its arguments unchecked."""
        return type(self)(**self._settings())

    def pack(self, path: StrPath, *, players: Iterable[str] = ()) -> str:
        """Write the model as a pack, which the runtime opens inside a game.

        Args:
            path: The file to write, by custom ending in `.pack`.
            players: Whose profiles or styles go in. Nobody else is named in the pack.

        Returns:
            A few sentences on what recorded play the pack holds. They are in the pack too.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The method is not `auto`, a player is unknown, or the file cannot be
                written.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> notice = pp.BotModel().fit(walk).pack("bot.pack")
        """
        if (method := self.summary()["method"]) != "auto":
            raise InputError(f"only the method auto can be packed, and this model's is {method}")
        with self._lock:
            contents = self._pack_contents(checked_names(players))
            packed = pack_bytes(contents)
        with atomic_path(path, "pack") as scratch:
            scratch.write_bytes(packed)
        return contents.notice

    def save(self, path: StrPath) -> None:
        """Write the model, with all that it has learned since `fit`, to one file.

        Args:
            path: The file to write, by custom ending in `.playprint`. An earlier file there is
                replaced only once the new one is whole.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The file cannot be written.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk).save("bot.playprint")
        """
        with self._lock:
            roles, clock = self._roles.to_dict(), self._clock.to_dict()
            state, data = to_tree(self._fitted), self._origin.data
            write_model_file(
                ModelFile(self.kind, self._settings(), roles, clock, state, data), path
            )
            self._file = PurePath(path).name

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a model of this kind. `playprint.load` reads any kind.

        Args:
            path: A file that `save` wrote, in this release or an earlier one.

        Returns:
            The fitted model.

        Raises:
            ModelFileError: The file is missing or damaged, holds another kind of model, or has a
                newer format.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk).save("bot.playprint")
            >>> pp.BotModel.load("bot.playprint").summary()["kind"]
            'bots'
        """
        return from_file(cls, read_model_file(path), path)

    def _summary(self) -> dict[str, Any]:
        """The part of `summary` that all models share."""
        settings = self._settings()
        of_objects = [f"{ours}={theirs}" for ours, theirs in self._roles.object_columns.items()]
        return {
            "kind": self.kind,
            "method": settings["method"],
            "seed": self.seed,
            "time_unit": f"{self._clock.tick_rate:g} ticks a second"
            if self._clock.tick_rate
            else self._clock.unit,
            "columns": [f"{ours}={theirs}" for ours, theirs in self._roles.columns.items()],
            **({"object_columns": of_objects} if of_objects else {}),
        }

    def _adopt(self, fitted: _Fitted, origin: Origin) -> None:
        """End a fit or a load. Until now, a failure has left the model as it was.

        A job whose live calls need more than is stored, such as an index, builds that here.
        """
        with self._lock:
            self._state, self._origin, self._file = fitted, origin, ""

    @property
    def _roles(self) -> Roles:
        return self._origin.roles

    @property
    def _clock(self) -> Clock:
        return self._origin.clock

    @property
    def _fitted(self) -> _Fitted:
        if self._state is None:
            raise NotFittedError(f"this {type(self).__name__} has learned nothing yet; call fit")
        return self._state

    def __repr__(self) -> str:
        settings = ", ".join(f"{k}={v!r}" for k, v in self._settings().items() if v is not None)
        call = f"{type(self).__name__}({settings})"
        if self._state is None:
            return call
        return f"<{call}, fitted{f' to {self._origin.data}' if self._origin.data else ''}>"

    def _repr_html_(self) -> str | None:
        return None if self._state is None else super()._repr_html_()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, _lock=threading.RLock())


def from_file(cls: type[_Model], contents: ModelFile, path: StrPath) -> _Model:
    """The model that a file's `contents` describe, migrated and checked."""
    if contents.kind != cls.kind:
        raise ModelFileError(f"{path} holds a model of {contents.kind}, not of {cls.kind}")
    try:
        model, tree = cls(**contents.settings), contents.state
        roles, clock = Roles.from_dict(contents.roles), Clock.from_dict(contents.clock)
        if contents.format == 1:
            tree, roles = upgraded(tree, cls._from_format_1), replace(roles, whole_vectors=True)
        model._adopt(from_tree(cls._layout, tree), Origin(roles, clock, str(contents.data)))
    except (LayoutError, LookupError, TypeError, ValueError) as error:
        raise damaged(path, str(error)) from error
    model._file = PurePath(path).name
    return model


def names_of(model: Model[Any]) -> tuple[str, str]:
    """The names of the model's file and of its training table. Either may be unknown, and empty."""
    return model._file, model._origin.data


def roles_of(model: Model[Any]) -> Roles:
    """How the training table's columns were named and used."""
    return model._roles


def checked_players(players: list[str], known: Collection[str]) -> list[str]:
    """Those who are to be packed. A slip in a name must not ship a game without its ghost."""
    if unknown := [name for name in players if name not in known]:
        raise InputError(f"there is no player {listing(unknown)}; the model has {listing(known)}")
    return players


def clock_of(model: Model[Any]) -> Clock:
    """How the training table told time."""
    return model._clock


def profiles_of(model: Model[Any]) -> dict[str, Any]:
    """The very profiles that the model answers by, for a server that keeps most of them on disk."""
    profiles: dict[str, Any] = model._fitted.profiles
    return profiles


class Evaluation(NotebookDisplay):
    """The base of all evaluations, which are dataclasses of figures and one fitted `model`."""

    def to_dict(self) -> dict[str, Any]:
        """Give the figures as plain JSON values, as the command's `--json` prints them.

        Returns:
            Each field but the model, by its name. A frame becomes a list of rows.

        Example:
            >>> import playprint as pp
            >>> from playprint.games.maze_arena import simulate
            >>> ours, theirs = (simulate("courtyard", players=2, lives=2, seed=s) for s in (0, 1))
            >>> import json
            >>> text = json.dumps(pp.evaluate_bots(ours, theirs).to_dict())
        """
        return {
            name: value.to_dicts() if isinstance(value, pl.DataFrame) else value
            for name, value in vars(self).items()
            if name != "model" and not name.startswith("_")
        }
