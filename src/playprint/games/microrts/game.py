"""One game in the engine, which runs inside this process."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from playprint.errors import InputError, MissingPartError
from playprint.extras import import_extra
from playprint.games.microrts.scripts import CLASSES, CONFIGURABLE, parameters_of
from playprint.games.microrts.sides import Side, describe

MAX_TICKS = 4000  # a game that lasts this long is a draw
OBSERVED_EVERY = 50  # ticks; every phase begins at a multiple of it
PHASES = (0, 100, 200, 300, 450, 600, 800, 1100, 1500, 2000, 2800)
"""The ticks at which a phase begins. There, the AI's script is made anew, whether or not it
changes: merely restarting a script alters its play, so every mode has to do it alike."""
# Under these rules damage is partly random, so that a game played again is a new trial.
_RULES = 3

Chooser = Callable[[int, Side, Side], str]
"""Given the tick, the AI's side and the opponent's, names the AI's script."""


def find_java() -> str:
    jpype = import_extra("microrts")
    try:
        return str(jpype.getDefaultJVMPath())
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError) as error:
        raise MissingPartError(
            "microRTS needs Java 11 or later, and none was found; install it (on Debian: "
            "apt-get install default-jre-headless), or set JAVA_HOME"
        ) from error


@cache
def _java(engine: Path) -> Any:
    """Start Java, and return its class loader. A process can do this only once."""
    jpype = import_extra("microrts")
    jars = [engine / "microrts.jar", *sorted(engine.glob("lib/**/*.jar"))]
    if not jpype.isJVMStarted():
        options = ("-XX:+UseSerialGC", "-Xmx512m", "-XX:-UsePerfData", "-Djava.awt.headless=true")
        jpype.startJVM(find_java(), *options, classpath=list(map(str, jars)), interrupt=False)
        # The scripts chatter about every order that they could not give.
        system, files = jpype.JClass("java.lang.System"), jpype.JPackage("java").io
        silence = files.PrintStream(files.FileOutputStream(os.devnull))
        system.setOut(silence)
        system.setErr(silence)

    @cache
    def load(name: str) -> Any:
        try:
            return jpype.JClass(name)
        except (TypeError, jpype.JClass("java.lang.LinkageError")) as error:
            raise InputError(f"the copy of microRTS in {engine} has no usable {name}") from error

    return load


def play_game(
    engine: Path, map_file: Path, opponent: str, seat: int, seed: int, choose: Chooser
) -> tuple[float, int]:
    """Return the AI's outcome and the game's length. `choose` also sees the last state."""
    java = _java(engine)
    rules = java("rts.units.UnitTypeTable")(_RULES)
    state = _opening(java, rules, map_file, seed)
    scripts = {1 - seat: _script(java, rules, opponent, seed)}
    tick, over, running = 0, False, ""
    while True:
        if over or tick % OBSERVED_EVERY == 0:
            sides, phase = describe(state), sum(tick >= start for start in PHASES) - 1
            script = choose(tick, *({"phase": phase, **sides[s]} for s in (seat, 1 - seat)))
            if over or tick >= MAX_TICKS:
                return {seat: 1.0, 1 - seat: 0.0}.get(int(state.winner()), 0.5), tick
            if tick in PHASES or script != running:
                scripts[seat], running = _script(java, rules, script, seed + tick), script
        _give_orders(java, state, scripts)
        tick, over = _advance(state, tick)


def _opening(java: Any, rules: Any, map_file: Path, seed: int) -> Any:
    try:
        board = java("rts.PhysicalGameState").load(str(map_file), rules)
    except java("java.lang.Exception"):
        raise InputError(f"{map_file} cannot be read as a microRTS map") from None
    if board.getPlayers().size() != 2:
        raise InputError(f"{map_file} is no map for two players")
    java("rts.units.Unit").next_ID = 1 + max((unit.getID() for unit in board.getUnits()), default=0)
    state = java("rts.GameState")(board, rules)
    for name in ("rts.GameState", "rts.UnitAction"):
        _seed(java(name).class_, None, seed)
    return state


def _give_orders(java: Any, state: Any, scripts: dict[int, Any]) -> None:
    orders = []
    for player in (0, 1):
        try:
            if state.canExecuteAnyAction(player):
                orders.append(scripts[player].getAction(player, state))
        except java("java.lang.Exception"):
            continue  # A script that trips over a state gives no orders in it.
    for order in orders:
        state.issueSafe(order)


def _advance(state: Any, tick: int) -> tuple[int, bool]:
    """Run until there is something to ask the scripts, or to observe. Say if the game is over."""
    until = min(int(state.getNextChangeTime()), tick - tick % OBSERVED_EVERY + OBSERVED_EVERY)
    while True:
        tick, over = tick + 1, bool(state.cycle())
        if over or tick >= until:
            return tick, over


def _script(java: Any, rules: Any, name: str, seed: int) -> Any:
    kind = name.partition("-")[0]
    made = java(CLASSES[kind])
    if kind == CONFIGURABLE:
        paths = java("ai.abstraction.pathfinding.AStarPathFinding")()
        script = made(rules, paths, *parameters_of(name, seed))
    else:
        script = made(rules)
    _seed(made.class_, script, seed)
    return script


def _seed(kind: Any, owner: Any, seed: int) -> None:
    """The engine has no way to set its generators, so they are reached by reflection."""
    for field in _generators(kind):
        field.get(owner).setSeed(seed)


@cache
def _generators(kind: Any) -> list[Any]:
    fields = [f for f in kind.getDeclaredFields() if f.getType().getName() == "java.util.Random"]
    for field in fields:
        field.setAccessible(True)
    return fields
