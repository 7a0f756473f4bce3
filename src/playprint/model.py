"""What every model has: a seed, a memory of how its tables are read, and a file."""

import threading
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, Self, TypeVar

import polars as pl

from playprint.arguments import checked_seed
from playprint.errors import InputError, ModelFileError, NotFittedError
from playprint.files import StrPath
from playprint.storage.layout import LayoutError, pack, unpack
from playprint.storage.model_file import ModelFile, damaged, read_model_file, write_model_file
from playprint.tables import Clock, Roles

_State = TypeVar("_State")


class Model(ABC, Generic[_State]):
    """The base of all models. What was learned lives in one dataclass, which is what is saved.

    Members with an underscore are no part of the public API, but the layers above may use them.
    """

    kind: ClassVar[str]
    _layout: ClassVar[type]

    def __init__(self, seed: int) -> None:
        self.seed = checked_seed(seed)
        self._roles, self._clock = Roles(), Clock()
        self._state: _State | None = None
        # Learning changes the state in place, and one model may serve many threads.
        self._lock = threading.RLock()

    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """What the model holds, as plain JSON values."""

    @abstractmethod
    def _settings(self) -> dict[str, Any]:
        """The constructor's keywords, as plain JSON values."""

    def save(self, path: StrPath) -> None:
        """Write the model, with all that it has learned since `fit`, to one file."""
        with self._lock:
            write_model_file(self._contents(), path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a model of this kind. `playprint.load` reads any kind."""
        return cls._from_file(read_model_file(path), path)

    @classmethod
    def _from_file(cls, contents: ModelFile, path: StrPath) -> Self:
        if contents.kind != cls.kind:
            raise ModelFileError(f"{path} holds a model of {contents.kind}, not of {cls.kind}")
        try:
            model = cls(**contents.settings)
            model._roles = Roles.from_dict(contents.roles)
            model._clock = Clock.from_dict(contents.clock)
            model._state = unpack(cls._layout, contents.state, contents.arrays)
        except (InputError, LayoutError, TypeError) as error:
            raise damaged(path, str(error)) from error
        return model

    def _summary(self) -> dict[str, Any]:
        """The part of `summary` that all models share."""
        settings = self._settings()
        return {
            "kind": self.kind,
            "method": settings["method"],
            "seed": self.seed,
            "time_unit": f"{self._clock.tick_rate:g} ticks a second"
            if self._clock.tick_rate
            else self._clock.unit,
            "columns": [f"{ours}={theirs}" for ours, theirs in self._roles.columns.items()],
        }

    def _contents(self) -> ModelFile:
        roles, clock = self._roles.to_dict(), self._clock.to_dict()
        return ModelFile(self.kind, self._settings(), roles, clock, *pack(self._fitted))

    def _adopt(self, state: _State, roles: Roles, clock: Clock) -> None:
        """End a fit. Until now, a failure has left the model as it was."""
        with self._lock:
            self._state, self._roles, self._clock = state, roles, clock

    @property
    def _fitted(self) -> _State:
        if self._state is None:
            raise NotFittedError(f"this {type(self).__name__} has learned nothing yet; call fit")
        return self._state

    def __repr__(self) -> str:
        settings = ", ".join(f"{k}={v!r}" for k, v in self._settings().items() if v is not None)
        return f"{type(self).__name__}({settings})"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, _lock=threading.RLock())


class Evaluation:
    """The base of all evaluations, which are dataclasses of figures and one fitted `model`."""

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain JSON values."""
        return {
            name: value.to_dicts() if isinstance(value, pl.DataFrame) else value
            for name, value in vars(self).items()
            if name != "model" and not name.startswith("_")
        }
