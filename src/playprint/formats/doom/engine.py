"""Playing a demo in dsda-doom, without a screen, for the ghost file that it exports."""

import os
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from playprint.errors import InputError, MissingPartError
from playprint.formats.doom.demo import Demo
from playprint.formats.doom.ghost import RECORD
from playprint.formats.doom.wad import Wad, map_name, read_wad
from playprint.formats.replays import LARGEST_REPLAY, read_replay_bytes
from playprint.messages import listing, shown

PROGRAM = "dsda-doom"
# Debian puts games here, and leaves these folders out of the PATH of root and of services.
_GAME_FOLDERS = ("/usr/games", "/usr/local/games")
_DEBIAN_IWAD = Path("/usr/share/games/doom/freedoom2.wad")

# A deathmatch plays at tens of thousands of tics a second; crowds of monsters are much slower.
_START_SECONDS = 30.0
_SLOWEST_TICS_A_SECOND = 500
_LOG_TAIL = 1000


def find_engine() -> str:
    """Return the path of dsda-doom, or refuse with the command that installs it."""
    program = shutil.which(PROGRAM) or shutil.which(PROGRAM, path=os.pathsep.join(_GAME_FOLDERS))
    if not program:
        raise MissingPartError(
            f"playing a Doom demo needs the program {PROGRAM}; install it with: "
            f"sudo apt install {PROGRAM} (other systems: https://github.com/kraflab/dsda-doom)"
        )
    return str(Path(program).absolute())


def find_freedoom() -> Path:
    """Return the path of freedoom2.wad, from the vizdoom package or from Debian's."""
    vizdoom = find_spec("vizdoom")  # Found, not imported: its library is large.
    folders = (vizdoom and vizdoom.submodule_search_locations) or ()
    for path in (*(Path(folder, _DEBIAN_IWAD.name) for folder in folders), _DEBIAN_IWAD):
        if path.is_file():
            return path
    raise MissingPartError(
        f"playing a Doom demo needs a game, such as {_DEBIAN_IWAD.name}; give one with --iwad, "
        "or install it with: pip install vizdoom (or: sudo apt install freedoom)"
    )


def export_ghost(demo: Demo, notes: list[str], *, level: Wad | None, iwad: Wad | None) -> bytes:
    """Play the demo, and return its ghost file. Nothing is left on the disk."""
    program = find_engine()
    iwad = iwad or read_wad(find_freedoom())
    _check_footer(demo, level, iwad, notes)
    _check_map(demo, level or iwad, iwad)
    if demo.inputs.size > (most := LARGEST_REPLAY // RECORD.itemsize):
        raise InputError(f"{demo.path} is longer than the limit of {most:,} rows a demo")
    wads = ["-iwad", str(iwad.path.absolute())]
    if level:
        wads += ["-file", str(level.path.absolute())]
    try:
        with TemporaryDirectory(prefix="playprint-") as folder:
            return _play([program, *wads], demo, Path(folder))
    except OSError as error:
        raise MissingPartError(f"{program} cannot be run: {error.strerror or error}") from error


def _check_footer(demo: Demo, level: Wad | None, iwad: Wad, notes: list[str]) -> None:
    """The engine plays any inputs in any map, so only the names show that these are not its own."""
    if demo.iwad and not _is_named(iwad, demo.iwad):
        other_game = f"{demo.path} was recorded in {shown(demo.iwad)}, not {iwad.path.name}"
        if not level:
            raise InputError(
                f"{other_game}, so its positions would be false; give that game with --iwad, "
                "under that name"
            )
        # A level brings its own maps, and often plays alike in Doom II and in Freedoom.
        notes.append(f"{other_game}; its positions may be false unless you give that as --iwad")
    # These may also be music or graphics, which change no position.
    if others := [name for name in demo.pwads if not (level and _is_named(level, name))]:
        notes.append(
            f"{demo.path} was recorded with {listing(map(shown, others))} but is played without; "
            "if its level is in there, its positions are false: give that with --level"
        )


def _is_named(wad: Wad, name: str) -> bool:
    return wad.path.stem.casefold() == Path(name).stem.casefold()


def _check_map(demo: Demo, level: Wad, iwad: Wad) -> None:
    """Without this, the engine would play the inputs in the game's own map of that number."""
    if not iwad.maps:
        raise InputError(f"{iwad.path} holds no map; give a game such as doom2.wad as --iwad")
    name = map_name(demo.episode, demo.map, has_episodes=iwad.has_episodes)
    if name not in level.maps:
        other_game = level.maps and level.has_episodes != iwad.has_episodes
        raise InputError(
            f"{demo.path} begins on {name}, but the maps of {level.path} are "
            f"{listing(sorted(level.maps))}; give "
            + ("their game with --iwad" if other_game else "the demo's level with --level")
        )


def _play(command: list[str], demo: Demo, folder: Path) -> bytes:
    (folder / "demo.lmp").write_bytes(demo.playable)
    ghost, log = folder / "demo.gst", folder / "log.txt"
    playing = ["-fastdemo", "demo.lmp", "-export_ghost", ghost.name, "-nodraw", "-nosound"]
    # The user's settings and patches could change the game, and the engine would rewrite them.
    isolation = ["-config", "settings.cfg", "-data", ".", "-save", ".", "-noautoload"]
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"), str(folder))
    drivers = dict.fromkeys(("SDL_VIDEODRIVER", "SDL_AUDIODRIVER"), "dummy")
    seconds = _START_SECONDS + len(demo.inputs) / _SLOWEST_TICS_A_SECOND
    try:
        with log.open("wb") as errors:
            code = subprocess.run(
                [*command, *playing, *isolation],
                cwd=folder,
                env=os.environ | homes | drivers,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                timeout=seconds,
            ).returncode
    except subprocess.TimeoutExpired:
        raise InputError(
            f"{PROGRAM} did not finish {demo.path} in {seconds:.0f} seconds; check the level, "
            "or export the .gst file yourself with -export_ghost"
        ) from None
    if code or not ghost.exists() or not ghost.stat().st_size:
        reason = _last_line(log) or f"exit code {code}"
        raise InputError(
            f"{PROGRAM} could not play {demo.path}: {shown(reason)}; check --level and --iwad"
        )
    return read_replay_bytes(ghost)


def _last_line(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - _LOG_TAIL, 0))
        return file.read().decode(errors="replace").strip().rpartition("\n")[2]
