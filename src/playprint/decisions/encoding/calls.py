"""The state and the options of a single call, turned into a choice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from playprint.core.library import ffi, lib
from playprint.decisions.encoding.encoder import (
    MAX_OPTIONS,
    Encoder,
    Options,
    State,
    category_places,
    checked_action,
    feature_number,
    is_missing,
)
from playprint.decisions.live.choice import Choice
from playprint.errors import InputError
from playprint.messages import listing, shown
from playprint.single_calls import under_our_names
from playprint.tables import legal_actions

CACHED_ACTIONS = 4096  # names; more than most games have
CACHED_LAYOUTS = 256  # orders of keys; a game's code has few
_IDS, _DOUBLES, _SINGLES = map(ffi.typeof, ("int64_t[]", "double[]", "float[]"))
_Keys = tuple[Any, ...]


class CallEncoder:
    """Names are looked up once, and then remembered. `mapped` has the user's names for columns."""

    def __init__(self, encoder: Encoder, mapped: Mapping[str, str]) -> None:
        self._encoder, self._mapped, self._columns = encoder, mapped, encoder.features
        self._all = encoder.actions, ffi.new(_IDS, list(range(len(encoder.actions))))
        self._texts = [
            (at, {name: n for name, n in category_places(column.categories).items() if name})
            for at, column in enumerate(encoder.features)
            if column.kind == "text"
        ]
        self._action = lru_cache(CACHED_ACTIONS, typed=True)(self._name_and_id)
        self._picker = lru_cache(CACHED_LAYOUTS)(self._picker_of)

    def choice(
        self, state: State | None, options: Options | None, further: Sequence[str] = ()
    ) -> tuple[Sequence[str], Choice]:
        """The options by name and as arrays.

        Without `options`, all known actions are allowed, and those in `further`.
        """
        if type(state) is not dict and not isinstance(state, Mapping | None):
            raise InputError(f'state is {state!r}, not a mapping such as {{"pot": 250}}')
        if options is None and not further and not self._encoder.options:
            names, ids = self._all
            return names, Choice(ids, self._values(self._cells(state or {})), len(names))
        given = options if type(options) in (list, dict) else self._listed(options, further)
        named = self._named(given)
        if not 0 < len(named) <= MAX_OPTIONS:
            raise InputError(f"options is {shown(options)}, not 1 to {MAX_OPTIONS:,} actions")
        if self._encoder.options:
            own = given.values() if isinstance(given, dict) else [None] * len(named)
            cells = self._option_cells(state or {}, named, list(own))
        else:
            cells = self._cells(state or {})
        ids = ffi.new(_IDS, list(named.values()))
        return list(named), Choice(ids, self._values(cells), len(named))

    def _listed(self, options: Any, further: Sequence[str]) -> list[Any] | dict[Any, Any]:
        # As in a table, an empty cell of `legal` allows every action.
        given = legal_actions(options) or None if isinstance(options, str) else options
        if isinstance(given, Iterable):
            return dict(given) if isinstance(given, Mapping) else list(given)
        if not is_missing(given):
            return []
        if self._encoder.options:
            raise InputError("this model chooses among options, so give options={name: features}")
        return [*self._encoder.actions, *further]

    def _named(self, given: Any) -> dict[str, int]:
        try:
            named = dict(map(self._action, given))
        except TypeError:  # What cannot be hashed cannot be remembered.
            named = dict(map(self._name_and_id, given))
        if len(named) < len(given) and isinstance(given, dict):
            raise InputError(f"two of the options {listing(map(repr, given))} have the same name")
        return named

    def _name_and_id(self, action: object) -> tuple[str, int]:
        name = checked_action(action)
        return name, self._encoder.id_of(name)

    def _places(self, shared: _Keys, own: _Keys) -> dict[str, int]:
        """Where each name lies among a state's values and then an option's, which overrule them."""
        first, second = ({key: at for at, key in enumerate(keys)} for keys in (shared, own))
        later = {
            name: at + len(shared) for name, at in under_our_names(second, self._mapped).items()
        }
        return under_our_names(first, self._mapped) | later

    def _picker_of(self, shared: _Keys, own: _Keys = ()) -> Callable[[_Keys], Iterable[Any]]:
        """A function from those values to the model's features. KeyError if one is not there."""
        found = self._places(shared, own)
        places = [found[column.name] for column in self._columns]
        if len(places) > 1:
            return itemgetter(*places)
        # For one place, `itemgetter` would give no tuple.
        return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))

    def _cells(self, state: State) -> list[Any]:
        try:
            return list(self._picker(tuple(state))(tuple(state.values())))
        except KeyError:
            raise self._lack(state, [None]) from None

    def _option_cells(self, state: State, names: Iterable[str], options: list[Any]) -> list[Any]:
        for name, own in zip(names, options, strict=True):
            if type(own) is not dict and not isinstance(own, Mapping | None):
                raise InputError(f"the option {shown(name)} has {own!r}, not a mapping of features")
        keys, shared, picker, cells = tuple(state), tuple(state.values()), self._picker, list[Any]()
        try:
            for given in options:
                own = given or {}
                cells += picker(keys, tuple(own))((*shared, *own.values()))
        except KeyError:
            raise self._lack(state, options) from None
        return cells

    def _lack(self, state: State, options: list[Any]) -> InputError:
        rows = [self._places(tuple(state), tuple(own or ())) for own in options]
        missing = [c.name for c in self._columns if any(c.name not in row for row in rows)]
        where = "an option" if set(missing) <= set(self._encoder.per_option) else "the state"
        return InputError(
            f"{where} lacks {listing(missing)}, which the model was fitted with; "
            "give None (null) for a value that is not known"
        )

    def _values(self, cells: list[Any]) -> Any:
        """The rows of `cells`, which is overwritten, as the core's numbers."""
        columns, count = self._columns, len(cells)
        for first, places in self._texts:
            for at in range(first, count, len(columns)):
                cell = cells[at]
                known = type(cell) is str and cell in places
                cells[at] = places[cell] if known else feature_number(columns[first], cell)
        try:
            raw = ffi.new(_DOUBLES, cells)
        except (TypeError, ValueError, OverflowError):
            pairs = zip(columns * (count // len(columns)), cells, strict=True)
            raw = ffi.new(
                _DOUBLES,
                [cell if own.kind == "text" else feature_number(own, cell) for own, cell in pairs],
            )
        values = ffi.new(_SINGLES, count)
        lib.pp_choice_narrow(raw, count, values)
        return values

    def __reduce__(self) -> tuple[Any, ...]:
        return CallEncoder, (self._encoder, self._mapped)
