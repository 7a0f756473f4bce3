"""`python -m benchmarks [NAME...]` measures everything, and fails if a target is missed."""

import importlib
import sys
import warnings

from benchmarks.figures import show
from benchmarks.release import beside_the_release
from playprint import PlayprintWarning

BENCHMARKS = (
    "trajectories",
    "obstacles",
    "habits",
    "ghost",
    "trajectory_speed",
    "ward",
    "decisions",
    "overcooked",
    "activities",
    "many_labels",
    "activity_speed",
    "alignment",
    "bots",
    "bot_fighting",
    "bot_quake",
    "bot_driving",
    "bot_speed",
    "strategy",
    "strategy_data",
    "strategy_speed",
    "runtime",
    "pieces",
    "profiles",
    "server_load",
    "server_scale",
    "scale",
    "start_up",
)
# No other library does these jobs, so the release is their peer. They use only what it has too.
BESIDE_THE_RELEASE = ("trajectory_speed", "bot_speed", "strategy_speed")


def main(names: list[str]) -> int:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}")
    # The real data is messy on purpose, and the repairs are no news here.
    warnings.simplefilter("ignore", PlayprintWarning)
    missed = 0
    for name in names or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        found = importlib.import_module(f"benchmarks.{name}").figures()
        figures = show(beside_the_release(name, found) if name in BESIDE_THE_RELEASE else found)
        missed += sum(figure.missed for figure in figures)
    print(f"\n{missed} targets missed")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
