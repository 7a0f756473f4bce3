"""Live calls, made in Python and written down by slot, for the other languages to make again.

A line is a word and numbers. runtime/tests/replayer.c has the order of each word's numbers.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playprint.core.library import call, created, ffi, lib
from playprint.core.packs import open_pack

NEWCOMER = "a newcomer"
POSE, MOTION = ("x", "y", "z", "yaw", "pitch"), ("vx", "vy", "vz", "yaw_rate", "pitch_rate")


class Recording:
    """`player` is packed. The model learns from the calls, as the replayers' profiles will."""

    def __init__(self, model: Any, pack: Path, player: str | None = None) -> None:
        model.pack(pack, players=[player] if player else [])
        self.model, self.pack, self.player = model, pack, player
        self._core = open_pack(pack.read_bytes())
        self.lines: list[str] = []
        self.answers: list[list[float]] = []

    def add(self, word: str, *numbers: Any, answer: Iterable[float] = ()) -> None:
        flat = np.concatenate([np.zeros(0), *(np.ravel(each) for each in numbers)])
        self.lines.append(" ".join([word, *(f"{each:.17g}" for each in flat)]))
        self.answers.append(list(map(float, answer)))

    def write(self) -> Path:
        path = self.pack.with_suffix(".calls")
        path.write_text("\n".join(self.lines) + "\n", encoding="utf-8")
        return path

    def names(self, group: int) -> list[str]:
        slots = range(lib.pp_model_count(self._core, group))
        return [ffi.string(lib.pp_model_name(self._core, group, at)).decode() for at in slots]

    def slot(self, group: int, name: object) -> int:
        return lib.pp_model_slot(self._core, group, str(name).encode())

    def values(self, group: int, named: Mapping[str, Any]) -> list[float]:
        def number(slot: int, value: Any) -> float:
            if value is not None and lib.pp_model_category_count(self._core, group, slot):
                return lib.pp_model_category(self._core, group, slot, str(value).encode())
            return math.nan if value is None else float(value)

        return [number(at, named.get(name)) for at, name in enumerate(self.names(group))]

    def only(self, group: int, row: Mapping[str, Any]) -> dict[str, Any]:
        return {name: row.get(name) for name in self.names(group)}

    def players(self) -> Iterable[str]:
        """The packed one, and then a newcomer."""
        for name in (self.player, NEWCOMER):
            self.add("profile", self.slot(lib.PP_PLAYERS, name))
            yield name or NEWCOMER


def first_profile(model: Any) -> Any:
    """The profile of an opened pack's first player, or of a newcomer if it has none."""
    player = 0 if lib.pp_model_count(model, lib.PP_PLAYERS) else lib.PP_NONE
    making = (lib.pp_profile_create, lib.pp_profile_destroy, model, player)
    return created("pp_profile", *making, needs=model)


def saved(profile: Any) -> bytes:
    data = bytearray(lib.pp_profile_size(profile))
    call(lib.pp_profile_save, profile, ffi.from_buffer(data), len(data))
    return bytes(data)


def loaded(model: Any, data: bytes) -> Any:
    loading = (lib.pp_profile_load, lib.pp_profile_destroy, model, data, len(data))
    return created("pp_profile", *loading, needs=model)


def draw(own: Recording, count: int, strokes: pl.DataFrame, objects: pl.DataFrame) -> None:
    model, keys = own.model, [key for key in ("episode", "stroke") if key in objects]
    around = objects.partition_by(keys, as_dict=True)
    for player in own.players():
        for seed, (key, stroke) in zip(
            range(count), strokes.group_by(keys, maintain_order=True), strict=False
        ):
            points = stroke.select("t", "x", "y").to_numpy()
            rows = around.get(key, objects.clear()).select("kind", "x", "y").rows()
            context = own.only(lib.PP_FEATURES, stroke.row(0, named=True))
            discs = [(own.slot(lib.PP_OBJECT_KINDS, kind), x, y, 0) for kind, x, y in rows]
            scene = (own.values(lib.PP_FEATURES, context), len(rows), discs)
            given = {"player": player, "objects": rows, "context": context}
            ends = {"start": points[0, 1:], "goal": points[-1, 1:]}
            for code, more in ((-1, {}), (seed, {"sample": True, "seed": seed})):
                path = model.predict_one(**given, **ends, **more)
                own.add("path", code, *ends.values(), *scene, answer=path.ravel())
            learned = model.learn_one(**given, points=points)
            own.add("stroke", *scene, len(points), points, answer=[learned])
            if seed == count // 2:
                own.add("reload")


def decide(own: Recording, count: int, decisions: pl.DataFrame) -> None:
    model, asked = own.model, []
    for rows in decisions.partition_by("player", "episode", "t")[:count]:
        first = rows.row(0, named=True)
        if "chosen" in rows:
            options: Any = {
                r["action"]: own.only(lib.PP_OPTION_FEATURES, r) for r in rows.to_dicts()
            }
            cells = [own.values(lib.PP_OPTION_FEATURES, each) for each in options.values()]
            action = rows.filter("chosen")["action"][0]
        else:
            options = first["legal"].split("|") if first.get("legal") else model.actions
            cells, action = [], first["action"]
        state, slots = (
            own.only(lib.PP_FEATURES, first),
            [own.slot(lib.PP_ACTIONS, o) for o in options],
        )
        numbers = (own.values(lib.PP_FEATURES, state), len(slots), slots, cells)
        asked.append(({"state": state, "options": options}, numbers, action))
    for player in own.players():
        for at, (given, numbers, action) in enumerate(asked):
            if at == count // 2:
                own.add("episode")
            if at == count // 3:
                own.add("reload")
            keys = {"player": player, "episode": f"recorded {at >= count // 2}"}
            own.add("odds", *numbers, answer=model.predict_one(**keys, **given).values())
            own.add("choose", *numbers, list(given["options"]).index(action))
            model.learn_one(**keys, **given, action=action)
        own.add("ghost", 0.8, 5)
        ghost = model.spawn(player=player, temperature=0.8, seed=5)
        for given, numbers, _ in asked:
            own.add("play", *numbers, answer=[list(given["options"]).index(ghost.act(**given))])


def watch(own: Recording, samples: Iterable[tuple[float, Mapping[str, Any]]]) -> None:
    own.add("watch")
    watching, labels = own.model.watch(), own.names(lib.PP_LABELS)
    for t, sample in samples:
        channels = {name: sample.get(name, False) for name in own.names(lib.PP_FEATURES)}
        found = watching.observe(t, channels)
        answer = [labels.index(found.label), *(found.probabilities[each] for each in labels)]
        own.add("observe", t, own.values(lib.PP_FEATURES, channels), answer=answer)


def play(own: Recording, ticks: int, world: Any, goal: Mapping[str, float]) -> None:
    """A free bot, and then one with a style, a skill and, from half way, a goal."""
    for seed, (player, skill) in enumerate([(None, None), (own.player, 0.8)]):
        own.add("bot", 0, own.slot(lib.PP_PLAYERS, player), skill or math.nan, seed)
        bot, state = own.model.spawn(player=player, skill=skill, seed=seed), world.reset(seed)
        for tick in range(ticks):
            if player and tick == ticks // 2:
                own.add("goal", goal["x"], goal["y"])
                bot.go_to(goal)
            state = {**state, "t": tick * world.tick}
            seen = [each for each in getattr(world, "others", None) or () if each["in_sight"]]
            action = bot.act(state, seen)
            others = [(o["x"], o["y"], o.get("z", 0), int(o["id"][-1])) for o in seen]
            pose = [state.get(name, 0) for name in ("t", *POSE)]
            answer = [action.get(name, 0) for name in MOTION] + own.values(lib.PP_OUTPUTS, action)
            numbers = (pose, own.values(lib.PP_FEATURES, state), len(others), others)
            own.add("act", *numbers, answer=[*answer, bot.arrived])
            state = world.step(action) or world.reset(seed)


def command(
    own: Recording, games: Sequence[pl.DataFrame], seconds: Callable[[Any], float] = float
) -> None:
    """The first game is played to win, and the others for a win rate. All count as won."""
    own.add("profile", lib.PP_NONE)
    for seed, game in enumerate(games):
        win_rate, name = 0.4 if seed else None, game["map"][0] if "map" in game else ""
        own.add("match", own.slot(lib.PP_MAPS, name), win_rate or math.nan, seed)
        match = own.model.start(map=name or None, opponent=NEWCOMER, win_rate=win_rate, seed=seed)
        for ours, theirs in zip(*(s.to_dicts() for s in game.partition_by("player")), strict=True):
            chosen = match.observe(ours["t"], ours, theirs)
            named = chosen if isinstance(chosen, dict) else {"strategy": chosen}
            assessed = (match.win_probability, own.slot(lib.PP_STYLES, match.style))
            sides = (own.values(lib.PP_FEATURES, each) for each in (ours, theirs))
            when = (seconds(ours["t"]), own.slot(lib.PP_PHASES, ours.get("phase")))
            own.add("look", *when, *sides, answer=[*own.values(lib.PP_OUTPUTS, named), *assessed])
        match.finish(1, learn=False)
        own.add("finish", 1)
        own.add("reload")
