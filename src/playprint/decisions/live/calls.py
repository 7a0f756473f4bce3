"""The single calls of `auto`, each of which is one call of the core."""

import threading
from typing import Any

from playprint.core.contents import Contents, CoreModel
from playprint.core.library import ffi, lib, new_arena
from playprint.decisions.live.choice import Choice, History
from playprint.decisions.live.ghost import Sampler
from playprint.decisions.live.habits import Habits

_DECIDER, _KEYS, _SINGLES, _TRAIL, _FLAGS = map(
    ffi.typeof, ("pp_decider *", "int32_t[]", "float[]", "int64_t[]", "uint8_t[]")
)
_STRANGER = ffi.NULL, ffi.NULL, 0
_new, _of = ffi.new, ffi.from_buffer


class _Room(threading.local):
    """What one thread's calls work in, which has room for so many `options`."""

    options = 0
    arena: Any = None
    struct: Any = None


class AutoCalls:
    """Any thread may call it. Habits and histories are changed in place."""

    def __init__(self, contents: Contents) -> None:
        self._model, self._own = CoreModel(contents), _Room()

    def predict(self, habits: Habits | None, history: History, choice: Choice) -> list[float]:
        """The probability of each option."""
        count = choice.options
        found = lib.pp_decider_predict(_decider(habits, history), *choice, self._room(count))
        odds: list[float] = ffi.unpack(found, count)
        return odds

    def learn(self, habits: Habits | None, history: History, choice: Choice, chosen: int) -> Habits:
        habits, room = habits or Habits.empty(), self._room(choice.options)
        while not lib.pp_decider_learn(_decider(habits, history), *choice, chosen, room):
            habits.double()
        return habits

    def act(
        self,
        habits: Habits | None,
        history: History,
        choice: Choice,
        weights: list[float] | None,
        sampler: Sampler,
    ) -> int:
        """The position of the option that a ghost takes."""
        decider, room = _decider(habits, history), self._room(choice.options)
        factors = weights or ffi.NULL
        chosen: int = lib.pp_decider_act(decider, *choice, factors, sampler.struct(), room)
        return chosen

    def _room(self, options: int) -> Any:
        own = self._own
        if options > own.options:
            arena = new_arena()
            method = self._model.parameters("pp_decision_method")
            if not (struct := lib.pp_decision_room_take(arena, method, 2 * options)):
                raise MemoryError
            own.options, own.arena, own.struct = 2 * options, arena, struct
        return own.struct

    def __reduce__(self) -> tuple[Any, ...]:
        return AutoCalls, (self._model.contents,)


def _decider(habits: Habits | None, history: History) -> Any:
    """It points into the arrays of the two, which must outlast it."""
    table = _STRANGER
    if habits is not None:
        table = _of(_KEYS, habits.keys), _of(_SINGLES, habits.sums), len(habits.keys)
    trail, known = _of(_TRAIL, history.trail), _of(_FLAGS, history.known)
    return _new(_DECIDER, (table, (trail, _of(_SINGLES, history.previous), known)))
